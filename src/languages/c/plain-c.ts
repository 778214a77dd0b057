/** C with no device in it: a dialect without its address spaces and work-items, and with the usual headers. */
import type { Defines } from '../../base/defines';
import { quote } from '../../base/quote';
import { INTEGER_TYPES, isFloat, isSigned, rangeOf, SIZE_OF } from '../../base/scalar';
import { type Builtin, renamed } from './builtin';
import type { Dialect, Vocabulary } from './dialect';
import { CompileError } from './log';
import { scalarType } from './types';

const SIZED_INTEGERS = INTEGER_TYPES.map((type) => ({
  type,
  name: `${isSigned(type) ? '' : 'u'}int${8 * SIZE_OF[type]}`,
}));

const eachByte = (byte: string): string =>
  `do { for (unsigned at_ = 0; at_ < (count); at_++) ((unsigned char *)(to))[at_] = ${byte}; } while (0)`;

const HEADERS: Defines = {
  'assert(condition)': '((void)0)',
  'abs(x)': '((int)abs((int)(x)))',
  'labs(x)': '((long)labs((long)(x)))',
  'llabs(x)': 'labs(x)',
  'memset(to, byte, count)': eachByte('(byte)'),
  'memcpy(to, from, count)': eachByte('((const unsigned char *)(from))[at_]'),
  LLONG_MAX: 'INT64_MAX',
  LLONG_MIN: 'INT64_MIN',
  ...Object.fromEntries(
    SIZED_INTEGERS.flatMap(({ type, name }) => {
      const highest = `${rangeOf(type).max}${isSigned(type) || SIZE_OF[type] < 4 ? '' : 'u'}`;
      const lowest = isSigned(type) ? [[`${name.toUpperCase()}_MIN`, `(-${highest} - 1)`]] : [];
      return [[`${name.toUpperCase()}_MAX`, highest], ...lowest];
    }),
  ),
};

/** Other names for functions that the dialect has. */
const SYNONYMS: ReadonlyMap<string, string> = new Map([
  ['labs', 'abs'],
  ['nearbyint', 'rint'],
]);

export function plainC(dialect: Dialect): Dialect {
  return {
    ...dialect,
    name: 'the C of a reference',
    vocabulary: plainVocabulary(dialect.vocabulary),
    builtins: dialect.builtins.filter(isPure),
    findBuiltin: (name) => libraryFunction(dialect, name),
    rules: {
      ...dialect.rules,
      bareFloat: () => 'double',
      hasGenericPointers: () => true,
      ambiguityOf: () => undefined,
      spaceOf({ enclosing }, name, { readOnly }, { isStatic }) {
        if (enclosing && !isStatic) return 'private';
        if (readOnly) return 'constant';
        throw new CompileError(
          `${quote(name.text)} outlives the call, so in a reference it must be \`const\`.`,
          name.span,
        );
      },
    },
    foreign: {
      refusalOf: (name) => refusalOf(dialect, name),
      borrowed: () => undefined,
      isBorrowedWord: () => false,
      counterpartOf: () => undefined,
    },
    hints: { ...dialect.hints, varyingLength: 'Give it a size that is large enough for any run.' },
  };
}

/** A heading that was copied from the kernel may keep its reserved qualifiers, such as those of address spaces. */
function plainVocabulary(vocabulary: Vocabulary): Vocabulary {
  const ofDevice = [...vocabulary.kernelWords, ...vocabulary.addressSpaces.keys(), ...vocabulary.inertWords];
  const isFree = (word: string): boolean => ofDevice.includes(word) && !word.startsWith('__');
  return {
    ...vocabulary,
    keywords: vocabulary.keywords.filter((word) => !isFree(word)),
    reservedWords: [],
    kernelWords: [],
    addressSpaces: new Map(),
    inertWords: new Set(ofDevice.filter((word) => !isFree(word))),
    types: new Map([
      ...vocabulary.types,
      ...SIZED_INTEGERS.map(({ type, name }) => [`${name}_t`, scalarType(type)] as const),
    ]),
    macros: HEADERS,
  };
}

/** Whether it does the same in a lone work-item as in a host's program. */
function isPure({ meaning, signatures }: Builtin): boolean {
  const takesNoNumber = signatures.some((signature) => !/\(.*\b[TS]\b/.test(signature));
  const isArithmetic = meaning.kind === 'lanewise' || (meaning.kind === 'composed' && !takesNoNumber);
  const isCollective = signatures.some((signature) => signature.includes('group'));
  return (isArithmetic && !isCollective) || ['printf', 'convert', 'reinterpret'].includes(meaning.kind);
}

/** In C, `exp` works on doubles whatever it is given, and `expf` on floats. */
function libraryFunction(dialect: Dialect, name: string): Builtin | undefined {
  const find = (wanted: string): Builtin | undefined => {
    const builtin = dialect.findBuiltin(SYNONYMS.get(wanted) ?? wanted);
    return builtin && isPure(builtin) ? renamed(builtin, name) : undefined;
  };
  const isMaths = ({ types }: Builtin): boolean => types.includes('double') && types.every(isFloat);
  const own = find(name);
  if (own) return isMaths(own) ? { ...own, types: ['double'] } : own;
  const single = name.endsWith('f') ? find(name.slice(0, -1)) : undefined;
  return single && isMaths(single) ? { ...single, types: ['float'] } : undefined;
}

function refusalOf(dialect: Dialect, name: string): string | undefined {
  if (/^(?:malloc|calloc|realloc|alloca|free)$/.test(name))
    return `${quote(name)} cannot be used in a reference. Declare an array that is large enough.`;
  return dialect.findBuiltin(name) && !libraryFunction(dialect, name)
    ? `${quote(name)} belongs in a kernel. A reference is plain C, which runs once and loops over all the data.`
    : undefined;
}
