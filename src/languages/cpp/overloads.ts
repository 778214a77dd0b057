/** Chooses among the functions of one name. Where C++ would find a call ambiguous, the first that fits best is taken. */
import type { Diagnostic, Span } from '../../base/diagnostic';
import { homeOf } from '../c/check/objects';
import { CompileError } from '../c/log';
import type { CExpression } from '../c/tree';
import { RANK, rankOf } from './conversions';
import { Deduction } from './deduce';
import type { FunctionDeclaration, FunctionInstance, TemplateArgument } from './entities';
import type { CppReader, Isolated } from './reader';
import { signatureOf } from './signatures';
import { bindArguments, byParameter, typeArgument } from './template-arguments';
import { splitAtEquals } from './tokens';

export interface OverloadSite {
  /** For a method. */
  readonly object?: CExpression;
  readonly args: readonly CExpression[];
  readonly explicit?: readonly TemplateArgument[];
  readonly span: Span;
}

export interface OverloadCandidate {
  readonly instance: FunctionInstance;
  readonly cost: number;
  /** Breaks a tie: a plain function has most, and then the more special template. */
  readonly demands: number;
}

export function isCallable({ templateParameters, isOutsideItsClass }: FunctionDeclaration): boolean {
  return templateParameters?.length !== 0 && !isOutsideItsClass;
}

/** The function with its template's arguments deduced, whether or not the call's then fit. */
export function candidateFor(
  reader: CppReader,
  declaration: FunctionDeclaration,
  site: OverloadSite,
): Isolated<OverloadCandidate> {
  const { templateParameters: parameters = [], scope } = declaration;
  const { args, explicit = [], span } = site;
  return reader.isolated(() => {
    const deduction = new Deduction(reader, parameters, byParameter(parameters, explicit, span), scope, span);
    const patterns = declaration.parameters.map((tokens) => splitAtEquals(tokens).declared);
    const types = args.map((value) =>
      typeArgument(
        { ...homeOf(value), readOnly: Boolean(homeOf(value)?.readOnly), type: value.type, isReference: false },
        value.span,
      ),
    );
    if (parameters.length > 0 && !deduction.matchAll(patterns, types, true))
      throw new CompileError("No one choice of the template's arguments fits these.", span);
    const { result: instance, diagnostics } = signatureOf(
      reader,
      declaration,
      bindArguments(reader, parameters, deduction.found, scope, span),
    );
    reader.report(diagnostics, span);
    if (!instance) throw new CompileError('This function cannot be read.', span);
    return {
      instance,
      cost: costOf(reader, instance, site),
      demands: parameters.length > 0 ? deduction.demands : Number.MAX_VALUE,
    };
  });
}

function costOf(reader: CppReader, { parameters, self }: FunctionInstance, { args, object }: OverloadSite): number {
  if (args.length > parameters.length || parameters.slice(args.length).some(({ fallback }) => !fallback))
    return RANK.none;
  return args.reduce(
    (sum, value, at) => sum + rankOf(reader, value, parameters[at].variable, parameters[at].isForwarded),
    self && object
      ? Math.min(rankOf(reader, object, self, true), object.type === self.type ? RANK.none : RANK.qualified)
      : 0,
  );
}

/** Those that fit, best first. */
export function candidatesFor(
  reader: CppReader,
  declarations: readonly FunctionDeclaration[],
  site: OverloadSite,
): OverloadCandidate[] {
  return declarations
    .filter((each) => isCallable(each) && (!site.explicit || each.templateParameters))
    .flatMap((declaration) => candidateFor(reader, declaration, site).result ?? [])
    .filter(({ cost }) => cost < RANK.none)
    .sort((a, b) => a.cost - b.cost || b.demands - a.demands);
}

/** Why the only function of a name does not fit, where that lies in its own heading. */
export function faultsInHeading(
  reader: CppReader,
  declaration: FunctionDeclaration,
  site: OverloadSite,
): readonly Diagnostic[] {
  return candidateFor(reader, declaration, site).diagnostics.filter(({ span }) => span.start !== site.span.start);
}
