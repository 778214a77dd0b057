import { DEFAULT_EDITOR } from '../../languages/default-editor';
import { NUMBER } from './highlight';
import { monaco } from './monaco';

const { grammar, hover, completions } = DEFAULT_EDITOR;

export const LANGUAGE = grammar.id;

const { languages } = monaco;

languages.register({ id: LANGUAGE });

languages.setLanguageConfiguration(LANGUAGE, {
  comments: { lineComment: '//', blockComment: ['/*', '*/'] },
  brackets: [
    ['{', '}'],
    ['[', ']'],
    ['(', ')'],
  ],
});

languages.setMonarchTokensProvider(LANGUAGE, {
  tokenizer: {
    root: [
      [/\/\/.*/, 'comment'],
      [/\/\*/, 'comment', '@comment'],
      [/"(?:\\.|[^"\\])*"|'(?:\\.|[^'\\])*'/, 'string'],
      [NUMBER, 'number'],
      [/#\s*\w+/, 'keyword'],
      [grammar.keyword, 'keyword'],
      [/\w+/, ''],
    ],
    comment: [
      [/\*\//, 'comment', '@pop'],
      [/[^*]+|\*/, 'comment'],
    ],
  },
});

languages.registerHoverProvider(LANGUAGE, {
  provideHover(model, position) {
    const value = hover(model.getWordAtPosition(position)?.word ?? '');
    return value ? { contents: [{ value }] } : undefined;
  },
});

languages.registerCompletionItemProvider(LANGUAGE, {
  provideCompletionItems(model, position) {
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
