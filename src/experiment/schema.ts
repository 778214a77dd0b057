import * as v from 'valibot';
import { LANGUAGE_IDS } from '../languages/language';
import {
  definesSchema,
  hostNumberSchema,
  hostSchema,
  sizesSchema,
  toleranceSchema,
  wholeNumber,
} from '../launch/schema';
import { LOCKSTEP_WIDTHS } from '../simulator/lockstep';
import type { Experiment } from './experiment';
import type { LinkedExperiment } from './link-guess';

const experimentObject = v.object({
  source: v.string(),
  language: v.optional(v.picklist(LANGUAGE_IDS)),
  headers: v.optional(v.record(v.string(), v.string())),
  title: v.optional(v.string()),
  host: v.optional(hostSchema),
  guess: v.optional(hostSchema),
  kernel: v.optional(v.string()),
  defines: v.optional(definesSchema),
  length: v.optional(wholeNumber(1)),
  groupSize: v.optional(sizesSchema),
  input: v.optional(
    v.variant('kind', [
      v.object({ kind: v.picklist(['ones', 'ramp', 'digits']) }),
      v.object({ kind: v.literal('random'), seed: v.pipe(v.number(), v.finite()) }),
      v.object({ kind: v.literal('values'), values: v.pipe(v.array(hostNumberSchema), v.minLength(1)) }),
    ]),
  ),
  lockstep: v.optional(v.object({ width: v.picklist(LOCKSTEP_WIDTHS), reversed: v.boolean() })),
  reference: v.optional(v.string()),
  tolerance: v.optional(toleranceSchema),
});

export const experimentSchema: v.GenericSchema<unknown, Experiment> = experimentObject;

export const linkedExperimentSchema: v.GenericSchema<unknown, LinkedExperiment> = v.object({
  ...experimentObject.entries,
  filled: v.optional(v.array(v.string())),
});
