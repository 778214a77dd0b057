import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { createServer } from 'node:net';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { BUILT, stridewise } from '../cli/command-line';
import { dataOf, FIXTURES, recorded } from './recorded';

const KERNELS = join(FIXTURES, 'kernels');

/** Fields whose value may improve. They keep their type. */
const MAY_IMPROVE = [
  ...['message', 'title', 'source', 'description', 'label', 'tried', 'runs', 'relatedLines', 'column', 'failure'],
  ...['adapter', 'software', 'clock', 'seconds', 'repeats'],
];

/** The same fields with the same types, however many items a list has. */
function typesOf(value) {
  if (Array.isArray(value)) return expect.any(Array);
  if (typeof value !== 'object') return expect.any(value.constructor);
  return Object.fromEntries(Object.entries(value).map(([key, field]) => [key, typesOf(field)]));
}

function promisedIn(line, isGuessed) {
  const mayImprove = isGuessed ? [...MAY_IMPROVE, 'buffers', 'host', 'got', 'exact'] : MAY_IMPROVE;
  const visit = (value) => {
    if (Array.isArray(value)) return value.map(visit);
    if (typeof value !== 'object' || value === null) return value;
    return Object.fromEntries(
      Object.entries(value).map(([key, field]) => [key, mayImprove.includes(key) ? typesOf(field) : visit(field)]),
    );
  };
  return visit(JSON.parse(line));
}

/** What the options ask of a launch that is otherwise guessed. */
function askedOf(command, { host }) {
  const [{ kernel, local }] = host.launches;
  return {
    kernel,
    defines: host.defines,
    local: command.includes('--group-size') && local,
    length: command.includes('--length') && host.buffers.in.length,
  };
}

const linesOf = (text) => text.trimEnd().split('\n');
const wordsIn = (text, pattern) => text.match(pattern) ?? [];

function expectSameOutput(command, then, now) {
  if (command.includes('--json')) {
    const isGuessed = /pairs|total|several/.test(command);
    const reports = linesOf(now).map((line) => JSON.parse(line));
    expect(reports).toMatchObject(linesOf(then).map((line) => promisedIn(line, isGuessed)));
    if (isGuessed) expect(askedOf(command, reports[0])).toEqual(askedOf(command, JSON.parse(then)));
  } else if (command.startsWith('link')) {
    expect(now.split('data=')[0]).toBe(then.split('data=')[0]);
    expect(dataOf(now)).toMatchObject(dataOf(then));
  } else if (command === '--version') expect(now).toMatch(/^stridewise \d+\.\d+\.\d+\n$/);
  else {
    // Options in the help, the places and kinds that an editor picks out, and a shader's interface.
    const relied =
      /(?<![\w-])--?[a-zA-Z][\w-]*(?= )|^\S+:\d+:(?=\d+: error: )|\[[a-z-]{4,}\]$|@workgroup_size\(.*?\)/gm;
    const promised = wordsIn(then, relied).filter((word) => /help|-h/.test(command) || !word.startsWith('-'));
    for (const word of promised) expect(now).toContain(word);
    expect(now).not.toBe('');
  }
}

test.each(recorded('commands.json'))('stridewise $command', ({ command, status, stdout, stderr }) => {
  const now = stridewise(command.split(' '), KERNELS);
  expect(now.status, now.stderr).toBe(status);
  if (stdout) expectSameOutput(command, stdout, now.stdout);
  else expect(now.stdout).toBe('');
  if (stderr) expect(now.stderr).not.toBe('');
});

async function isFree(port) {
  const server = createServer().listen(port, '127.0.0.1');
  return once(server, 'listening').then(
    () => once(server.close(), 'close').then(() => true),
    () => false,
  );
}

test.for([[], ['serve'], ['serve', '--port', '8421']])('%j serves the page on port 8421', async (args, { skip }) => {
  skip(!(await isFree(8421)), 'Another program has the port.');
  const server = spawn(process.execPath, [BUILT, ...args]);
  onTestFinished(async () => {
    server.kill();
    await once(server, 'exit');
  });
  expect(String(await once(server.stdout, 'data'))).toContain('http://localhost:8421/');
  expect(await (await fetch('http://127.0.0.1:8421/')).text()).toContain('Stridewise');
});
