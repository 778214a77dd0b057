import fc from 'fast-check';
import { marked } from 'marked';
import { expect, test } from 'vitest';
import { escapeMarkdown } from './markdown';

const PIECES =
  '`,``,```,\n,\n\n,\r,    ,\\,<img src=x>,[a](b),![a](b),# ,- ,1. ,---,**,~~,|,x,http://a.org,www.a.org,a@b.org';

test('no name makes more of a sentence than one paragraph of text and code', () => {
  const names = fc.array(fc.constantFrom(...PIECES.split(',')), { maxLength: 8 }).map((pieces) => pieces.join(''));
  fc.assert(
    fc.property(names, (name) => {
      for (const sentence of [`\`${name}\` is read by \`k\`.`, `${name} is read.`]) {
        const html = marked.parse(escapeMarkdown(sentence), { async: false });
        expect(html.replace(/<\/?code>/g, '')).toMatch(/^<p>[^<]*<\/p>\n$/);
      }
    }),
    { seed: 1, numRuns: 2000 },
  );
});
