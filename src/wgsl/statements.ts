import type { Statement, StatementOf } from '../ir/ir';
import { type Writers, writeEffect } from './effects';
import type { ShaderLine } from './module';
import { identifier } from './namer';
import { isJump, jumpsTo, not } from './nodes';
import { GpuRefusal } from './refusal';

/** WGSL allows 127 levels of statements, and Chromium counts an `if` and its braces as one each. */
const DEEPEST = 60;

/** The lines that open each pass of a loop. */
type PassOpener = (loop: StatementOf<'loop'>) => readonly string[];

/** Writes the entry point's body. Its jumps must be short, and its barriers provably uniform. */
export function writeBody(body: readonly Statement[], writers: Writers, openPass: PassOpener): ShaderLine[] {
  const writer = new BodyWriter(writers, openPass);
  writer.scope(() => writer.list(body));
  return writer.lines;
}

class BodyWriter {
  readonly lines: ShaderLine[] = [];
  private indent = 0;
  /** The last statement was a jump, perhaps from a branch that a constant decided. */
  private jumped = false;

  constructor(
    private readonly writers: Writers,
    private readonly openPass: PassOpener,
  ) {}

  scope(write: () => void, indent = 1): void {
    this.indent += indent;
    this.writers.scopes.within(write);
    this.indent -= indent;
    this.jumped = false;
  }

  list(statements: readonly Statement[]): void {
    const { scopes } = this.writers;
    for (let i = 0; i < statements.length && !this.jumped; i++) {
      const [statement, next] = [statements[i], statements[i + 1]];
      if (scopes.depth > DEEPEST) {
        throw new GpuRefusal(`Line ${statement.span.line} is nested more deeply than WebGPU's shaders allow.`);
      }
      if (
        statement.kind === 'declare' &&
        next?.kind === 'loop' &&
        stepOf(next) &&
        scopes.belongsTo(statement.variable, next)
      ) {
        this.scope(() => this.loop(next, writeEffect(statement, this.writers)[0]), 0);
        i++;
      } else this.statement(statement);
    }
  }

  private statement(statement: Statement): void {
    if (statement.kind === 'if') this.branch(statement);
    else if (statement.kind === 'loop') this.loop(statement);
    else if (statement.kind === 'block') this.block(statement);
    else {
      this.emit(statement, ...writeEffect(statement, this.writers));
      this.jumped = isJump(statement);
    }
  }

  private emit(statement: Statement | undefined, ...texts: readonly string[]): void {
    for (const text of texts) this.lines.push({ text: '  '.repeat(this.indent) + text, source: statement?.span.line });
  }

  private branch(statement: StatementOf<'if'>): void {
    const { condition, whenTrue, whenFalse } = statement;
    const test = this.writers.expressions.write(condition);
    if (test.constant !== undefined) this.list(test.constant ? whenTrue : whenFalse);
    else if (whenTrue.length > 0) this.chain(statement, 'if');
    else if (whenFalse.length > 0)
      this.chain({ ...statement, condition: not(condition), whenTrue: whenFalse, whenFalse: [] }, 'if');
  }

  private chain(statement: StatementOf<'if'>, opening: string): void {
    const { condition, whenTrue, whenFalse } = statement;
    this.emit(statement, `${opening} (${this.writers.expressions.write(condition).text}) {`);
    this.scope(() => this.list(whenTrue));
    const [next] = whenFalse;
    if (whenFalse.length === 1 && next.kind === 'if') {
      this.scope(() => this.chain(next, '} else if'), 0);
      return;
    }
    if (next) {
      this.emit(undefined, '} else {');
      this.scope(() => this.list(whenFalse));
    }
    this.emit(undefined, '}');
  }

  private block(block: StatementOf<'block'>): void {
    const { callee, body, label } = block;
    const isLeft = jumpsTo(body, 'exit', label);
    if (!isLeft && !callee) {
      this.list(body);
      return;
    }
    // A `switch` is what `break` can leave while `continue` passes through.
    this.emit(block, (isLeft ? 'switch (0) { default {' : '{') + (callee ? ` // ${identifier(callee)}()` : ''));
    this.scope(() => this.list(body));
    this.emit(undefined, isLeft ? '} }' : '}');
  }

  private loop(loop: StatementOf<'loop'>, start = ';'): void {
    const { condition, body, continuing, label } = loop;
    const test = condition ? this.writers.expressions.write(condition).text : 'true';
    const step = stepOf(loop);
    const needsContinuing = !step && continuing.length > 0 && jumpsTo(body, 'continue', label);
    if (step) this.emit(loop, `for (${start} ${test}; ${writeEffect(step, this.writers)[0].slice(0, -1)}) {`);
    else this.emit(loop, needsContinuing ? 'loop {' : `while (${test}) {`);
    this.scope(() => {
      // WGSL rejects a `loop` that it can see no way out of.
      if (needsContinuing)
        this.emit(loop, `if (${condition ? this.writers.expressions.write(not(condition)).text : false}) { break; }`);
      this.emit(loop, ...this.openPass(loop));
      this.list(body);
      if (needsContinuing) this.continuing(continuing);
      else if (!step) this.list(continuing);
    });
    this.emit(undefined, '}');
  }

  private continuing(statements: readonly Statement[]): void {
    this.jumped = false;
    this.emit(undefined, 'continuing {');
    this.scope(() => this.list(statements));
    this.emit(undefined, '}');
  }
}

/** The last clause of a `for`, if the loop can be written as one. */
function stepOf({ continuing }: StatementOf<'loop'>): StatementOf<'assign'> | undefined {
  const [step] = continuing;
  return continuing.length === 1 && step.kind === 'assign' ? step : undefined;
}
