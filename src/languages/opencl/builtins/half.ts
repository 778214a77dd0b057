/** Reads and writes buffers of `half` as `float`s. */
import { ALL_WIDTHS, type Builtin, family } from '../../c/builtin';

const row = family(['float'], [1]);

export const HALF_ROWS: readonly Builtin[] = ALL_WIDTHS.flatMap((width) => {
  const lanes = width > 1 ? width : '';
  return (width === 1 || width === 3 ? [''] : ['', 'a']).flatMap((aligned) => [
    row(
      `float${lanes} vload${aligned}_half${lanes}(size_t index, const half *from)`,
      `Reads \`half\`s as a \`float${lanes}\`, starting at \`from[index * ${width}]\`.`,
      { kind: 'vectorLoad', width },
    ),
    ...['', '_rte'].map((rounding) =>
      row(
        `void vstore${aligned}_half${lanes}${rounding}(float${lanes} value, size_t index, half *to)`,
        `Writes the nearest \`half\`s, starting at \`to[index * ${width}]\`.`,
        { kind: 'vectorStore', width },
      ),
    ),
  ]);
});
