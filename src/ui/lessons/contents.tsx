import type { JSX } from 'preact';
import { courseOf, LESSONS } from '../../lessons/catalogue';
import { chosen, linkTo } from './chosen';
import './contents.css';

/** Every lesson, by chapter. */
export function Contents({ onChoose }: { onChoose?: () => void }): JSX.Element {
  return (
    <div class="lesson-contents">
      {courseOf(chosen.value?.lesson.within).chapters.map(({ title, lessons }) => (
        <div key={title}>
          <h2>{title}</h2>
          <ol aria-label={title}>
            {lessons.map((lesson) => (
              <li key={lesson.name}>
                <a href={linkTo(lesson)} aria-current={lesson === chosen.value?.lesson} onClick={onChoose}>
                  <span>{lesson.title}</span> <small>{lesson.summary}</small>
                </a>
              </li>
            ))}
          </ol>
        </div>
      ))}
      {chosen.value?.lesson.within.course && (
        <a href={linkTo(LESSONS[0])} onClick={onChoose}>
          The built-in lessons
        </a>
      )}
    </div>
  );
}
