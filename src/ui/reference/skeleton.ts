import { isFloat, isSigned, NUMBER_TYPES, type NumberType, SIZE_OF } from '../../base/scalar';
import type { HostArgument } from '../../launch/host';
import type { Run } from '../run/runner';

function cType(type: NumberType): string {
  return isFloat(type) || type === 'int' ? type : `${isSigned(type) ? '' : 'u'}int${8 * SIZE_OF[type]}_t`;
}

function scalarTypeOf(argument: HostArgument): NumberType | undefined {
  return NUMBER_TYPES.find((type) => type in argument);
}

/** An empty reference that fits the run: the first launch's inputs and scalars, and the last one's outputs. */
export function skeletonFor({ report: { host, sizing }, parameters }: Run): string | undefined {
  if (!host) return undefined;
  const { launches, buffers } = host;
  const inputs = sizing?.inputs ?? [];
  const given = launches.map(({ kernel, args }) =>
    args.map((argument, index) => ({ name: parameters.get(kernel)?.[index] ?? '', argument })),
  );
  const [first, last] = [given[0], given[given.length - 1]];
  const pointers = (from: typeof first, wanted: (buffer: string) => boolean, qualifier: string): string[][] =>
    from.flatMap(({ name, argument }) =>
      'buffer' in argument && wanted(argument.buffer)
        ? [[name, `${qualifier}${cType(buffers[argument.buffer].type)} *${name}`]]
        : [],
    );
  const isHandedOn = (buffer: string): boolean =>
    given
      .slice(0, -1)
      .some((earlier) => earlier.some(({ argument }) => 'buffer' in argument && argument.buffer === buffer));
  const outputs = pointers(last, (buffer) => !inputs.includes(buffer) && !isHandedOn(buffer), '');
  const read = pointers(first, (buffer) => inputs.includes(buffer), outputs.length > 0 ? 'const ' : '');
  const scalars = first.flatMap(({ name, argument }) => {
    const type = scalarTypeOf(argument);
    return type ? [{ type, declaration: `${cType(type)} ${name}` }] : [];
  });
  const lacksLength = read.length > 0 && scalars.every(({ type }) => isFloat(type));
  const list = [
    ...[...read, ...outputs].map(([, declaration]) => declaration),
    ...scalars.map(({ declaration }) => declaration),
    ...(lacksLength ? [`int ${read[0][0]}_length`] : []),
  ];
  const target = (outputs.at(0) ?? read.at(0))?.[0] ?? 'the output';
  return `void reference(${list.join(',\n               ')}) {\n  // Store in ${target} what the kernel should leave there.\n}\n`;
}
