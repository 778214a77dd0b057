/**
 * OpenCL asks that a whole group really reaches each barrier; WGSL asks for a proof. Where there is none, this pass
 * keeps every work-item on one path: a branch or jump that may diverge becomes a flag, ordinary statements are guarded
 * by the flags, and barriers stand outside the guards. A loop whose end then rests on a flag goes round while anyone
 * votes for it. Code that WGSL can prove is left as it is.
 */
import type { Span } from '../base/diagnostic';
import type { Expression, Label, Statement, StatementOf, Variable } from '../ir/ir';
import { childrenOf, loads, targetsOf } from '../ir/walk';
import type { Constants } from './constants';
import { withoutLastExits } from './jumps';
import {
  allOf,
  definitionsIn,
  destinationOf,
  escapes,
  exitUnless,
  isJump,
  type Jump,
  jumpsTo,
  newLabel,
  not,
  orNeutral,
  read,
  replaceJumps,
  temporary,
  truth,
  when,
} from './nodes';
import { MOST_ROUNDS, type Uniformity } from './uniformity';

export interface Converged {
  /** A vote is a group's `max` of a `bool`. A guarded statement may set a variable that is declared before the guard. */
  readonly body: readonly Statement[];
  /** For a barrier that stands outside its guard, whether the source reaches it. */
  readonly reached: ReadonlyMap<Statement, Expression>;
}

/** True for the work-items that still run a list of statements, `depth` lists deep. */
interface Flag {
  readonly test: Expression;
  readonly depth: number;
  /** Whether it can be false yet. */
  active: boolean;
}

/** Where jumps land. Those that may diverge clear its flag instead. */
interface Destination extends Flag {
  readonly variable: Variable;
  /** What varies at the jumps that remain. */
  readonly varying: Set<Variable>;
}

/** What earlier passes over a loop found, so that nested loops do not each start afresh. */
interface LoopFacts {
  readonly varying: Set<Variable>;
  readonly cleared: Set<Destination>;
}

export function converge(
  body: readonly Statement[],
  uniformity: Uniformity,
  constants: Constants,
  waitsForGroup: (statement: Statement) => boolean,
): Converged {
  return new Convergence(uniformity, constants, waitsForGroup).kernel(body);
}

class Convergence {
  private readonly reached = new Map<Statement, Expression>();
  private readonly waiting = new Map<Statement, boolean>();
  private readonly destinations = new Map<string, Destination>();
  private readonly loops = new Map<Label, LoopFacts>();
  private readonly depthOf = new Map<Variable, number>();
  private readonly flags: Flag[] = [];
  /** Every clearing of a flag so far, in order. */
  private readonly clearings: Destination[] = [];
  /** The last guard written, which the next guarded statement may join. */
  private open?: { guard: Statement; body: Statement[]; state: string };
  /** The state in which a vote last showed that somebody is running. */
  private voted?: string;
  private depth = 0;

  constructor(
    private readonly uniformity: Uniformity,
    private readonly constants: Constants,
    private readonly waitsForGroup: (statement: Statement) => boolean,
  ) {}

  kernel(statements: readonly Statement[]): Converged {
    const end = statements.findLastIndex((statement) => this.waits(statement)) + 1;
    if (end === 0) return { body: statements, reached: this.reached };
    const body: Statement[] = [];
    const live = this.enter({ kind: 'return' }, 'live', statements[0].span);
    this.list(statements.slice(0, end), body);
    const rest = statements.slice(end);
    const guarded = live.active && rest.length > 0 ? [when(live.test, rest, rest[0].span)] : rest;
    return { body: [...this.leave(live), ...body, ...guarded], reached: this.reached };
  }

  private waits(statement: Statement): boolean {
    const waits =
      this.waiting.get(statement) ??
      (this.waitsForGroup(statement) || childrenOf(statement).some((child) => this.waits(child)));
    this.waiting.set(statement, waits);
    return waits;
  }

  private list(statements: readonly Statement[], into: Statement[] = []): Statement[] {
    for (const [index, statement] of statements.entries()) this.statement(statement, into, statements[index - 1]);
    return into;
  }

  private nested<Result>(write: () => Result): Result {
    this.depth++;
    const result = write();
    this.depth--;
    return result;
  }

  private statement(statement: Statement, into: Statement[], previous?: Statement): void {
    if (statement.kind !== 'assign') for (const each of targetsOf(statement)) this.depthOf.set(each, this.depth);
    const waits = this.waits(statement);
    if (statement.kind === 'declare' || statement.kind === 'assign') this.assignment(statement, into);
    else if (statement.kind === 'if' && this.isUniform(statement.condition)) this.uniformIf(statement, into);
    else if (statement.kind === 'if' && waits) this.divergentIf(statement, into);
    else if (statement.kind === 'block' && (waits || !jumpsTo(statement.body, 'exit', statement.label)))
      this.block(statement, into);
    else if (statement.kind === 'loop' && waits) this.loop(statement, into, previous);
    else if (statement.kind === 'collective' && waits) this.collective(statement, into);
    else if (waits) this.barrier(statement, into);
    else if (isJump(statement) && this.maySkipGuard(this.destinationOf(statement).depth)) this.jump(statement, into);
    else this.ordinary(statement, into);
  }

