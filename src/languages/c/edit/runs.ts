import type { CStatement } from '../tree';
import { bodyOf, type SourceCode } from './code';
import type { Lines, Typist } from './typist';

/** A statement's text with all that belongs to it, so that moving it loses nothing. */
export interface Passage {
  readonly statement: CStatement;
  /** The comments, directives and blank lines above it. */
  readonly comments: Lines;
  readonly lines: Lines;
}

export function runsOf(code: SourceCode, typist: Typist, block: CStatement): Passage[] {
  const isBlock = block.kind === 'block';
  let done = block.span.start + Number(isBlock);
  return bodyOf(block).map((statement, index, all) => {
    const { start } = statement.span;
    const gap = code.source
      .slice(done, start)
      .split(/\r\n?|\n/)
      .map((line) => line.trim());
    const comments = gap.filter((line, i) => line !== '' || (i > 0 && i < gap.length - 1));
    const isLast = isBlock && index === all.length - 1;
    done = isLast ? code.source.slice(0, block.span.end - 1).trimEnd().length : typist.endWithComment(statement.span);
    return { statement, comments, lines: typist.linesOf({ start, end: done }) };
  });
}
