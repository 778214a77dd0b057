import course from './course.json';
import type { CourseFile, LessonFile } from './format';

const ABOUT = import.meta.glob<Omit<LessonFile, 'name' | 'files'>>('./*/lesson.json', {
  eager: true,
  import: 'default',
});
const FILES = import.meta.glob<string>('./*/*.{cl,cu,c,md}', { eager: true, query: '?raw', import: 'default' });

export const BUILT_IN_COURSE = course as CourseFile;

export const BUILT_IN_LESSONS: ReadonlyMap<string, LessonFile> = new Map(
  Object.entries(ABOUT).map(([path, about]) => {
    const name = path.split('/')[1];
    const files = Object.entries(FILES)
      .filter(([file]) => file.startsWith(`./${name}/`))
      .map(([file, text]) => [file.split('/')[2], text]);
    return [name, { name, ...about, files: Object.fromEntries(files) }];
  }),
);
