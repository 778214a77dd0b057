import { type ExaminationOptions, examine } from '../findings/examine';
import { compile } from '../languages/compile';
import { bind } from '../launch/bind';
import type { Check, Host, HostNumber } from '../launch/host';

export interface Setup {
  type?: 'int' | 'float' | 'uchar' | 'long' | 'double';
  size?: number;
  groups?: number;
  /** Of the input, and the argument `n`. One for each work-item unless given. */
  length?: number;
  /** 1, 2, 3 and so on unless given. */
  values?: HostNumber[];
  outLength?: number;
  outValues?: HostNumber[];
  check?: Check['op'];
  /** Goes on line 1, before the kernel. */
  helpers?: string;
}

/**
 * Wraps statements in a kernel with `in`, `out`, a `__local` cell for each work-item in `work`, `n`, `me`, `at`, `size`
 * and `SYNC`. All of that stands on line 1, so the first statement's line is 2 when the text opens with a new line.
 */
export function smallKernel(body: string, setup: Setup = {}) {
  const { type = 'int', size = 8, groups = 1, length = size * groups, outLength = groups, helpers = '' } = setup;
  const source =
    `${helpers} __kernel void k(__global T *in, __global T *out, __local T *work, int n) { ` +
    `const int me = get_local_id(0), at = get_global_id(0), size = get_local_size(0);${body}\n}`;
  const host: Host = {
    defines: { T: type, SYNC: 'barrier(CLK_LOCAL_MEM_FENCE)' },
    buffers: {
      in: { type, length, values: setup.values ?? Array.from({ length }, (_, index) => index + 1) },
      out: { type, length: outLength, values: setup.outValues },
    },
    launches: [
      {
        kernel: 'k',
        global: [size * groups],
        local: [size],
        args: [
          { buffer: 'in' },
          { buffer: 'out' },
          { localBytes: size * { uchar: 1, int: 4, float: 4, long: 8, double: 8 }[type] },
          { int: length },
        ],
      },
    ],
    check: setup.check && { op: setup.check, input: 'in', output: 'out' },
  };
  const { program, diagnostics } = compile(source, host.defines);
  if (!program) throw new Error(diagnostics.map(({ span, message }) => `${span.line}: ${message}`).join('\n'));
  return { source, workload: bind(program, host) };
}

export function examineKernel(body: string, setup?: Setup, options?: ExaminationOptions) {
  const { source, workload } = smallKernel(body, setup);
  return examine(workload, source, options);
}

/** Each finding's kind, lines and whole text. */
export function told(body: string, setup?: Setup, options?: ExaminationOptions) {
  return examineKernel(body, setup, options)
    .findings.map(({ kind, span, related, title, explanation }) => {
      const lines = [span, ...related.map((note) => note.span)].map(({ line }) => line);
      return `${kind} [${lines.join(' ')}] ${title}\n${explanation}`;
    })
    .join('\n\n');
}

/** Halves `work` down to one cell on lines of its own, and stores the group's result. */
export function tree(step = 'work[me] += work[me + s]') {
  return `
    SYNC;
    for (int s = size / 2; s > 0; s /= 2) {
      if (me < s) ${step};
      SYNC;
    }
    if (me == 0) out[get_group_id(0)] = work[0];`;
}
