import { expect, test } from 'vitest';
import { OPENCL_GRAMMAR } from '../../languages/opencl/grammar';
import { highlight } from './highlight';

const kinds = (text: string) =>
  highlight(text, OPENCL_GRAMMAR.keyword).map((line) =>
    line.filter(({ kind }) => kind).map(({ text, kind }) => `${kind} ${text}`),
  );

test('colours whole words only', () => {
  expect(kinds('__local float4 interval2 = 1.5e-3f; // if')).toEqual([
    ['keyword __local', 'keyword float4', 'number 1.5e-3f', 'comment // if'],
  ]);
});

test('carries a comment across lines, even one that is never closed', () => {
  expect(kinds('/* int\nint */ "/*" /* if\nif')).toEqual([
    ['comment /* int'],
    ['comment int */', 'string "/*"', 'comment /* if'],
    ['comment if'],
  ]);
});

test('keeps every character, so that the text area above it lines up', () => {
  const text = "\t#define π \"open\n\n  '\\n' 😀 @x\n";
  const lines = highlight(text, OPENCL_GRAMMAR.keyword).map((line) => line.map((token) => token.text).join(''));
  expect(lines.join('\n')).toBe(text);
});
