import type { JSX } from 'preact';
import { useId } from 'preact/hooks';
import type { LanguageId } from '../../languages/language';
import { findLesson, nameOf } from '../../lessons/catalogue';
import { chosen, switchTo } from './chosen';
import './variant-switch.css';

const LABELS: Readonly<Record<LanguageId, string>> = { opencl: 'OpenCL', cuda: 'CUDA' };

/** The language is part of a lesson's link, so the next lesson keeps it. */
export function LanguageSwitch(): JSX.Element | null {
  const name = useId();
  const now = chosen.value;
  if (!now || now.lesson.languages.length < 2) return null;
  const { languages, within } = now.lesson;
  const readIn = (language: LanguageId): void => {
    const choice = findLesson({ ...nameOf(now), language: language === languages[0] ? undefined : language });
    if (choice) void switchTo(choice);
  };
  return (
    <fieldset class="segments variant-switch language-switch" aria-label="Language of the lesson">
      {languages.map((language) => (
        <label key={language}>
          <input
            type="radio"
            name={name}
            checked={language === (within.language ?? languages[0])}
            onChange={() => readIn(language)}
          />
          {LABELS[language]}
        </label>
      ))}
    </fieldset>
  );
}
