import type { Builtin } from '../../languages/c/builtin';
import { BUILTINS, findBuiltin } from '../../languages/opencl/builtins/table';
import { CONSTANT_NAMES, KEYWORDS as RESERVED_WORDS, TYPE_NAMES } from '../../languages/opencl/vocabulary';
import { KEYWORDS, NUMBER } from './highlight';
import { monaco } from './monaco';

export const LANGUAGE = 'opencl';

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
      [KEYWORDS.opencl, 'keyword'],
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
    const builtin = findBuiltin(model.getWordAtPosition(position)?.word ?? '');
    return builtin && { contents: [{ value: describe(builtin) }] };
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
    for (const name of [...RESERVED_WORDS, ...TYPE_NAMES]) offer(name, Kind.Keyword);
    for (const name of CONSTANT_NAMES) offer(name, Kind.Constant);
    for (const builtin of BUILTINS) {
      offer(builtin.name, Kind.Function, {
        detail: builtin.signatures[0],
        documentation: { value: describe(builtin) },
      });
    }
    return { suggestions: [...offered.values()] };
  },
});

function describe({ signatures, summary, types, widths }: Builtin): string {
  const code = signatures.length > 0 ? `\`\`\`${LANGUAGE}\n${signatures.join('\n')}\n\`\`\`\n` : '';
  const isGeneric = signatures.some((signature) => /\bT\b/.test(signature));
  const vectors = widths.some((width) => width > 1) ? ', or a vector of one' : '';
  return `${code}${summary}${isGeneric ? `\n\n\`T\` is ${types.join(', ')}${vectors}.` : ''}`;
}
