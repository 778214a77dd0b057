import type { RandomProgram } from './program';
import type { Statement } from './statements';

type Fails = (statements: readonly Statement[]) => Promise<boolean>;

async function shrinkList(statements: readonly Statement[], fails: Fails): Promise<readonly Statement[]> {
  let kept = statements;
  // From the end, so that a variable's uses go before its declaration is tried.
  for (let at = kept.length - 1; at >= 0; at--) {
    const [statement, around] = [kept[at], kept];
    if (await fails(around.toSpliced(at, 1))) kept = around.toSpliced(at, 1);
    else if (typeof statement !== 'string') {
      const withBody = (body: readonly Statement[]): Statement[] => around.with(at, { ...statement, body });
      kept = withBody(await shrinkList(statement.body, (body) => fails(withBody(body))));
    }
  }
  return kept;
}

/** Drops each statement that the program still fails without. */
export async function shrink(
  program: RandomProgram,
  fails: (smaller: RandomProgram) => Promise<boolean>,
): Promise<RandomProgram> {
  return {
    ...program,
    functions: await shrinkList(program.functions, (functions) => fails({ ...program, functions })),
  };
}