  private get mask(): Flag[] {
    return this.flags.filter((flag) => flag.active);
  }

  private get running(): Expression {
    return allOf(this.mask.map((flag) => flag.test));
  }

  /** Stays equal, within one list and those inside it, for as long as the same work-items run. */
  private get state(): string {
    return `${this.clearings.length} ${this.mask.map((flag) => flag.depth)}`;
  }

  /** Work-items that are switched off may do as the others do, if they stay off for the whole list at `depth`. */
  private maySkipGuard(depth: number): boolean {
    return this.mask.every((flag) => flag.depth <= depth);
  }

  private isHarmless(expression: Expression): boolean {
    return this.mask.length === 0 || !loads(expression);
  }

  private isUniform(expression: Expression): boolean {
    return this.isHarmless(expression) && !this.uniformity.varies(expression);
  }

  private assignment(statement: StatementOf<'declare' | 'assign'>, into: Statement[]): void {
    const { variable, value } = statement;
    const varies = value !== undefined && this.uniformity.varies(value);
    const mayBeBare = statement.kind === 'declare' || (!varies && this.maySkipGuard(this.depthOf.get(variable) ?? 0));
    if (value && !(mayBeBare && this.isHarmless(value))) {
      this.ordinary(statement, into);
      return;
    }
    this.uniformity.varying[varies ? 'add' : 'delete'](variable);
    into.push(statement);
  }

  /** A statement with no barrier, which runs under the guard as a whole. */
  private ordinary(statement: Statement, into: Statement[]): void {
    const { mask, state } = this;
    const running = mask.length > 0 ? this.running : undefined;
    const jumpsTogether = this.uniformity.passOver(statement, running !== undefined);
    if (jumpsTogether) for (const jump of escapes([statement])) this.arrive(jump);
    const flagged = jumpsTogether ? statement : this.withFlagsForJumps(statement);
    if (!running) {
      into.push(flagged);
      return;
    }
    const { span } = statement;
    if (!this.open || this.open.guard !== into.at(-1) || this.open.state !== state) {
      const body: Statement[] = [];
      this.open = { guard: when(running, body, span), body, state };
      into.push(this.open.guard);
    }
    const declared = statement.kind === 'assign' ? [] : targetsOf(statement);
    into.splice(-1, 0, ...declared.map((variable): Statement => ({ kind: 'declare', variable, span })));
    this.open.body.push(flagged);
  }

  private withFlagsForJumps(statement: Statement): Statement {
    const leaving = new Set(escapes([statement]));
    if (leaving.size === 0) return statement;
    const label = newLabel();
    const body = replaceJumps([statement], (jump) => {
      if (!leaving.has(jump)) return [jump];
      const { span } = jump;
      const destination = this.destinationOf(jump);
      destination.active = true;
      this.clearings.push(destination);
      return [
        { kind: 'assign', variable: destination.variable, value: truth(false, span), span },
        { kind: 'exit', label, span },
      ];
    });
    return withoutLastExits({ kind: 'block', label, body, span: statement.span });
  }

  private jump(jump: Jump, into: Statement[]): void {
    this.arrive(jump);
    into.push(jump);
  }

  private arrive(jump: Jump): void {
    const { varying } = this.destinationOf(jump);
    if (jump.kind !== 'return') for (const variable of this.uniformity.varying) varying.add(variable);
  }

  private destinationOf(jump: Jump): Destination {
    return this.destinations.get(destinationOf(jump)) as Destination;
  }

  private enter(jump: Parameters<typeof destinationOf>[0], name: string, span: Span): Destination {
    const variable = temporary(name, 'bool', span);
    const fresh: Destination = { variable, test: read(variable), depth: this.depth, active: false, varying: new Set() };
    const destination = this.destinations.get(destinationOf(jump)) ?? fresh;
    this.destinations.set(destinationOf(jump), destination);
    destination.active = false;
    this.flags.push(destination);
    return destination;
  }

  /** Gives the flag's declaration, if it was needed. */
  private leave({ variable, active, varying }: Destination): Statement[] {
    this.flags.pop();
    this.uniformity.include(varying);
    return active ? [{ kind: 'declare', variable, value: truth(true, variable.span), span: variable.span }] : [];
  }

  private barrier(statement: Statement, into: Statement[]): void {
    if (this.mask.length > 0) this.reached.set(statement, this.running);
    into.push(statement);
  }

  private collective(statement: StatementOf<'collective'>, into: Statement[]): void {
    const [value = statement.value, from, mask] = [statement.value, statement.from, statement.mask].map((operand) => {
      if (!operand || this.isHarmless(operand)) return operand;
      const variable = temporary('operand', operand.type, operand.span);
      this.statement({ kind: 'declare', variable, value: operand, span: statement.span }, into);
      return read(variable);
    });
    const isPartial = mask && !from && this.mask.length > 0;
    into.push({
      ...statement,
      value: isPartial ? orNeutral(this.running, value, statement.combiner) : value,
      from,
      mask,
    });
    const isShared = statement.scope === 'group' && ['reduce', 'shuffle'].includes(statement.operation);
    this.uniformity.varying[isShared ? 'delete' : 'add'](statement.result);
  }

