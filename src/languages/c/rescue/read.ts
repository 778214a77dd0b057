import type { Defines } from '../../../base/defines';
import type { SourceReading } from '../../rescuer';
import { analyseSource } from '../front-end';
import { guessesFor } from './guesses';
import { kernelProposals } from './kernel-around';
import type { RescueWords } from './words';

/** `Rescuer.read` for any dialect of C. */
export function readInC(words: RescueWords, source: string, defines: Defines): SourceReading {
  const { unit, tokens, diagnostics } = analyseSource(words.dialect, source, defines);
  return {
    diagnostics,
    tokenCount: tokens.length,
    isSound: unit !== undefined,
    guessesFor: (name, isType, chosen) => guessesFor(name, isType, { ...words, ...chosen, tokens, defines }),
    withKernel: () => (unit ? kernelProposals(words, source, unit) : []),
  };
}
