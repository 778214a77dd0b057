import { UserError } from '../../base/diagnostic';
import { checkedEncoding } from '../../base/encoding';
import type { NumberArray } from '../inputs';
import { parseCsv } from './csv';
import { parseNpy } from './npy';
import { parseNumbers } from './parse';

/** A file that is neither `.npy` nor a table is read as if its text had been pasted. */
export function readNumbersFile(name: string, bytes: ArrayBuffer): NumberArray {
  if (/\.npz$/i.test(name)) throw new UserError('It is an archive of arrays. Save the one array with `np.save`.');
  if (/\.npy$/i.test(name)) return parseNpy(bytes);
  const text = checkedEncoding(new TextDecoder().decode(bytes));
  return /\.[ct]sv$/i.test(name) ? parseCsv(text) : parseNumbers(text);
}
