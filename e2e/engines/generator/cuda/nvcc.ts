/** Runs random programs on an NVIDIA GPU, as nvcc compiles them. */
import { execFileSync } from 'node:child_process';
import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { bindBuffer } from '../../../../src/launch/bind';
import { type Result, sourceOf, wordsOf } from '../engines';
import type { RandomProgram } from '../program';

const HOST = `#include <cstdio>
#include <cstdlib>
#include <vector>
void play(void *kernel, dim3 grid, dim3 block, int sharedBytes, uint n, std::vector<std::vector<uint>> buffers) {
  std::vector<void *> memories(buffers.size()), args;
  for (size_t i = 0; i < buffers.size(); i++) {
    cudaMalloc(&memories[i], 4 * buffers[i].size());
    cudaMemcpy(memories[i], buffers[i].data(), 4 * buffers[i].size(), cudaMemcpyHostToDevice);
    args.push_back(&memories[i]);
  }
  args.push_back(&n);
  cudaLaunchKernel(kernel, grid, block, args.data(), sharedBytes);
  for (size_t i = 0; i < buffers.size(); i++) {
    cudaMemcpy(buffers[i].data(), memories[i], 4 * buffers[i].size(), cudaMemcpyDeviceToHost);
    for (size_t j = 0; j < buffers[i].size(); j++) printf("%s%u", j ? "," : i ? "],[" : "[[", buffers[i][j]);
  }
  puts("]]");
  if (cudaError_t error = cudaGetLastError()) fprintf(stderr, "%s\\n", cudaGetErrorString(error)), exit(1);
}
`;

function launchOf({ host: { buffers, launches } }: RandomProgram): string {
  const [{ kernel, global, local, sharedBytes, args }] = launches;
  const contents = Object.entries(buffers).map(
    ([name, buffer]) => `{${wordsOf(bindBuffer(name, buffer).initial as Uint8Array)}}`,
  );
  const [n] = Object.values(args[args.length - 1]);
  return `play((void *)${kernel}, ${global[0] / local[0]}, dim3(${local}), ${sharedBytes}, ${n}, {${contents}});\n`;
}

/** Reading the headers costs more than a kernel does, so one file takes them all. */
export function onNvcc(programs: RandomProgram[]): Result[] {
  const folder = mkdtempSync(join(tmpdir(), 'stridewise-'));
  const [source, binary] = ['random.cu', 'random'].map((name) => join(folder, name));
  writeFileSync(source, `${sourceOf(...programs)}${HOST}int main() {\n${programs.map(launchOf).join('')}}\n`);
  execFileSync('nvcc', ['-std=c++17', '-w', '-arch=native', source, '-o', binary]);
  const printed = execFileSync(binary, { encoding: 'utf8', maxBuffer: 2 ** 28, timeout: 30_000 });
  rmSync(folder, { recursive: true });
  return printed
    .trim()
    .split('\n')
    .map((line) => JSON.parse(line));
}
