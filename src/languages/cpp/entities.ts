/** What a name can mean in C++ and not in C. Functions and templates are kept as tokens until something needs them. */
import type { Diagnostic, Span } from '../../base/diagnostic';
import type { Token } from '../c/lexer';
import type { NameBinding, NameScope } from '../c/parse/scope';
import type { CExpressionOf, CVariable, FunctionDefinition } from '../c/tree';
import type { RecordType } from '../c/types';
import type { Tokens } from './tokens';

export type Entity =
  | { readonly form: 'namespace'; readonly scope: NameScope }
  /** An enumerator, or a template's argument. */
  | { readonly form: 'value'; readonly value: CExpressionOf<'constant'> }
  | { readonly form: 'functions'; readonly declarations: FunctionDeclaration[] }
  | { readonly form: 'template'; readonly template: Template }
  /** Each element is also bound under a name of its own. A pack of a function's parameters has only those. */
  | { readonly form: 'pack'; readonly length: number }
  | { readonly form: 'field'; readonly owner: ClassInfo }
  /** Its declaration could not be read, which matters only if something uses it. */
  | { readonly form: 'failed'; readonly errors: readonly Diagnostic[] };

export function bindingOf(entity: Entity, span: Span): NameBinding {
  return { kind: 'extended', span, ...entity };
}

export function entityOf<Form extends Entity['form']>(
  binding: NameBinding | undefined,
  form: Form,
): (Entity & { readonly form: Form }) | undefined {
  const entity = binding?.kind === 'extended' ? (binding as unknown as Entity) : undefined;
  return entity?.form === form ? (entity as Entity & { readonly form: Form }) : undefined;
}

export interface TemplateParameter {
  readonly kind: 'type' | 'value' | 'template';
  readonly name: string;
  readonly isPack: boolean;
  /** A value's type. */
  readonly type: Tokens;
  readonly fallback?: Tokens;
}

/** A type, a value or a template: what the parameter's name will mean. */
export type TemplateArgument = NameBinding;

export interface TemplateBody {
  readonly parameters: readonly TemplateParameter[];
  /** The declaration, less its `template <…>`. */
  readonly tokens: Tokens;
  /** For a specialisation, the arguments that it is for. */
  readonly pattern?: Tokens;
}

/** Of a class, an alias or a variable. */
export interface Template {
  readonly kind: 'class' | 'alias' | 'variable';
  readonly name: Token;
  readonly scope: NameScope;
  primary: TemplateBody;
  readonly specialisations: TemplateBody[];
  /** Methods that are defined outside the class, with the names that they give its parameters. */
  readonly methods: { readonly parameters: readonly TemplateParameter[]; readonly declaration: FunctionDeclaration }[];
  readonly instances: Map<string, NameBinding>;
}

export interface ClassInfo {
  readonly type: RecordType;
  /** As its constructors spell it. */
  readonly name: string;
  readonly scope: NameScope;
  readonly bases: ClassInfo[];
  /** The initialisers that members are declared with. */
  readonly defaults: Map<string, Tokens>;
  readonly instanceOf?: { readonly template: Template; readonly args: readonly TemplateArgument[] };
}

/** The names under which a class's special functions are bound. */
export const CONSTRUCTOR = '(constructor)';
export const DESTRUCTOR = '(destructor)';
export const CONVERSION = '(conversion)';

export interface FunctionDeclaration {
  readonly name: Token;
  /** The name that it is bound under. */
  readonly key: string;
  /** Its specifiers and its result. */
  readonly head: Tokens;
  readonly parameters: readonly Tokens[];
  /** From after its `)` to its body: `const`, a result after `->`, a constructor's initialisers, or `= default`. */
  readonly tail: Tokens;
  /** With its braces. */
  readonly body?: Tokens;
  readonly extent: Span;
  readonly scope: NameScope;
  /** Empty for an explicit specialisation. */
  readonly templateParameters?: readonly TemplateParameter[];
  /** What follows its name in angle brackets. */
  readonly pattern?: Tokens;
  /** The class of whose object it is a method. */
  readonly owner?: ClassInfo;
  readonly isOutsideItsClass?: boolean;
  readonly origin: 'source' | 'library' | 'lambda';
}

/** A function with its template's arguments filled in. Its body is read when it is first called. */
export interface FunctionInstance {
  readonly declaration: FunctionDeclaration;
  readonly args: readonly TemplateArgument[];
  readonly scope: NameScope;
  readonly definition: FunctionDefinition;
  /** The object of a method, which is its definition's first parameter. */
  readonly self?: CVariable;
  /** As written, with packs spread. */
  readonly parameters: readonly {
    readonly variable: CVariable;
    readonly fallback?: Tokens;
    readonly isForwarded: boolean;
  }[];
  /** A result that may be assigned to is passed back as a pointer. */
  readonly returnsReference: boolean;
  /** Set if that result is always this parameter, and so nothing is passed back. */
  returnsParameter?: CVariable;
  /** Set once its body is being read. */
  diagnostics?: readonly Diagnostic[];
}
