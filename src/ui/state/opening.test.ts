import { expect, test } from 'vitest';
import { withoutGuess } from '../../experiment/experiment';
import { prepare } from '../../experiment/prepare';
import { OPENING_EXAMPLE } from './opening';

test('the launch of the first picture is the one that is inferred', () => {
  expect(prepare(withoutGuess(OPENING_EXAMPLE)).prepared?.workload.host).toEqual(OPENING_EXAMPLE.guess);
});
