import { describe, expect, test } from 'vitest';
import { runExperiment, stagesOf } from '../../api';
import { compile } from '../compile';

const kernel = (name, body = '', more = '') =>
  `__kernel void ${name}(__global float *data${more}) {\n  data[get_global_id(0)] = 1; ${body}\n}\n`;

function outcome(source, headers) {
  const { program, diagnostics } = compile({ source, headers });
  return {
    runs: program?.kernels.map(({ name }) => name),
    refused: program?.refused.map(({ name, errors }) => `${name} ${errors[0].span.line}`),
    said: diagnostics.map(({ severity, span }) => `${severity} ${span.line}`),
  };
}

describe('an error stops only the kernels that need its code', () => {
  test.each([
    ['an image', kernel('bad', '', ', read_only image2d_t picture'), 1],
    ['a missing helper', kernel('bad', 'absent(data);'), 2],
    ['a broken helper', `float twice(float x) { return y; }\n${kernel('bad', 'twice(1);')}`, 1],
    ['a helper with no body', `float twice(float x);\n${kernel('bad', 'twice(1);')}`, 3],
    ['a broken type', `typedef struct { sampler_t x; } Pair;\n${kernel('bad', 'Pair p;')}`, 1],
    ['a stray character', kernel('bad', '§'), 2],
    ['a missing bracket', kernel('bad', 'if (data[0] { }'), 2],
    ['a missing brace', kernel('bad', '\n  if (data[0]) {\n    data[0] = 2;'), 5],
  ])('%s', (_, broken, line) =>
    expect(outcome(broken + kernel('good', 'int bad = 0, twice = 1;'))).toEqual({
      runs: ['good'],
      refused: [`bad ${line}`],
      said: [],
    }),
  );

  test('each kernel that uses one unknown name is refused', () => {
    const { refused } = outcome(kernel('a', 'absent();') + kernel('b', 'absent();') + kernel('c'));
    expect(refused).toEqual(['a 2', 'b 5']);
  });

  test('an error that no kernel needs is a warning', () => {
    expect(outcome(`int f() { return y; }\n${kernel('a')}`)).toEqual({ runs: ['a'], refused: [], said: ['warning 1'] });
  });

  test('with no kernel left, or a `}` too many, it is an error', () => {
    expect(outcome(kernel('a', 'absent();')).said).toEqual(['error 2']);
    expect(outcome(`${kernel('a')}}\n${kernel('b')}`).said).toEqual(['error 4']);
  });

  test('the kernel that is asked for, or is in view, shows its error', async () => {
    const source = kernel('a', 'x = 1;') + kernel('b');
    expect((await runExperiment({ source })).errors).toEqual([]);
    expect((await runExperiment({ source, kernel: 'a' })).errors).toHaveLength(1);
    expect((await stagesOf({ source }, { watched: ['a'] }).next()).value.report.errors).toHaveLength(1);
  });
});

describe('#include', () => {
  const source = `\n#include "lib/common.h"\n${kernel('a', 'data[0] = twice(ONE);')}${kernel('b')}`;

  test('reads files that include each other', () => {
    const headers = {
      'common.h': '#pragma once\n#include <one.h>\nfloat twice(float x) { return 2 * x; }',
      'one.h': '#include "common.h"\n#define ONE 1',
    };
    expect(outcome(source, headers)).toEqual({ runs: ['a', 'b'], refused: [], said: [] });
  });

  test('names a missing file, and runs what does not need it', () => {
    expect(outcome(source)).toEqual({ runs: ['b'], refused: ['a 4'], said: ['warning 2'] });
  });

  test("an error in a file stands at its `#include`, and names the file's own line", () => {
    const headers = { 'common.h': '#define ONE 1\n\n\nfloat twice(float x) { return y; }' };
    const [error] = compile({ source, headers }).program.refused[0].errors;
    expect([error.span.line, error.notes[0].message]).toEqual([2, 'This comes from `common.h:4`.']);
  });

  test('a file that includes itself is an error', () => {
    expect(outcome(source, { 'common.h': '#include "common.h"' }).said).toEqual(['error 2']);
  });
});
