import type { Span } from '../../../base/diagnostic';
import type { CVariable, FunctionDefinition } from '../tree';
import type { AddressSpace, Type } from '../types';

/** A type with the qualifiers that a declaration puts on it. */
export interface Qualified {
  readonly type: Type;
  readonly space?: AddressSpace;
  readonly readOnly: boolean;
  readonly isVolatile?: boolean;
  readonly isReference?: boolean;
  /** An error was reported in it, so `type` is only a stand-in. */
  readonly broken?: boolean;
  /** The specifiers that name it. */
  readonly span?: Span;
}

export type NameBinding = { readonly span: Span } & (
  | { readonly kind: 'variable'; readonly variable: CVariable }
  | { readonly kind: 'functions'; readonly overloads: FunctionDefinition[]; readonly overloadable: boolean }
  | { readonly kind: 'type'; readonly qualified: Qualified }
  | { readonly kind: 'enumerator'; readonly value: number }
  /** Only the grammar's extension knows what it is. */
  | { readonly kind: 'extended' }
  /** Its declaration had an error, so its uses say nothing more. */
  | { readonly kind: 'broken' }
);

export class NameScope {
  readonly names = new Map<string, NameBinding>();
  /** Of structs, unions and enums. */
  readonly tags = new Map<string, Qualified>();

  /** Scopes whose names count as its own, unless it has the name itself. */
  readonly used: NameScope[] = [];

  constructor(readonly outer?: NameScope) {}

  find(name: string): NameBinding | undefined {
    return this.findWithin(name) ?? this.outer?.find(name);
  }

  findWithin(name: string): NameBinding | undefined {
    return this.names.get(name) ?? this.used.find((scope) => scope.names.has(name))?.names.get(name);
  }

  findTag(name: string): Qualified | undefined {
    return this.tags.get(name) ?? this.outer?.findTag(name);
  }

  /** Innermost first. */
  visible(...kinds: NameBinding['kind'][]): string[] {
    const own = [...this.names].filter(([, meaning]) => kinds.includes(meaning.kind)).map(([name]) => name);
    return own.concat(this.outer?.visible(...kinds) ?? []);
  }
}
