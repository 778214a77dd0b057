/** How a dialect declares its built-in functions. What they do is in `ir/builtins`. */
import type { NumberType } from '../../base/scalar';
import type { BuiltinEffect } from '../../ir/builtins/builtin';

/** One row of a dialect's table: a built-in function's name, types, hover text and meaning. */
export interface Builtin {
  readonly name: string;
  /** One or two sentences for the editor's hover. */
  readonly summary: string;
  /**
   * Overloads in C's own form, such as `T clamp(T x, S low, S high)` or `T atomic_add(T *cell, T value)`. Besides
   * concrete types (`uint`, `size_t`, `float4`, `event_t`, `void`) they use these letters:
   *
   * - `T`: one of `types`, at one of `widths`. `S`: the scalar of `T`.
   * - `U`, `I`: the unsigned and signed integer of `T`'s size and width. `W`: `T` with lanes twice the size.
   * - `N`: `int` at `T`'s width. `B`: a truth value: `int` for a scalar `T`, otherwise `I`.
   * - `S2` to `S16`: vectors of `S`. `const` before a pointer's target allows a read-only one.
   *
   * Empty where the notation cannot say it (`printf`, `convert_*`, `as_*`, `shuffle`): the checker goes by `meaning`.
   */
  readonly signatures: readonly string[];
  readonly types: readonly NumberType[];
  readonly widths: readonly number[];
  readonly meaning: BuiltinEffect;
  /** The `T` of a call whose arguments are all integers, where that is not the nearest type. */
  readonly forIntegers?: NumberType;
  /** It is written without parentheses. Its name may hold a member, as `threadIdx.x` does. */
  readonly isVariable?: boolean;
}

export const ALL_WIDTHS = [1, 2, 3, 4, 8, 16];

/** Makes rows that share their types and widths. Each takes its name from its first signature. */
export function family(
  types: readonly NumberType[],
  widths: readonly number[] = ALL_WIDTHS,
): (overloads: string | readonly string[], summary: string, meaning: BuiltinEffect) => Builtin {
  return (overloads, summary, meaning) => {
    const signatures = [overloads].flat();
    const name = signatures[0].slice(signatures[0].indexOf(' ') + 1, signatures[0].indexOf('('));
    return { name, summary, signatures, types, widths, meaning };
  };
}

/** For a function whose signatures have no `T`. */
export const plainRow = family(['uint'], [1]);

/** The same function under another name. */
export function renamed(builtin: Builtin, name: string): Builtin {
  return {
    ...builtin,
    name,
    signatures: builtin.signatures.map((text) => text.replace(` ${builtin.name}(`, ` ${name}(`)),
  };
}
