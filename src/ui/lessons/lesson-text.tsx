import DOMPurify from 'dompurify';
import type { JSX } from 'preact';
import { useMemo } from 'preact/hooks';
import type { Lesson } from '../../lessons/lesson';
import { textOf } from '../../lessons/text';

/** Nothing here can run, load or restyle anything. */
const HARMLESS = {
  ALLOWED_TAGS:
    'a b blockquote br code del details em h1 h2 h3 h4 hr i kbd li ol p pre strong sub summary sup table tbody td th thead tr ul'.split(
      ' ',
    ),
  ALLOWED_ATTR: ['href'],
  ALLOWED_URI_REGEXP: /^(?:#|https?:\/\/|mailto:)/i,
  ALLOW_DATA_ATTR: false,
  ALLOW_ARIA_ATTR: false,
};

export function LessonText({ lesson }: { lesson: Lesson }): JSX.Element {
  const html = useMemo(() => DOMPurify.sanitize(textOf(lesson), HARMLESS), [lesson]);
  return <div class="lesson-text" dangerouslySetInnerHTML={{ __html: html }} />;
}
