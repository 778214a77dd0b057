/** All that the front end is told of the language that it reads. It knows C, and takes the rest from here. */
import type { Defines } from '../../base/defines';
import type { FloatType, ScalarType } from '../../base/scalar';
import type { Terms } from '../../base/terms';
import type { RefusedKernel } from '../../ir/ir';
import type { Builtin } from './builtin';
import type { Token } from './lexer';
import type { TypedScalar } from './literals';
import type { CompileError, DiagnosticLog } from './log';
import type { Parser } from './parse/parser';
import type { Qualified } from './parse/scope';
import type { Specifiers } from './parse/specifiers';
import type { CVariable, TranslationUnit } from './tree';
import type { AddressSpace, Type } from './types';

export interface Dialect {
  /** What ends "This is not …". */
  readonly name: string;
  readonly terms: Terms;
  readonly vocabulary: Vocabulary;
  /** With the hover text of each. `findBuiltin` may know more, such as those that it makes from their names. */
  readonly builtins: readonly Builtin[];
  findBuiltin(name: string): Builtin | undefined;
  readonly rules: DialectRules;
  readonly foreign: ForeignNames;
  readonly hints: DialectHints;
  /** Whether pointers and `sizeof` have 64 bits, and not 32. */
  readonly isWide?: boolean;
  /** Reads a file in C's place, if the dialect has a grammar of its own. `asked` has kernels that are wanted by name. */
  read?(tokens: readonly Token[], log: DiagnosticLog, asked: readonly string[]): FileReading;
  /** As a kernel in the IR has it. */
  readonly hasIndependentLanes?: boolean;
}

export interface FileReading {
  /** Missing if the log has an error. */
  readonly unit?: TranslationUnit;
  readonly refused: readonly RefusedKernel[];
}

/** The words that need no declaration. */
export interface Vocabulary {
  /** All of them, C's too. */
  readonly keywords: readonly string[];
  /** No keywords, but no names either. */
  readonly reservedWords: readonly string[];
  /** Those that mark a kernel. Messages use the first. */
  readonly kernelWords: readonly string[];
  readonly addressSpaces: ReadonlyMap<string, AddressSpace>;
  /** The qualifier that messages write for a space. */
  spaceWord(space: AddressSpace): string;
  /** Qualifiers, besides C's, that change nothing here. */
  readonly inertWords: ReadonlySet<string>;
  /** Operators, besides C's, that are written like `sizeof`. */
  readonly typeQueries: ReadonlyMap<string, (type: Type) => TypedScalar>;
  /** These behave as typedefs, so a source may declare them again. */
  readonly types: ReadonlyMap<string, Type>;
  /** Those of `types`, and C's. */
  readonly typeNames: readonly string[];
  readonly constantNames: readonly string[];
  /** `bare` is the type of a floating literal with no suffix. A constant counts as defined in `#if`. */
  constant(name: string, bare: FloatType): TypedScalar | undefined;
  readonly macros: Defines;
  /** Matches the files that come with the language, and so are not missed. */
  readonly ownHeaders?: RegExp;
}

/** Where dialects disagree on what a source means, or on whether it is allowed. */
export interface DialectRules {
  /** The type of `0.5` in this source. */
  bareFloat(tokens: readonly Token[]): FloatType;
  /** Whether a pointer with no address space may point anywhere in this source, and not only at private memory. */
  hasGenericPointers(tokens: readonly Token[]): boolean;
  /** Where a variable that is declared here lives. Throws if it cannot be declared here. */
  spaceOf(parser: Parser, name: Token, qualified: Qualified, base: Specifiers): CVariable['space'];
  /** Whether the launch sizes an `extern` local array, and the host may fill constant and global variables. */
  readonly leavesVariablesToHost?: boolean;
  /** Why a kernel cannot take this parameter, which is written as `tokens`. It may also warn. */
  kernelParameterFault(parser: Parser, parameter: CVariable, tokens: readonly Token[]): CompileError | undefined;
  /** Why a compiler cannot choose among a built-in's overloads for these scalars, if it cannot. */
  ambiguityOf(builtin: Builtin, scalars: readonly ScalarType[]): string | undefined;
}

/** What to say of undeclared names that mean something elsewhere. */
export interface ForeignNames {
  /** The whole message for a feature that is not supported. */
  refusalOf(name: string): string | undefined;
  /** The error for the current token, if it is another dialect's. */
  borrowed(parser: Parser): CompileError | undefined;
  /** Whether another dialect's name may stand before a type, and so is not to be taken for one. */
  isBorrowedWord(name: string): boolean;
  /** The dialect's own name for a type or function of the host's. */
  counterpartOf(name: string, isFunction: boolean): string | undefined;
}

/** Whole sentences that end an error by saying what to write in this dialect. */
export interface DialectHints {
  /** This one lacks its subject, which is the kernel. */
  readonly kernelResult: string;
  /** For an array whose length is not a constant, and for one in local memory that has none. */
  readonly varyingLength: string;
  readonly missingLength: string;
  /** For a list in parentheses that was meant as a vector. */
  readonly vectorLiteral: string;
  readonly vectorCondition: string;
  readonly mixedVectors: string;
  vectorConversion(to: string): string;
  /** For a pointer that is private only because it lacks `qualifier`. */
  missingSpace(qualifier: string): string;
  /** For an atomic on a cell of a type that it does not take. */
  atomicOn(cell: Type): string;
}