  private uniformIf(statement: StatementOf<'if'>, into: Statement[]): void {
    const before = new Set(this.uniformity.varying);
    const whenTrue = this.nested(() => this.list(statement.whenTrue));
    const afterTrue = this.uniformity.varying;
    this.uniformity.varying = before;
    const whenFalse = this.nested(() => this.list(statement.whenFalse));
    this.uniformity.include(afterTrue);
    into.push({ ...statement, whenTrue, whenFalse });
  }

  /** Everyone goes through both branches, one after the other. */
  private divergentIf({ condition, whenTrue, whenFalse, span }: StatementOf<'if'>, into: Statement[]): void {
    const variable = temporary('taken', 'bool', span);
    this.statement({ kind: 'declare', variable, value: condition, span }, into);
    const branch = (statements: readonly Statement[], test: Expression): void => {
      this.flags.push({ test, depth: this.depth, active: true });
      this.open = undefined;
      this.list(statements, into);
      this.open = undefined;
      this.flags.pop();
    };
    this.nested(() => branch(whenTrue, read(variable)));
    this.nested(() => branch(whenFalse, not(read(variable))));
  }

  private block(block: StatementOf<'block'>, into: Statement[]): void {
    const body = this.nested(() => {
      const inside = this.enter({ kind: 'exit', label: block.label }, 'inside', block.span);
      const statements = this.list(block.body);
      return [...this.leave(inside), ...statements];
    });
    into.push({ ...block, body });
  }

  private loop(loop: StatementOf<'loop'>, into: Statement[], previous?: Statement): void {
    const { label, span } = loop;
    const facts = this.loops.get(label) ?? { varying: new Set(), cleared: new Set() };
    this.loops.set(label, facts);
    this.uniformity.uniformLoops.add(label);
    const endsAnyway = this.constants.passesOf(loop, previous) !== undefined;
    const isSafe = endsAnyway || this.mask.length === 0 || this.voted === this.state;
    const outerVote = this.voted;

    const statements = this.nested(() => {
      const looping = this.enter({ kind: 'exit', label }, 'looping', span);
      const settled = this.settle(loop, facts, endsAnyway);
      return [...this.leave(looping), settled];
    });
    this.voted = outerVote;

    // With nobody running, a uniform loop might never end: `if (n == 0) return;` may be what protects it.
    if (isSafe || facts.cleared.size > 0) into.push(...statements);
    else into.push(when(this.vote(span, into), statements, span));
  }

  /** Goes over the loop until what varies at its head, and which flags it clears, stop growing. */
  private settle(loop: StatementOf<'loop'>, facts: LoopFacts, endsAnyway: boolean): Statement {
    for (let round = 1; ; round++) {
      if (round === MOST_ROUNDS) this.uniformity.include(definitionsIn([loop]).keys());
      this.pool(facts.varying);
      for (const flag of facts.cleared) flag.active = true;
      const [known, clearings] = [facts.varying.size + facts.cleared.size, this.clearings.length];

      const result = this.nested(() => this.pass(loop, facts.cleared.size > 0, endsAnyway));

      for (const flag of this.clearings.slice(clearings)) if (flag.depth <= this.depth) facts.cleared.add(flag);
      this.pool(facts.varying);
      if (facts.varying.size + facts.cleared.size === known) return result;
    }
  }

  /** Joins what varies now with what did before. A loop's own variables begin anew on each pass, and are left out. */
  private pool(varying: Set<Variable>): void {
    for (const each of this.uniformity.varying)
      if ((this.depthOf.get(each) ?? Infinity) < this.depth) varying.add(each);
    this.uniformity.include(varying);
  }

  private pass(loop: StatementOf<'loop'>, losesItems: boolean, endsAnyway: boolean): Statement {
    const { label, span } = loop;
    const head: Statement[] = [];
    const condition = loop.condition && this.isUniform(loop.condition) ? loop.condition : undefined;
    if (loop.condition && !condition) this.statement(exitUnless(loop.condition, loop), head);
    const counted = endsAnyway && condition !== undefined;
    if (losesItems && !counted) {
      head.push(exitUnless(this.vote(span, head), loop));
      this.arrive({ kind: 'exit', label, span });
    }
    this.voted = counted ? undefined : this.state;

    const inPass = this.enter({ kind: 'continue', label }, 'in_pass', span);
    const statements = this.list(loop.body);
    const body = [...head, ...this.leave(inPass), ...statements];
    return { ...loop, condition, body, continuing: this.list(loop.continuing) };
  }

  private vote(span: Span, into: Statement[]): Expression {
    const result = temporary('anyone_left', 'bool', span);
    const value = this.running;
    into.push({ kind: 'collective', scope: 'group', operation: 'reduce', combiner: 'max', value, result, span });
    return read(result);
  }
}
