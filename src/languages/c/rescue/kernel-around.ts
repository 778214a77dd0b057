/** Writes a kernel that feeds a lone helper and stores what it gives. */

import { quote } from '../../../base/quote';
import type { KernelProposal } from '../../rescuer';
import { isInteger } from '../check/conversions';
import type { CVariable, FunctionDefinition, TranslationUnit } from '../tree';
import { sameType, type Type, type TypeOf, UINT } from '../types';
import { expressionsIn } from '../walk';
import { type HelperNeeds, needsOf } from './helper-needs';
import type { RescueWords } from './words';

const LOCAL_ID = /^(?:tid|lid|me|lane|tx|i|id|idx|local_?(?:id|idx|index)|thread(?:_?(?:id|idx))?)$/i;
const GLOBAL_ID = /^(?:gid|global_?(?:id|idx|index))$/i;
const COUNT = /^n$|size|count|len|num|threads|width|items/i;
const POSITIONS = /ind|idx|pos|arg|loc(?!al)|where|^ids?$/i;

export function kernelProposals(words: RescueWords, source: string, unit: TranslationUnit): KernelProposal[] {
  return outermost(unit).flatMap((helper) => {
    const needs = needsOf(words, helper, unit);
    const taken = new Set([...unit.functions, ...unit.globals.map(({ variable }) => variable)].map(({ name }) => name));
    const kernel = new KernelWriter(words, helper, needs, taken).write();
    const newline = source.includes('\r\n') ? '\r\n' : '\n';
    const group = needs.collective ? `, with a group of ${needs.groupSize}` : '';
    const end = source.trimEnd().length;
    const around = {
      title: `Write a kernel around ${quote(helper.name)}${group}`,
      edit: { start: end, end, text: `${newline}${newline}${kernel.join(newline)}` },
      isNew: true,
    };
    if (!couldBeKernel(helper)) return [around];
    const { start } = helper.extent;
    const marked = { start, end: start, text: `${words.dialect.vocabulary.kernelWords[0]} ` };
    return [{ title: `Make ${quote(helper.name)} a kernel`, edit: marked, isNew: false }, around];
  });
}

/** Up to three helpers that no other calls, the last first. */
function outermost({ functions }: TranslationUnit): FunctionDefinition[] {
  const called = new Set(
    functions.flatMap(({ body }) => expressionsIn(body)).map((each) => each.kind === 'call' && each.callee),
  );
  return functions
    .filter((helper) => !called.has(helper))
    .slice(-3)
    .reverse();
}

function couldBeKernel({ returnType, parameters }: FunctionDefinition): boolean {
  const spaces = parameters.flatMap(({ type }) => (type.kind === 'pointer' ? [type.space] : []));
  const takesAnId = parameters.some(({ name }) => LOCAL_ID.test(name) || GLOBAL_ID.test(name));
  return returnType.kind === 'void' && spaces.includes('global') && !spaces.includes('generic') && !takesAnId;
}

class KernelWriter {
  private readonly inputs: string[] = [];
  private readonly outputs: string[] = [];
  private readonly passed: string[] = [];
  private readonly declarations: string[] = [];
  private readonly loads: string[] = [];
  private readonly stores: string[] = [];
  private readonly me: string;
  private readonly position: string;
  /** The parameter that carries each work-item's own value, which leaves the local arrays as scratch. */
  private readonly carrier?: CVariable;

  constructor(
    private readonly words: RescueWords,
    private readonly helper: FunctionDefinition,
    private readonly needs: HelperNeeds,
    private readonly taken: Set<string>,
  ) {
    for (const { name } of helper.parameters) taken.add(name);
    this.me = this.fresh('me');
    this.position = this.fresh('position');
    this.carrier = helper.parameters.find((parameter) => this.carriesData(parameter));
  }

  write(): string[] {
    const { helper, needs, me, position } = this;
    const { barrier: barrierFor, id } = this.words.phrases;
    const call = `${helper.name}(${helper.parameters.map((parameter) => this.argument(parameter)).join(', ')});`;
    const run = helper.returnType.kind === 'void' ? this.guarded(call) : this.kept(call);
    const barrier = this.declarations.length > 0 ? [`${barrierFor(['local'])};`] : [];
    const byFirst = [...barrier, `if (${me} == 0) {`, ...this.stores.map((line) => `    ${line}`), '}'];
    const paragraphs = [
      [
        ...this.declarations,
        `const ${this.typeName(UINT)} ${me} = ${id('localId')};`,
        `const ${this.typeName(UINT)} ${position} = ${id('globalId')};`,
      ],
      this.loads.length > 0 ? [...this.loads, ...barrier] : [],
      run,
      needs.collective && this.stores.length > 0 ? byFirst : this.stores,
    ];
    const body = paragraphs
      .filter((lines) => lines.length > 0)
      .flatMap((lines) => ['', ...lines.map((line) => `    ${line}`)]);
    return [
      ...this.words.kernelHeading(
        this.fresh(`run_${helper.name}`),
        [...this.inputs, ...this.outputs, ...this.passed],
        needs.collective ? needs.groupSize : undefined,
      ),
      '{',
      ...body.slice(1),
      '}',
    ];
  }

