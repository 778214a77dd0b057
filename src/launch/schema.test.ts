import { describe, expect, test } from 'vitest';
import { loadCases } from '../testing/case-files';
import { formatHost, parseHost } from './schema';

const launch = { kernel: 'k', global: [8], local: [4], args: [{ buffer: 'in' }, { uint: 8 }] };
const host = { buffers: { in: { type: 'float', length: 8, values: [1, 'inf'] } }, launches: [launch] };
const parseWith = (changes) => parseHost(JSON.stringify({ ...host, ...changes }));

test('reads a file as Windows saves it', () => {
  expect(parseHost(`\uFEFF${JSON.stringify(host, null, '\t').replaceAll('\n', '\r\n')}`)).toEqual(host);
});

test('drops the fields of later versions', () => {
  const args = [{ buffer: 'in', note: 1 }, { uint: 8 }];
  expect(parseWith({ future: true, launches: [{ ...launch, args, queue: 2 }] })).toEqual(host);
});

test("keeps names that are also JavaScript's", () => {
  const buffer = '{ "type": "int", "length": 1 }';
  const { buffers, defines } = parseHost(`{
    "defines": { "__proto__": "1", "constructor": 2 },
    "buffers": { "__proto__": ${buffer}, "constructor": ${buffer}, "prototype": ${buffer} },
    "launches": [${JSON.stringify(launch)}] }`);
  expect(Object.keys(buffers)).toEqual(['__proto__', 'constructor', 'prototype']);
  expect(Object.entries(defines)).toEqual([
    ['__proto__', '1'],
    ['constructor', '2'],
  ]);
});

describe('a bad file names the field', () => {
  test.each([
    [{ launches: undefined }, '`launches`: it is missing.'],
    [{ launches: [] }, '`launches`: it must be a list of one launch or more.'],
    [{ buffers: [] }, '`buffers`: it must be an object.'],
    [{ buffers: { in: { type: 'half', length: 1 } } }, '`buffers.in.type`: it must be one of char, uchar'],
    [{ buffers: { in: { type: 'int', length: 1.5 } } }, '`buffers.in.length`: it must be a whole number, 0 or more.'],
    [{ buffers: { in: { type: 'int', length: 2, values: [1, 'x'] } } }, '`buffers.in.values[1]`: it must be a number'],
    [{ launches: [{ ...launch, local: 4 }] }, '`launches[0].local`: it must be a list of one to three sizes.'],
    [{ launches: [{ ...launch, global: [0] }] }, '`launches[0].global[0]`: it must be a whole number, 1 or more.'],
    [{ launches: [{ ...launch, args: [{ size_t: 1 }] }] }, '`launches[0].args[0]`: it must be an object with one of'],
    [
      { launches: [{ ...launch, args: [{ int: 1, uint: 1 }] }] },
      '`launches[0].args[0]`: it must be an object with one',
    ],
    [{ launches: [{ ...launch, args: [{ localBytes: -1 }] }] }, '`launches[0].args[0].localBytes`'],
    [{ check: { op: 'mean', input: 'in', output: 'in' } }, '`check.op`: it must be one of sum, product'],
  ])('%j', (changes, message) => expect(() => parseWith(changes)).toThrow(message));

  test('or says that it is no host file', () => {
    expect(() => parseHost('{ "launches": [], }')).toThrow('The host file is not valid JSON');
    expect(() => parseHost('{ "values": [1,\n NaN] }')).toThrow(/^[^\n]*Write "nan", "inf" and "-inf" in quotes\.$/);
    expect(() => parseHost('7')).toThrow('The host file must be a JSON object.');
  });
});

test('every case reads back as it was written', () => {
  for (const { host } of loadCases()) expect(parseHost(formatHost(host))).toEqual(host);
});

test('an unknown key is warned of at any depth, with the nearest that is known there', () => {
  const warnings: string[] = [];
  const launch = { kernel: 'k', global: [1], local: [1], shared: 4, args: [{ buffer: 'chek', offset: 1 }] };
  const buffers = { chek: { type: 'int', length: 1, Value: [1] } };
  parseHost(
    JSON.stringify({ buffers, launches: [launch], defines: { ANY: 1 }, chek: {}, comment: '', $schema: '' }),
    (each) => warnings.push(each),
  );
  expect(warnings).toEqual([
    'Host field `buffers.chek.Value` is unknown, and is ignored. Did you mean `values`?',
    'Host field `launches[0].shared` is unknown, and is ignored. Did you mean `sharedBytes`?',
    'Host field `launches[0].args[0].offset` is unknown, and is ignored. The keys here are `buffer`.',
    'Host field `chek` is unknown, and is ignored. Did you mean `check`?',
  ]);
  expect(() => parseWith({ buffers: { in: { type: 'int', lenght: 1 } } })).toThrow('Is `lenght` meant for it?');
});
