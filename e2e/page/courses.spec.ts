import { spawnSync } from 'node:child_process';
import { readFileSync, writeFileSync } from 'node:fs';
import { fileURLToPath } from 'node:url';
import { expect, Playground, test } from './playground';

const BUILT = fileURLToPath(new URL('../../build/stridewise.js', import.meta.url));
const lessonFile = (path: string): string =>
  readFileSync(new URL(`../../src/lessons/${path}`, import.meta.url), 'utf8');
const SOLUTION = lessonFile('write-the-tree/solution.cl');
const HOLE = lessonFile('write-the-tree/hole.cl');
const filled = (code: string): string => HOLE.replace(/\/\/ TODO.*/, code);

const ANSWERS = [
  {
    source: filled('if (id == 0) for (uint k = 1; k < get_local_size(0); k++) tile[0] += tile[k];'),
    says: 'one after another',
  },
  { source: SOLUTION.replace('get_local_size(0) / 2', '8'), says: 'group of 4' },
  {
    source: filled(
      'for (uint s = 1; s < get_local_size(0); s *= 2) {\nif (id % (2 * s) == 0) tile[id] += tile[id + s];\nbarrier(CLK_LOCAL_MEM_FENCE); }',
    ),
    says: 'Solved',
  },
];

test('an exercise is written, solved from its link in a fresh profile, and graded alike @no-gpu', async ({
  app,
  page,
  browser,
}, info) => {
  test.slow();
  await app.open({ source: SOLUTION, groupSize: [16], length: 16 });
  await app.press('File');
  await app.press(/^Make a lesson/);
  const dialog = page.getByRole('dialog', { name: /^Make a lesson/ });
  await dialog.getByLabel('Title').fill('Fold it');
  await dialog.getByLabel('Text').fill('Start from the ');
  await dialog.getByRole('button', { name: 'load' }).click();
  await dialog.getByLabel('Make it an exercise').check();
  await dialog.getByLabel('Lengths').fill('3, 70');
  await dialog.getByLabel('Group sizes').fill('4, 32');
  await dialog.getByLabel('Most depth').fill('2 * log2(groupSize)');
  await dialog.getByLabel('Leave the solution out').check();
  await app.press('Add to the course');
  await expect(dialog.getByRole('status')).toContainText('passes already');
  await dialog.getByLabel('What the student starts from').fill(HOLE);
  await app.expectAccessible();
  await app.press('Add to the course');
  await expect(dialog.getByRole('listitem')).toContainText('Fold it');
  const link = await app.copyWith('Copy its link');
  const course = info.outputPath('mine.course.json');
  const [download] = await Promise.all([page.waitForEvent('download'), app.press('Download it')]);
  await download.saveAs(course);
  expect(readFileSync(course, 'utf8')).not.toContain('stride /= 2');

  const profile = await browser.newContext();
  const student = new Playground(await profile.newPage());
  await student.page.goto(link);
  await student.page.getByRole('region', { name: 'Lesson text' }).getByRole('link', { name: 'load' }).click();
  await expect(student.currentRow()).toHaveAttribute('data-row', 'load');
  const card = student.page.getByRole('article', { name: 'Try to break it' });
  const shown: string[] = [];
  for (const { source, says } of ANSWERS) {
    await student.paste(source);
    await student.button('Try to break it').click();
    await expect(card).toContainText(says);
    shown.push(await card.innerText());
  }
  await student.page.reload();
  await expect(student.page.getByRole('heading', { name: 'Fold it' })).toBeVisible();
  await profile.close();

  const files = ANSWERS.map((_, at) => info.outputPath(`${at}.cl`));
  for (const [at, file] of files.entries()) writeFileSync(file, ANSWERS[at].source);
  const { stdout } = spawnSync(process.execPath, [BUILT, 'grade', course, ...files, '--json'], { encoding: 'utf8' });
  const grades = stdout
    .trim()
    .split('\n')
    .map((line) => JSON.parse(line));
  expect(grades.map(({ passed }) => passed)).toEqual([false, false, true]);
  for (const at of [0, 1]) expect(shown[at]).toContain(grades[at].reasons[0].replaceAll('`', ''));
});

const STRANGER = {
  version: 1,
  title: 'Strange',
  chapters: [
    {
      title: 'One',
      lessons: [
        {
          name: 'strange',
          title: '<b>Strange</b>',
          variants: [{ name: 'main', label: 'Main', file: 'kernel.cl' }],
          files: {
            'kernel.cl': SOLUTION,
            'lesson.md':
              `**Kept** ![picture](seen.png) [run](javascript:alert(1)) <img src="seen.png" onerror="alert(1)">
              <script>alert(1)</script><style>body { display: none }</style><iframe src="seen.html"></iframe>
              <p style="position: fixed" onclick="alert(1)">Plain</p>`.replace(/\n +/g, '\n\n'),
          },
        },
        'kahan',
      ],
    },
  ],
};

test("a stranger's course opens from a file or from beside the page, as text alone @no-gpu", async ({
  app,
  page,
  context,
}) => {
  await context.route('**/week.course.json', (route) => route.fulfill({ json: STRANGER }));
  await app.open('#course=week.course.json');
  await expect(page.getByRole('heading', { name: '<b>Strange</b>' })).toBeVisible();
  expect((await page.locator('.lesson-text').innerHTML()).match(/<\w[^>]*>/g)).toEqual([
    '<p>',
    '<strong>',
    '<a>',
    '<p>',
  ]);
  await page.getByRole('link', { name: /^Next/ }).click();
  await expect(page).toHaveURL(/#lesson=kahan&course=week.course.json$/);

  const choose = async (course: object): Promise<void> => {
    await app.press('File');
    const buffer = Buffer.from(JSON.stringify(course));
    await page
      .locator('.menu input[type=file]')
      .setInputFiles({ name: 'mine.json', mimeType: 'application/json', buffer });
  };
  await choose({ ...STRANGER, title: 3 });
  await expect(app.notices).toContainText('mine.json was not opened. Course field title');
  await choose(STRANGER);
  await expect(page.getByRole('heading', { name: '<b>Strange</b>' })).toBeVisible();
});

test('a look at the solution keeps the answer, and the language outlasts the lesson @no-gpu', async ({ app, page }) => {
  await app.open('#lesson=write-the-tree');
  await app.paste(filled('// my own idea'));
  await page.getByRole('radio', { name: 'Solution' }).click();
  await expect(app.code('my own idea')).toHaveCount(0);
  await page.getByRole('radio', { name: 'Exercise' }).click();
  await expect(app.code('my own idea')).toBeVisible();

  await app.open('#lesson=interleaved');
  await page.getByRole('radio', { name: 'CUDA' }).click();
  await page.getByRole('link', { name: /^Next/ }).click();
  await expect(page).toHaveURL(/#lesson=strided-index&language=cuda$/);
  await expect(app.code('__syncthreads')).toBeVisible();
});
