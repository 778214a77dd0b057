import { expect, test } from 'vitest';
import { checkedEncoding } from './encoding';

const little = (text) => Buffer.from(text, 'utf16le');
const wide = (text) => Buffer.from(Uint32Array.from(text, (letter) => letter.charCodeAt(0)).buffer);

test.each([
  ['UTF-16', little('\uFEFFkernel')],
  ['UTF-16', little('\uFEFF求和 kernel')],
  ['UTF-16', little('\uFEFFkernel').swap16()],
  ['UTF-16', little('kernel')],
  ['UTF-16', little('kernel').swap16()],
  ['UTF-32', wide('\uFEFFkernel')],
  ['UTF-32', wide('\uFEFFkernel').swap32()],
  ['UTF-32', wide('kernel')],
])('names %s in %o', (encoding, bytes) => {
  expect(() => checkedEncoding(new TextDecoder().decode(bytes))).toThrow(`It is ${encoding} text`);
});

test.each(['', 'k', '\uFEFFkernel', '// caf\uFFFD\uFFFD', 'kernel\0'])('lets %j through', (text) => {
  expect(checkedEncoding(text)).toBe(text);
});
