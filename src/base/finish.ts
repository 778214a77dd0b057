/** Runs work that pauses between its steps straight through. */
export function finish<Result>(steps: Generator<unknown, Result>): Result {
  let next = steps.next();
  while (!next.done) next = steps.next();
  return next.value;
}
