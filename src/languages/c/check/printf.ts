import type { Span } from '../../../base/diagnostic';
import { quote } from '../../../base/quote';
import { isFloat } from '../../../base/scalar';
import { type Conversion, parseFormat } from '../../../ir/builtins/printf';
import { CompileError, type DiagnosticLog } from '../log';
import type { CExpression } from '../tree';
import { isArithmetic, widthOf } from '../types';
import { named, promote } from './conversions';
import { decayed } from './objects';

/** Matches `printf`'s arguments to its format. Spare ones are dropped, with a warning. */
export function printfArguments(
  [format, ...values]: readonly CExpression[],
  span: Span,
  log: DiagnosticLog,
): CExpression[] {
  if (format?.kind !== 'string')
    throw new CompileError('The format of `printf` must be a string literal.', format?.span ?? span);
  const pieces = parseFormat(format.text);
  const invalid = pieces.find((piece) => piece.kind === 'invalid');
  if (invalid) log.warn(`${quote(invalid.text)} is not a conversion, and is printed as it stands.`, format.span);
  const conversions = pieces.filter((piece) => piece.kind === 'conversion');
  if (values.length < conversions.length) {
    throw new CompileError(`\`printf\` has no argument for ${quote(conversions[values.length].text)}.`, span);
  }
  if (values.length > conversions.length) {
    log.warn('The format has no conversion for this argument.', values[conversions.length].span);
  }
  return [format, ...conversions.map((conversion, at) => printed(conversion, values[at], log))];
}

function printed({ text, specifier, lanes }: Conversion, value: CExpression, log: DiagnosticLog): CExpression {
  const { type, span } = value;
  if (specifier === 's') {
    const pointer = decayed(value);
    if (pointer.type.kind === 'pointer' && pointer.type.space === 'constant') return pointer;
    throw new CompileError(
      `${quote(text)} can print only a \`${log.dialect.vocabulary.spaceWord('constant')}\` string.`,
      span,
    );
  }
  const mismatch = `${quote(text)} cannot print ${named(log.dialect, type)}.`;
  if (!isArithmetic(type) || widthOf(type) !== lanes) throw new CompileError(mismatch, span);
  if (isFloat(type.scalar) !== /[fega]/i.test(specifier)) {
    log.warn(`${mismatch} It is converted here, but a real device prints nonsense.`, span);
  }
  return promote(value);
}
