import { expect, test } from 'vitest';
import { violationsIn } from './violations.js';
import { dialectWords } from './words.js';

const words = await dialectWords();

test.each([
  ['ir/a.ts', "import type { A } from '../languages/language';", 'languages does not come before ir'],
  ['launch/a.ts', "export * from './guess/infer';", 'launch/guess does not come before launch'],
  ['ui/a.tsx', "await import('../cli/main');", 'cli does not come before ui'],
  ['cli/a.ts', "import '../ui/app';", 'ui does not come before cli'],
  ['report/a.ts', "import '../api';", 'api does not come before report'],
  ['gpu/a.ts', "import '../testing/node-gpu';", 'which is in no layer'],
  ['misc/a.ts', '', 'is in no layer'],
  ['fixes/a.ts', "import '../languages/c/tree';", 'behind the seam'],
  ['ui/a.ts', "import '../languages/opencl/grammar';", 'behind the seam'],
  ['languages/c/a.ts', "import '../opencl/dialect';", 'belongs to a dialect'],
  ['languages/cuda/a.ts', "import '../opencl/dialect';", 'belongs to a dialect'],
  ['languages/c/a.ts', "const a = '__global';", 'spells `__global`'],
  ['findings/a.ts', 'const a = `Use \\`get_local_id\\`.`;', 'spells `get_local_id`'],
  ['ui/a.ts', String.raw`const a = /\b(?:__)?kernel\s/;`, 'spells `__kernel`'],
  ['ui/a.tsx', 'const a = <p>Try float4.</p>;', 'spells `float4`'],
  ['fixes/a.ts', "const a = 'barrier(1);';", 'spells `barrier(`'],
  ['bench/a.ts', "const a = 'read_write';", 'spells `read_write`'],
])('%s may not hold %s', (path, code, fault) => {
  expect(violationsIn({ [path]: code }, words)).toEqual([expect.stringContaining(fault)]);
});

test('two types may not share a name', () => {
  expect(violationsIn({ 'ir/a.ts': 'interface Step {}', 'ui/b.ts': '\nexport type Step = 1;' }, words)).toEqual([
    'src/ui/b.ts:2 declares the type Step, as src/ir/a.ts does',
  ]);
});

test.each([
  ['languages/compile.ts', "import './opencl/front-end';"],
  ['languages/opencl/a.ts', "import '../c/tree'; const a = '__kernel';"],
  ['launch/guess/a.ts', "import '../host'; import '../../simulator/simulate';"],
  ['findings/a.ts', "// As with `__local`.\nconst a = 'a barrier for local memory';"],
])('%s may hold %s', (path, code) => {
  expect(violationsIn({ [path]: code }, words)).toEqual([]);
});
