/**
 * Deduces a template's arguments by laying a type over the tokens of a parameter. It checks only what it deduces from:
 * the caller reads the parameter afterwards, with the arguments filled in, and compares.
 */
import type { Span } from '../../base/diagnostic';
import { CONST_WORDS } from '../c/keywords';
import type { NameScope, Qualified } from '../c/parse/scope';
import { isQualifier } from '../c/parse/specifiers';
import { scalarType } from '../c/types';
import { bindingOf, type ClassInfo, entityOf, type TemplateArgument, type TemplateParameter } from './entities';
import { qualifiedName } from './names';
import { general } from './placeholder';
import type { CppReader } from './reader';
import { type GivenArguments, keyOfArguments, typeArgument, valueArgument } from './template-arguments';
import { angleCloserOf, closerOf, indexOutside, insideAngles, mentions, splitAtCommas, type Tokens } from './tokens';

export class Deduction {
  /** Grows with each thing that a pattern demands of its type, so that the more special of two templates has more. */
  demands = 0;
  private readonly open: readonly TemplateParameter[];

  /** `found` begins with the arguments that are given outright. */
  constructor(
    private readonly reader: CppReader,
    parameters: readonly TemplateParameter[],
    readonly found: GivenArguments,
    private readonly scope: NameScope,
    private readonly span: Span,
  ) {
    this.open = parameters.filter(({ name }) => !found.has(name));
  }

  /** Each pattern against its argument, and a last one with `...` against all that are left. */
  matchAll(patterns: readonly Tokens[], args: readonly TemplateArgument[], isCall = false): boolean {
    return args.every((argument, at) => {
      const pattern = patterns[Math.min(at, patterns.length - 1)] ?? [];
      const spreads = indexOutside(pattern, ['...']) < pattern.length;
      if (spreads) this.demands -= 1 / 64;
      return (
        (at >= patterns.length && !spreads) ||
        this.match(
          pattern.filter(({ text }, place) => text !== '...' || place < pattern.length - 2),
          argument,
          isCall,
        )
      );
    });
  }

  private match(pattern: Tokens, argument: TemplateArgument, isCall: boolean): boolean {
    this.reader.spend(pattern.length, this.span);
    if (!this.open.some(({ name }) => mentions(pattern, name))) {
      this.demands += 4;
      return true;
    }
    if (argument.kind !== 'type') return pattern.length > 1 || this.bind(pattern[0].text, argument);
    const { dialect } = this.reader.parser;
    const words = pattern.filter(({ text }) => !isQualifier(dialect, text) && text !== 'typename' && text !== 'struct');
    const coreEnd = endOfName(words);
    const declarator = words.slice(coreEnd);
    const qualifiers = pattern.slice(0, indexOutside(pattern, ['*', '<']));
    const inner = this.peel(declarator, argument.qualified, isCall);
    if (!inner) return false;
    const isConst = qualifiers.some(({ text }) => CONST_WORDS.has(text));
    const isVolatile = mentions(qualifiers, 'volatile');
    this.demands += (Number(isConst) + Number(isVolatile)) / 4;
    const core = {
      ...inner,
      type: general(inner.type),
      readOnly: inner.readOnly && !isConst,
      isVolatile: inner.isVolatile && !isVolatile,
    };
    if (coreEnd === 1) return this.bind(words[0].text, typeArgument(core, this.span));
    return this.matchInstance(words.slice(0, coreEnd), this.reader.classes.get(core.type));
  }

  /** What is left of the type without the declarator's arrays and pointers. */
  private peel(declarator: Tokens, given: Qualified, isCall: boolean): Qualified | undefined {
    const isReference = mentions(declarator, '&', '&&');
    let left: Qualified = isReference ? { ...given, isReference: false } : given;
    let decays = isCall && !isReference;
    if (decays) {
      const { type, readOnly, isVolatile } = given;
      left = {
        readOnly: false,
        type:
          type.kind === 'array'
            ? { kind: 'pointer', target: type.element, space: 'generic', readOnly, isVolatile }
            : type,
      };
    }
    const steps = declarator.flatMap(({ text }, at) =>
      text === '[' ? [declarator.slice(at + 1, closerOf(declarator, at))] : [],
    );
    const stars = declarator.slice(0, indexOutside(declarator, ['['])).filter(({ text }) => text === '*');
    const pointsAtRows = mentions(declarator, '(') && !isReference;
    const pointers = stars.map(() => undefined);
    for (const length of pointsAtRows ? [...pointers, ...steps] : [...steps, ...pointers]) {
      const { type } = left;
      this.demands++;
      if (type.kind === 'pointer' && (!length || decays))
        left = { type: type.target, readOnly: type.readOnly, isVolatile: type.isVolatile };
      else if (type.kind === 'array' && length) {
        const value = valueArgument({ kind: 'constant', value: type.length, type: scalarType('int'), span: this.span });
        if (!this.match(length, value, false)) return undefined;
        left = { ...left, type: type.element };
      } else return undefined;
      decays = false;
    }
    return left;
  }

  /** Such as `Pair<T, int>`. Nothing is deduced from `Traits<T>::type`, nor through an alias. */
  private matchInstance(name: Tokens, info: ClassInfo | undefined): boolean {
    const open = indexOutside(name, ['<']);
    if (open === 0 || open === name.length || angleCloserOf(name, open) !== name.length - 1) return true;
    const { text } = name[open - 1];
    const { reader, scope } = this;
    const isParameter = this.open.some((parameter) => parameter.name === text);
    const named =
      this.found.get(text)?.[0] ??
      reader.isolated(() => reader.within(name.slice(0, open), scope, () => qualifiedName(reader).binding)).result;
    const meant = entityOf(named, 'template')?.template;
    if (!isParameter && meant?.kind !== 'class') {
      this.demands++;
      return true;
    }
    const instance = (info ? [info, ...info.bases] : [])
      .map((each) => each.instanceOf)
      .find((each) => each && (isParameter || each.template === meant));
    if (!instance) return false;
    this.demands += 2;
    if (isParameter && !this.bind(text, bindingOf({ form: 'template', template: instance.template }, this.span)))
      return false;
    return this.reader.parser.nested(() =>
      this.matchAll(splitAtCommas(insideAngles(name, open, name.length - 1)), instance.args),
    );
  }

  private bind(name: string, argument: TemplateArgument): boolean {
    const parameter = this.open.find((each) => each.name === name);
    if (!parameter) return true;
    const earlier = this.found.get(name) ?? [];
    if (parameter.isPack || earlier.length === 0) {
      this.found.set(name, [...earlier, argument]);
      return true;
    }
    this.demands++;
    return keyOfArguments(this.reader, earlier) === keyOfArguments(this.reader, [argument]);
  }
}

/** Just after the name, qualified or not, that the tokens begin with. */
export function endOfName(tokens: Tokens, from = 0): number {
  let at = from + Number(tokens[from]?.text === '::');
  for (; at < tokens.length; at++) {
    at += 1 + Number(tokens[at].text === 'template');
    if (tokens[at]?.text === '<') at = (angleCloserOf(tokens, at) ?? at - 1) + 1;
    if (tokens[at]?.text !== '::') break;
  }
  return Math.min(at, tokens.length);
}
