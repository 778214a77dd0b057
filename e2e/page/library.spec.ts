import { mkdirSync, symlinkSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { build } from 'vite';
import { expect, kernel, test } from './playground';

test('the library works from a bundle, and its SVG needs no style sheet @no-gpu', async ({ page }, info) => {
  const root = info.outputPath();
  mkdirSync(join(root, 'node_modules'), { recursive: true });
  symlinkSync(join(import.meta.dirname, '../..'), join(root, 'node_modules', 'stridewise'), 'junction');
  writeFileSync(join(root, 'package.json'), '{}');
  writeFileSync(
    join(root, 'index.html'),
    `<script type="module">import * as all from 'stridewise'; window.library = all;</script>`,
  );
  await build({ root, base: './', configFile: false, logLevel: 'error' });
  await page.route('**/bundled/**', (route) =>
    route.fulfill({ path: join(root, 'dist', route.request().url().split('/bundled/')[1]) }),
  );
  await page.goto('bundled/index.html');

  const result = await page.evaluate(async (source) => {
    const { check, toSvg } = window.library;
    const stopper = new AbortController();
    const stopped = check(source, { signal: stopper.signal }).catch(({ name }) => name);
    stopper.abort();
    const { documentElement: svg } = new DOMParser().parseFromString(await toSvg(source), 'image/svg+xml');
    document.body.append(svg);
    const { fill } = getComputedStyle(svg.querySelector('.current .outputs .cell.active'));
    return { stopped: await stopped, verdict: (await check(source)).verdict, tag: svg.tagName, fill };
  }, kernel('pairs'));
  expect(result).toEqual({ stopped: 'AbortError', verdict: 'right', tag: 'svg', fill: 'rgb(34, 87, 214)' });
});
