import type { Dialect } from '../c/dialect';
import { FOREIGN_NAMES } from './foreign-names';
import { OWN_DIALECT } from './own-dialect';

export const OPENCL_C: Dialect = { ...OWN_DIALECT, foreign: FOREIGN_NAMES };
