import { marked } from 'marked';
import type { Lesson } from './lesson';

/** The parameter that a lesson's link may have beyond those of any link: the label of the step to go to. */
export const STEP_LABEL = 'at';

/** A lesson's text as HTML, in which a link that names no lesson leads into this one. It is yet to be sanitised. */
export function textOf({ name, text, within }: Lesson): string {
  return marked.parse(text, {
    async: false,
    walkTokens(token): void {
      // A browser reports a handler as a breach of the page's policy, even while it is parsed only to be removed.
      if (token.type === 'html') token.text = token.text.replace(/<(\w+)\s[^<>]*>/g, '<$1>');
      if (token.type !== 'link' || !token.href.startsWith('#')) return;
      const given = Object.fromEntries(new URLSearchParams(token.href.slice(1)));
      token.href = `#${new URLSearchParams({ lesson: name, ...within, ...given })}`;
    },
  });
}
