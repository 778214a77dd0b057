import * as v from 'valibot';
import { UserError } from '../base/diagnostic';
import { enforceLimit, LIMITS } from '../base/limits';
import { LANGUAGE_IDS, type LanguageId } from '../languages/language';
import { fieldOf } from '../launch/schema';
import { type Experiment, FORMAT_VERSIONS, formatVersionOf, type View, withoutGuess } from './experiment';
import { restored, shortened } from './link-guess';
import { linkedExperimentSchema } from './schema';

/** Which lessons are meant: without a word, the built-in ones, each in its own language. */
export interface CourseName {
  readonly language?: LanguageId;
  /** A course file, packed as a link's data is, or the path of one beside the page. */
  readonly course?: string;
}

export interface LessonName extends CourseName {
  readonly name: string;
  readonly variant?: string;
}

/** An experiment, which may have begun as a lesson, or a lesson as it stands. */
export type LinkSubject =
  | { readonly experiment: Experiment; readonly lesson?: LessonName }
  | { readonly experiment?: undefined; readonly lesson: LessonName };

/** What an address restores. docs/formats.md specifies its text. */
export type Link = LinkSubject & { readonly view?: Partial<View>; readonly compare?: LinkSubject };

/** The name that a link to a whole course gives. */
export const FIRST_LESSON = '*';

const VIEW_NUMBERS = ['launch', 'group', 'step'] as const;
const CUT_OFF = 'This link is cut off or damaged. Ask for it again, and copy all of it.';

const dataSchema = v.object({
  experiment: v.optional(linkedExperimentSchema),
  compare: v.optional(linkedExperimentSchema),
});
type Data = v.InferOutput<typeof dataSchema>;

/** Gives the fragment, with its `#`. The data goes last, so that a link which loses its end is known to be cut off. */
export async function writeLink({ experiment, lesson, view = {}, compare }: Link): Promise<string> {
  const data = eachOf({ experiment, compare: compare?.experiment }, shortened);
  const packed = data.experiment || data.compare ? await pack(data) : undefined;
  const parameters = Object.entries({
    v: packed && formatVersionOf(data.experiment, data.compare),
    lesson: lesson?.name,
    variant: lesson?.variant,
    language: lesson?.language,
    compare: compare?.lesson?.name,
    'compare-variant': compare?.lesson?.variant,
    'compare-language':
      compare?.lesson && compare.lesson.language !== lesson?.language ? (compare.lesson.language ?? '') : undefined,
    launch: view.launch || undefined,
    group: view.group || undefined,
    by: view.by === 'statement' ? view.by : undefined,
    step: view.step,
    course: lesson?.course ?? compare?.lesson?.course,
    data: packed,
  }).flatMap(([key, value]) => (value === undefined ? [] : [[key, String(value)]]));
  return `#${new URLSearchParams(parameters)}`;
}

/** Undefined if the fragment holds no link. Throws a `UserError` for one that cannot be opened. */
export async function readLink(fragment: string): Promise<Link | undefined> {
  const parameters = new URLSearchParams(fragment.replace(/^#/, ''));
  if (Number(parameters.get('v')) > Math.max(...FORMAT_VERSIONS))
    throw new UserError('This link was made by a newer version of Stridewise. Reload the page to update it.');
  const data = parameters.has('v') || parameters.has('data') ? await unpack(parameters.get('data') ?? '') : {};
  const course = parameters.get('course');
  const within = (key: string): CourseName => {
    const language = LANGUAGE_IDS.find((id) => id === (parameters.get(key) ?? parameters.get('language')));
    return { ...(language && { language }), ...(course && { course }) };
  };
  const name = parameters.get('lesson') || (course && !data.experiment ? FIRST_LESSON : null);
  const subject = subjectOf(data.experiment, name, parameters.get('variant'), within('language'));
  const compare = subjectOf(
    data.compare,
    parameters.get('compare'),
    parameters.get('compare-variant'),
    within('compare-language'),
  );
  return subject && { ...subject, view: viewOf(parameters), ...(compare && { compare }) };
}

function eachOf({ experiment, compare }: Data, change: (experiment: Experiment) => Experiment): Data {
  return { experiment: experiment && change(experiment), compare: compare && change(compare) };
}

function subjectOf(
  experiment: Experiment | undefined,
  name: string | null,
  variant: string | null,
  within: CourseName,
): LinkSubject | undefined {
  if (!name) return experiment && { experiment };
  const lesson = { name, ...(variant && { variant }), ...within };
  return experiment ? { experiment, lesson } : { lesson };
}

/** A view that makes no sense is not worth refusing the kernel for. */
function viewOf(parameters: URLSearchParams): Partial<View> {
  const numbers = VIEW_NUMBERS.filter((key) => /^\d{1,9}$/.test(parameters.get(key) ?? ''));
  return {
    ...Object.fromEntries(numbers.map((key) => [key, Number(parameters.get(key))])),
    ...(parameters.get('by') === 'statement' && { by: 'statement' }),
  };
}

async function pack(data: Data): Promise<string> {
  const isTooLarge = new Blob([JSON.stringify(data)]).size > LIMITS.linkSize.most;
  return packJson(isTooLarge ? eachOf(data, withoutGuess) : data);
}

export async function packJson(value: unknown): Promise<string> {
  const json = new Blob([JSON.stringify(value)]);
  enforceLimit('linkSize', json.size);
  const compressed = await new Response(json.stream().pipeThrough(new CompressionStream('deflate'))).arrayBuffer();
  const base64 = btoa(Array.from(new Uint8Array(compressed), (byte) => String.fromCharCode(byte)).join(''));
  return base64.replaceAll('+', '-').replaceAll('/', '_').replaceAll('=', '');
}

export function unpackJson(packed: string): Promise<unknown> {
  return inflate(packed).catch((error: unknown) => {
    throw error instanceof UserError ? error : new UserError(CUT_OFF);
  });
}

async function unpack(packed: string): Promise<Data> {
  const json = await unpackJson(packed);
  const result = v.safeParse(dataSchema, json, { abortEarly: true });
  if (result.success) return eachOf(result.output, restored);
  throw new UserError(`This link is damaged: its \`${fieldOf(result.issues[0]) || 'data'}\` is not valid.`);
}

/** Counts as it goes, so that a bomb is stopped before it has taken the memory. */
async function inflate(packed: string): Promise<unknown> {
  const bytes = Uint8Array.from(atob(packed.replaceAll('-', '+').replaceAll('_', '/')), (byte) => byte.charCodeAt(0));
  const reader = inPieces(bytes).pipeThrough(new DecompressionStream('deflate')).getReader();
  const chunks: BlobPart[] = [];
  let size = 0;
  for (let next = await reader.read(); !next.done; next = await reader.read()) {
    size += next.value.length;
    enforceLimit('linkSize', size);
    chunks.push(next.value);
  }
  return JSON.parse(await new Blob(chunks).text());
}

/** A browser inflates each piece whole, to as much as a thousand times its size. */
function inPieces(bytes: Uint8Array<ArrayBuffer>): ReadableStream<BufferSource> {
  const PIECE = 4096;
  let sent = 0;
  return new ReadableStream({
    pull(controller): void {
      if (sent < bytes.length) controller.enqueue(bytes.subarray(sent, sent + PIECE));
      else controller.close();
      sent += PIECE;
    },
  });
}