  /** Whether the helper fetches its own data. */
  private get readsBuffer(): boolean {
    return this.helper.parameters.some(
      ({ type }) => type.kind === 'pointer' && type.space === 'global' && type.readOnly,
    );
  }

  private typeName(type: Type): string {
    return this.words.phrases.typeName(type);
  }

  private guarded(call: string): string[] {
    return [this.needs.callers ? `if (${this.me} < ${this.needs.callers}) ${call}` : call];
  }

  private kept(call: string): string[] {
    const type = this.helper.returnType;
    const result = this.fresh('result');
    this.store('results', type, result);
    return this.needs.callers
      ? [`${this.typeName(type)} ${result};`, ...this.guarded(`${result} = ${call}`)]
      : [`const ${this.typeName(type)} ${result} = ${call}`];
  }

  private fresh(wanted: string): string {
    let name = wanted;
    for (let count = 2; this.taken.has(name); count++) name = `${wanted}${count}`;
    this.taken.add(name);
    return name;
  }

  private load(type: Type): string {
    const name = this.fresh('values');
    this.inputs.push(`${this.words.phrases.inBuffer(`const ${this.typeName(type)}`)} *${name}`);
    return `${name}[${this.position}]`;
  }

  private store(wanted: string, type: Type, value: string): void {
    const name = this.fresh(wanted);
    this.outputs.push(`${this.words.phrases.inBuffer(this.typeName(type))} *${name}`);
    this.stores.push(
      `${name}[${this.needs.collective ? this.words.phrases.id('groupId') : this.position}] = ${value};`,
    );
  }

  private carriesData({ name, type }: CVariable): boolean {
    if (type.kind === 'pointer') return false;
    if (!isInteger(type)) return true;
    if (LOCAL_ID.test(name) || GLOBAL_ID.test(name) || COUNT.test(name) || POSITIONS.test(name)) return false;
    const { returnType, parameters } = this.helper;
    return (
      sameType(type, returnType) ||
      parameters.some(
        (other) =>
          other.type.kind === 'pointer' && sameType(other.type.target, type) && /^(?:v|x|val|value|mine)$/i.test(name),
      )
    );
  }

  private argument(parameter: CVariable): string {
    const { name, type } = parameter;
    if (type.kind === 'pointer') return this.pointer(name, type);
    if (this.carriesData(parameter)) return this.load(type);
    if (LOCAL_ID.test(name) && this.needs.collective) return this.me;
    if (LOCAL_ID.test(name) || GLOBAL_ID.test(name) || POSITIONS.test(name)) return this.position;

    if (COUNT.test(name) && this.needs.collective && !this.readsBuffer) return this.words.phrases.id('localSize');
    this.passed.push(`const ${this.typeName(type)} ${name}`);
    return name;
  }

  private pointer(name: string, type: TypeOf<'pointer'>): string {
    const { target, space, readOnly } = type;
    if (space === 'global' || space === 'constant') {
      this.inputs.push(`${this.typeName(type)}${name}`);
      return name;
    }
    const isScratch = this.carrier !== undefined || this.readsBuffer;
    const holdsPositions = isInteger(target) && POSITIONS.test(name) && this.loads.length > 0;
    const cell = space === 'local' ? `${name}[${this.me}]` : `${this.typeName(target)} ${name}`;
    if (space === 'local')
      this.declarations.push(
        `${this.words.phrases.localQualifier()} ${this.typeName(target)} ${name}[${this.needs.groupSize}];`,
      );
    if (space !== 'local' || !isScratch)
      this.loads.push(`${cell} = ${holdsPositions ? this.position : this.load(target)};`);
    if (!readOnly && this.helper.returnType.kind === 'void') {
      this.store(holdsPositions ? 'indices' : 'results', target, space === 'local' ? `${name}[0]` : name);
    }
    return space === 'local' ? name : `&${name}`;
  }
}
