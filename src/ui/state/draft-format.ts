import * as v from 'valibot';
import { type Experiment, FORMAT_VERSIONS, type FormatVersion } from '../../experiment/experiment';
import type { LessonName } from '../../experiment/link';
import { experimentSchema } from '../../experiment/schema';
import { LANGUAGE_IDS } from '../../languages/language';
import { readStored } from './storage';

/** An edit as it is stored. docs/formats.md specifies it. */
export interface Draft {
  readonly version: FormatVersion;
  /** An ISO 8601 time. */
  readonly savedAt: string;
  readonly lesson?: LessonName;
  readonly experiment: Experiment;
}

const draftSchema = v.pipe(
  v.string(),
  v.parseJson(),
  v.object({
    version: v.picklist(FORMAT_VERSIONS),
    savedAt: v.pipe(v.string(), v.isoTimestamp()),
    lesson: v.optional(
      v.object({
        name: v.string(),
        variant: v.optional(v.string()),
        language: v.optional(v.picklist(LANGUAGE_IDS)),
        course: v.optional(v.string()),
      }),
    ),
    experiment: experimentSchema,
  }),
);

/** Undefined for a damaged draft, or one from a newer version. */
function parseDraft(text: string | undefined): Draft | undefined {
  const parsed = v.safeParse(draftSchema, text);
  return parsed.success ? parsed.output : undefined;
}

/** Newest first. */
export function readDrafts(keys: readonly string[]): (Draft & { readonly key: string })[] {
  return keys
    .flatMap((key) => {
      const draft = parseDraft(readStored(key));
      return draft ? [{ ...draft, key }] : [];
    })
    .sort((a, b) => b.savedAt.localeCompare(a.savedAt));
}
