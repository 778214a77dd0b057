/** The forms in which grades are handed on. */
import Papa from 'papaparse';
import { type LessonName, writeLink } from '../../experiment/link';
import type { Graded } from './pool';

export function tableOf(grades: readonly Graded[]): string {
  const oneLine = (text: string): string => text.replace(/\s+/g, ' ');
  const width = grades.reduce((most, { file }) => Math.max(most, file.length), 0);
  const rows = grades.map(({ file, passed, reasons }) =>
    `${oneLine(file).padEnd(width)}  ${passed ? 'passed' : 'failed'}  ${oneLine(reasons[0] ?? '')}`.trimEnd(),
  );
  return [...rows, '', `${grades.filter(({ passed }) => passed).length} of ${grades.length} passed.`].join('\n');
}

export function jsonLinesOf(grades: readonly Graded[]): string {
  return grades.map(({ file, passed, reasons }) => JSON.stringify({ file, passed, reasons })).join('\n');
}

/** What a spreadsheet would run. Papa Parse's own pattern misses a cell of several lines. */
const FORMULA = /^(?:\s*[=+\-@]|[\t\r])/;

/** A link names only a built-in `lesson`: a course's own would hand its solution to the student. */
export async function gradebookOf(grades: readonly Graded[], base: string, lesson?: LessonName): Promise<string> {
  const data = await Promise.all(
    grades.map(async ({ file, passed, reasons, failure }) => {
      const link = failure && new URL(await writeLink({ experiment: failure, lesson }), base).href;
      return [file, passed, reasons.join(' '), link ?? ''];
    }),
  );
  return Papa.unparse(
    { fields: ['file', 'passed', 'reasons', 'link'], data },
    { escapeFormulae: FORMULA, newline: '\n' },
  );
}

/** Gradescope runs one student's files. The points go to all of them together, so that a copy earns nothing. */
export function gradescopeOf(grades: readonly Graded[], points: number): string {
  const tests = grades.map(({ file, passed, reasons }) => ({
    name: file,
    status: passed ? 'passed' : 'failed',
    output: passed ? 'Solved.' : reasons.join('\n'),
  }));
  const score = grades.every(({ passed }) => passed) ? points : 0;
  return `${JSON.stringify({ score, test_output_format: 'text', test_name_format: 'text', tests }, undefined, 2)}\n`;
}
