import { expect, test } from 'vitest';
import manual from '../../docs/limits.md?raw';
import { DEFAULT_TERMS } from '../languages/default-terms';
import { describeLimit, LIMITS } from './limits';

test.each(Object.keys(LIMITS))('the manual states the limit on %s', (name) => {
  expect(manual).toContain(describeLimit(name, DEFAULT_TERMS));
});
