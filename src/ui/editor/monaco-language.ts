import { editorOf } from '../../languages/editors';
import type { Grammar } from '../../languages/language';
import { GRAMMARS } from '../../languages/tell';
import { NUMBER } from './highlight';
import { monaco } from './monaco';

const { languages } = monaco;

for (const grammar of Object.values(GRAMMARS)) {
  registerGrammar(grammar);
  registerHelp(grammar);
}

function registerGrammar({ id, keyword }: Grammar): void {
  languages.register({ id });

  languages.setLanguageConfiguration(id, {
    comments: { lineComment: '//', blockComment: ['/*', '*/'] },
    brackets: [
      ['{', '}'],
      ['[', ']'],
      ['(', ')'],
    ],
  });

  languages.setMonarchTokensProvider(id, {
    tokenizer: {
      root: [
        [/\/\/.*/, 'comment'],
        [/\/\*/, 'comment', '@comment'],
        [/"(?:\\.|[^"\\])*"|'(?:\\.|[^'\\])*'/, 'string'],
        [NUMBER, 'number'],
        [/#\s*\w+/, 'keyword'],
        [keyword, 'keyword'],
        [/\w+/, ''],
      ],
      comment: [
        [/\*\//, 'comment', '@pop'],
        [/[^*]+|\*/, 'comment'],
      ],
    },
  });
}

function registerHelp({ id }: Grammar): void {
  languages.registerHoverProvider(id, {
    async provideHover(model, position) {
      const { hover } = await editorOf(id);
      const value = hover(model.getWordAtPosition(position)?.word ?? '');
      return value ? { contents: [{ value }] } : undefined;
    },
  });

  languages.registerCompletionItemProvider(id, {
    async provideCompletionItems(model, position) {
      const { hover, completions } = await editorOf(id);
      const { startColumn, endColumn, word } = model.getWordUntilPosition(position);
      const range = new monaco.Range(position.lineNumber, startColumn, position.lineNumber, endColumn);
      const { CompletionItemKind: Kind } = languages;
      const offered = new Map<string, monaco.languages.CompletionItem>();
      const offer = (label: string, kind: monaco.languages.CompletionItemKind, extra = {}): unknown =>
        offered.set(label, { label, kind, insertText: label, range, ...extra });

      for (const name of model.getValue().match(/\b[A-Za-z_]\w+/g) ?? []) if (name !== word) offer(name, Kind.Variable);
      const kinds = { keyword: Kind.Keyword, constant: Kind.Constant, function: Kind.Function };
      for (const { name, kind, signature } of completions()) {
        const value = hover(name);
        offer(name, kinds[kind], { detail: signature, documentation: value && { value } });
      }
      return { suggestions: [...offered.values()] };
    },
  });
}
