/** Runs before each test file, so that a test can compile any language without awaiting its download. */
import { LANGUAGE_IDS } from '../languages/language';
import { loadLanguage } from '../languages/load';

await Promise.all(LANGUAGE_IDS.map((language) => loadLanguage({ source: '', language })));
