const SHORTHAND = `
#define LID get_local_id(0)
#define GID get_global_id(0)
#define GROUP get_group_id(0)
#define SIZE get_local_size(0)
#define RANGE get_global_size(0)
#define SYNC barrier(CLK_LOCAL_MEM_FENCE)
#define FOLD(step) SYNC; for (int s = SIZE / 2; s > 0; s /= 2) { if (LID < s) step; SYNC; }
#define TREE FOLD(t[LID] += t[LID + s])
#define STORE if (LID == 0) out[GROUP] = t[0];
`;

/** A source in which a reduction fits on one line. */
export function short(kernels: string): string {
  return `${SHORTHAND}${kernels}\n`;
}

/** The usual reduction's signature around `body`: `in`, `out`, a local `t`, and `n` unless other scalars are named. */
export function reduction(body: string, scalars = ', int n', type = 'float'): string {
  return short(`kernel void k(global const ${type} *in, global ${type} *out, local ${type} *t${scalars}) { ${body} }`);
}

export const GUARDED_SUM = 't[LID] = GID < n ? in[GID] : 0; TREE STORE';
