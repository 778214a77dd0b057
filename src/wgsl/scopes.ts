import type { Statement, Variable } from '../ir/ir';
import { primary, type WgslCode, wgslType } from './arithmetic';
import type { Namer } from './namer';
import { definitionsIn, readsIn } from './nodes';

/** The variables that the entry point can see at the line being written. A name is free again when its scope ends. */
export class Scopes {
  private readonly variables = new Map<Variable, WgslCode>();
  private readonly open: { name: string; variable?: Variable }[][] = [];
  private readonly definitions: ReadonlyMap<Variable, readonly Statement[]>;
  private readonly reads: ReadonlyMap<Variable, number>;

  constructor(
    private readonly namer: Namer,
    body: readonly Statement[],
  ) {
    this.definitions = definitionsIn(body);
    this.reads = readsIn(body);
  }

  get depth(): number {
    return this.open.length;
  }

  within(write: () => void): void {
    this.open.push([]);
    write();
    for (const { name, variable } of this.open.pop() ?? []) {
      this.namer.release(name);
      if (variable) this.variables.delete(variable);
    }
  }

  codeOf(variable: Variable): WgslCode {
    return this.variables.get(variable) as WgslCode;
  }

  /** Lets the code stand for a variable that never changes. */
  alias(variable: Variable, code: WgslCode): void {
    this.variables.set(variable, code);
  }

  name(wish: string, variable?: Variable): string {
    const name = variable?.role === 'declared' ? this.namer.forUser(wish) : this.namer.forWriter(wish);
    this.open.at(-1)?.push({ name, variable });
    return name;
  }

  /** The statement that declares the variable, or that sets it if it was declared ahead of a guard. */
  define(variable: Variable, value?: WgslCode): string {
    const declared = this.variables.get(variable);
    if (declared && value) return `${declared.text} = ${value.text};`;
    const name = this.name(variable.name, variable);
    const isFixed = this.isFixed(variable);
    // Firefox folds constants through `let`, and would reject what we had not folded first.
    this.variables.set(variable, { ...primary(name), constant: isFixed ? value?.constant : undefined });
    return value ? `${isFixed ? 'let' : 'var'} ${name} = ${value.text};` : `var ${name}: ${wgslType(variable.type)};`;
  }

  isFixed(variable: Variable): boolean {
    return this.definitions.get(variable)?.length === 1;
  }

  isRead(variable: Variable): boolean {
    return this.reads.has(variable);
  }

  /** Whether the statement changes the variable, and nothing else touches it after its declaration. */
  belongsTo(variable: Variable, statement: Statement): boolean {
    const changes = definitionsIn([statement]).get(variable)?.length ?? 0;
    const isSetOnlyHere = changes > 0 && changes + 1 === this.definitions.get(variable)?.length;
    return isSetOnlyHere && readsIn([statement]).get(variable) === this.reads.get(variable);
  }
}
