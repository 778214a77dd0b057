import type { JSX } from 'preact';
import { useId } from 'preact/hooks';
import { courseOf, LESSONS } from '../../lessons/catalogue';
import { Chapter } from './chapter';
import { chosen, linkTo } from './chosen';
import { courseInView, LanguageSwitch } from './language-switch';
import './contents.css';

/** Every lesson, by chapter. */
export function Contents({ onChoose }: { onChoose?: () => void }): JSX.Element {
  const list = useId();
  const { chapters } = courseOf(courseInView.value);
  const open = chapters.find(({ lessons }) => lessons.some((each) => each === chosen.value?.lesson)) ?? chapters[0];
  return (
    <div class="lesson-contents">
      <LanguageSwitch />
      {chapters.map(({ title, lessons }) => (
        <Chapter key={title} list={list} title={title} length={lessons.length} isOpen={lessons === open.lessons}>
          {lessons.map((lesson) => (
            <li key={lesson.name}>
              <a href={linkTo(lesson)} aria-current={lesson === chosen.value?.lesson} onClick={onChoose}>
                <span>{lesson.title}</span> <small>{lesson.summary}</small>
              </a>
            </li>
          ))}
        </Chapter>
      ))}
      {chosen.value?.lesson.within.course && (
        <a href={linkTo(LESSONS[0])} onClick={onChoose}>
          The built-in lessons
        </a>
      )}
    </div>
  );
}
