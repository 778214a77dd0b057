import * as v from 'valibot';
import { LANGUAGE_IDS } from '../languages/language';
import {
  definesSchema,
  hostNumberSchema,
  hostSchema,
  named,
  shapeSchema,
  sizesSchema,
  toleranceSchema,
  wholeNumber,
} from '../launch/schema';
import { LOCKSTEP_WIDTHS } from '../simulator/lockstep';
import type { Experiment } from './experiment';
import type { LinkedExperiment } from './link-guess';

const finite = v.pipe(v.number(), v.finite());
const numberArray = { values: v.pipe(v.array(hostNumberSchema), v.minLength(1)), shape: v.optional(shapeSchema) };

export const inputSchema = v.variant('kind', [
  v.object({ kind: v.picklist(['ones', 'ramp', 'digits']) }),
  v.object({ kind: v.literal('random'), seed: finite }),
  v.object({ kind: v.literal('values'), ...numberArray, isFound: v.optional(v.boolean()) }),
]);

const kernelSettings = v.object({
  host: v.optional(hostSchema),
  length: v.optional(wholeNumber(1)),
  groupSize: v.optional(sizesSchema),
  input: v.optional(inputSchema),
  given: v.optional(
    v.object({
      groups: v.optional(sizesSchema),
      scalars: v.optional(named(finite)),
      bytes: v.optional(named(wholeNumber(0))),
      contents: v.optional(named(v.object(numberArray))),
    }),
  ),
  setAside: v.optional(v.object(numberArray)),
  reference: v.optional(v.string()),
  tolerance: v.optional(toleranceSchema),
});

export const experimentObject = v.object({
  source: v.string(),
  language: v.optional(v.picklist(LANGUAGE_IDS)),
  headers: v.optional(v.record(v.string(), v.string())),
  title: v.optional(v.string()),
  guess: v.optional(hostSchema),
  kernel: v.optional(v.string()),
  defines: v.optional(definesSchema),
  lockstep: v.optional(v.object({ width: v.picklist(LOCKSTEP_WIDTHS), reversed: v.boolean() })),
  ...kernelSettings.entries,
  parked: v.optional(named(kernelSettings)),
});

export const experimentSchema: v.GenericSchema<unknown, Experiment> = experimentObject;

export const linkedExperimentSchema: v.GenericSchema<unknown, LinkedExperiment> = v.object({
  ...experimentObject.entries,
  filled: v.optional(v.array(v.string())),
});
