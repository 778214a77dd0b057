import { describe, expect, test } from 'vitest';
import { told, tree } from '../../testing/small-kernel';

describe('explains', () => {
  test('a stride that rounds down', () => {
    const body = `
      work[me] = in[at];${tree()}`;
    expect(told(body, { size: 12, check: 'sum' })).toMatchInlineSnapshot(`
      "wrong-result [4] The sum is 48, but the inputs add up to 78.
      At stride 1, \`work[2]\` is never read, so inputs 2, 5, 8 and 11 are lost: halving the stride 3 rounds down."
    `);
  });

  test('an odd group', () => {
    const body = `
      work[me] = in[at];${tree()}`;
    expect(told(body, { size: 9, check: 'sum' })).toMatchInlineSnapshot(`
      "wrong-result [4] The sum is 36, but the inputs add up to 45.
      At stride 4, \`work[8]\` is never read, so input 8 is lost: halving the group size 9 rounds down."
    `);
  });

  test('a loop that stops a stride early', () => {
    const body = `
      work[me] = in[at]; SYNC;
      for (int s = size / 2; s > 1; s /= 2) {
        if (me < s) work[me] += work[me + s];
        SYNC;
      }
      if (me == 0) out[0] = work[0];`;
    expect(told(body, { check: 'sum' })).toMatchInlineSnapshot(`
      "wrong-result [3] The sum is 16, but the inputs add up to 36.
      \`work[1]\` is written on line 4 at stride 2, but it is never read after that, so inputs 1, 3, 5 and 7 are lost. \`s > 1\` ends the loop too soon."
    `);
  });

  test('a loop that starts a stride late', () => {
    const body = `
      work[me] = in[at]; SYNC;
      for (int s = size / 4; s > 0; s /= 2) {
        if (me < s) work[me] += work[me + s];
        SYNC;
      }
      if (me == 0) out[0] = work[0];`;
    expect(told(body, { check: 'sum' })).toMatchInlineSnapshot(`
      "wrong-result [4] The sum is 10, but the inputs add up to 36.
      At stride 2, \`work[4]\` is never read, so input 4 is lost. In all, inputs 4 to 7 are lost."
    `);
  });

  test('an assignment for an addition', () => {
    const body = `
      work[me] = in[at];${tree('work[me] = work[me + s]')}`;
    expect(told(body, { check: 'sum' })).toMatchInlineSnapshot(`
      "wrong-result [5] The sum is 8, but the inputs add up to 36.
      \`work[0]\` is overwritten on line 5 at stride 4 before its value is used, so input 0 is lost. In all, inputs 0 to 6 are lost."
    `);
  });

  test('an accumulator that is overwritten', () => {
    const body = `
      int sum = 0;
      for (int i = at; i < n; i += size) sum = in[i];
      work[me] = sum;${tree()}`;
    expect(told(body, { length: 16, check: 'sum' })).toMatchInlineSnapshot(`
      "wrong-result [3] The sum is 100, but the inputs add up to 136.
      \`sum\` is overwritten on line 3 when \`i = 8\` before its value is used, so input 0 is lost. In all, inputs 0 to 7 are lost."
    `);
  });

  test('too few work-items', () => {
    const body = `
      work[me] = in[at];${tree()}`;
    expect(told(body, { length: 20, check: 'sum' })).toMatchInlineSnapshot(`
      "wrong-result [2] The sum is 36, but the inputs add up to 210.
      Inputs 8 to 19 are never read. The launch has 8 work-items for 20 inputs, and line 2 is in no loop."
    `);
  });

  test('the local id for the global one', () => {
    const body = `
      work[me] = in[me];${tree()}`;
    expect(told(body, { groups: 2, check: 'sum' })).toMatchInlineSnapshot(`
      "wrong-result [2] The sum is 72, but the inputs add up to 136.
      Inputs 8 to 15 are never read. Instead, line 2 reads inputs 0 to 7 several times."
    `);
  });

  test('a cell added twice', () => {
    const body = `
      work[me] = in[at]; SYNC;
      if (me == 0) {
        for (int i = 0; i < size; i++) work[0] += work[i];
        out[0] = work[0];
      }`;
    expect(told(body, { check: 'sum' })).toMatchInlineSnapshot(`
      "wrong-result [4] The sum is 37, but the inputs add up to 36.
      Input 0 is counted twice: \`work[0]\` is used twice by work-item 0 on line 4 when \`i = 0\`."
    `);
  });

  test('every work-item adding the total', () => {
    const body = `
      atomic_add(out, work_group_reduce_add(in[at]));`;
    expect(told(body, { outValues: [0], check: 'sum' })).toMatchInlineSnapshot(`
      "wrong-result [2] The sum is 288, but the inputs add up to 36.
      Inputs 0 to 7 are counted 8 times: input 0 is used by work-item 0 on line 2, and again by work-item 1 on line 2."
    `);
  });

  test('a total that does not start at zero', () => {
    const body = `
      atomic_add(out, in[at]);`;
    expect(told(body, { outValues: [77], check: 'sum' })).toMatchInlineSnapshot(`
      "wrong-result [2] The sum is 113, but the inputs add up to 36.
      The result builds on the 77 that the host left in \`out\`, which should start at 0."
    `);
  });

  test('a sum padded with ones', () => {
    const body = `
      work[me] = at < n ? in[at] : 1;${tree()}`;
    expect(told(body, { length: 5, check: 'sum' })).toMatchInlineSnapshot(`
      "wrong-result [2] The sum is 18, but the inputs add up to 15.
      Line 2 puts 1 in \`work[5]\`, and that goes into the sum. Only 0 leaves a sum as it is."
    `);
  });

  test('a product padded with zeros', () => {
    const body = `
      work[me] = at < n ? in[at] : 0;${tree('work[me] *= work[me + s]')}`;
    expect(told(body, { length: 5, check: 'product' })).toMatchInlineSnapshot(`
      "wrong-result [2] The product is 0, but the inputs multiply to 120.
      Line 2 puts 0 in \`work[5]\`, and that goes into the product. Only 1 leaves a product as it is."
    `);
  });

  test('a subtraction for an addition', () => {
    const body = `
      work[me] = in[at];${tree('work[me] -= work[me + s]')}`;
    expect(told(body, { check: 'sum' })).toMatchInlineSnapshot(`
      "wrong-result [5] The sum is 0, but the inputs add up to 36.
      On line 5 at stride 4, 1 + 5 is 6, but \`work[me] -= work[me + s]\` gives -4."
    `);
  });

  test('an integer overflow', () => {
    const body = `
      work[me] = in[at];${tree()}`;
    expect(told(body, { values: [1e9], check: 'sum' })).toMatchInlineSnapshot(`
      "wrong-result [5] The sum is -589934592, but the inputs add up to 8000000000.
      On line 5 at stride 2, 2000000000 + 2000000000 is 4000000000, which does not fit in \`int\`, so \`work[0]\` wraps round to -294967296. Use a wider type."
    `);
  });

  test('a float overflow', () => {
    const body = `
      work[me] = in[at];${tree()}`;
    expect(told(body, { type: 'float', values: [3e38, -3e38], check: 'sum' })).toMatchInlineSnapshot(`
      "wrong-result [5] The sum is NaN, but the inputs add up to 0.
      On line 5 at stride 4, 3e+38 + 3e+38 is 6e+38, which does not fit in \`float\`, so \`work[0]\` becomes ∞. Use a wider type."
    `);
  });

  test('floats added in an integer', () => {
    const body = `
      int sum = 0;
      for (int i = 0; i < n; i++) sum += in[i];
      out[0] = sum;`;
    expect(told(body, { type: 'float', values: [1.5], check: 'sum' })).toMatchInlineSnapshot(`
      "wrong-result [3] The sum is 8, but the inputs add up to 12.
      On line 3 when \`i = 0\`, 0 + 1.5 is 1.5, but \`sum\` is of type \`int\`, and keeps only 1."
    `);
  });

  test('a maximum padded with zeros', () => {
    const body = `
      work[me] = at < n ? in[at] : 0;${tree('work[me] = max(work[me], work[me + s])')}`;
    expect(told(body, { length: 5, values: [-3, -2], check: 'max' })).toMatchInlineSnapshot(`
      "wrong-result [2] The maximum is 0, but the largest input is -2.
      The padding wins: line 2 puts 0 in \`work[6]\`, and that is greater than every input. Only \`INT_MIN\` can never win."
    `);
  });

  test('a minimum that starts at zero', () => {
    const body = `
      int low = 0;
      for (int i = 0; i < n; i++) if (in[i] < low) low = in[i];
      out[0] = low;`;
    expect(told(body, { check: 'min' })).toMatchInlineSnapshot(`
      "wrong-result [2] The minimum is 0, but the smallest input is 1.
      The padding wins: line 2 puts 0 in \`low\`, and that is less than every input. Only \`INT_MAX\` can never win."
    `);
  });

  test('a comparison the wrong way round', () => {
    const body = `
      work[me] = in[at];${tree('if (work[me + s] < work[me]) work[me] = work[me + s]')}`;
    expect(told(body, { check: 'max' })).toMatchInlineSnapshot(`
      "wrong-result [5] The maximum is 1, but the largest input is 8.
      Input 7 holds the maximum, 8. On line 5 at stride 4, \`work[me + s] < work[me]\` passes it over."
    `);
  });

  test('min for max', () => {
    const body = `
      work[me] = in[at];${tree('work[me] = min(work[me], work[me + s])')}`;
    expect(told(body, { check: 'max' })).toMatchInlineSnapshot(`
      "wrong-result [5] The maximum is 1, but the largest input is 8.
      Input 7 holds the maximum, 8. On line 5 at stride 4 it meets 4, and \`work[3]\` becomes 4."
    `);
  });

  test('a maximum in a cell that is never read', () => {
    const body = `
      work[me] = in[at];${tree('work[me] = max(work[me], work[me + s])')}`;
    expect(told(body, { size: 12, check: 'max' })).toMatchInlineSnapshot(`
      "wrong-result [4] The maximum is 11, but the largest input is 12.
      Input 11 holds the maximum, 12. At stride 1, \`work[2]\` is never read, so input 11 is lost: halving the stride 3 rounds down."
    `);
  });

  test('a NaN that wins', () => {
    const body = `
      work[me] = in[at];${tree('work[me] = work[me] > work[me + s] ? work[me] : work[me + s]')}`;
    expect(told(body, { type: 'float', values: [1, 2, 3, 9, 5, 6, 7, 'nan'], check: 'max' })).toMatchInlineSnapshot(`
      "wrong-result [5] The maximum is NaN, but the largest input is 9.
      Input 3 holds the maximum, 9. On line 5 at stride 4 it meets NaN, and \`work[3]\` becomes NaN."
    `);
  });

  test('an index that stays behind', () => {
    const body = `
      __local int owner[8];
      work[me] = in[at]; owner[me] = at; SYNC;
      for (int s = size / 2; s > 0; s /= 2) {
        if (me < s && work[me + s] > work[me]) work[me] = work[me + s];
        SYNC;
      }
      if (me == 0) out[0] = owner[0];`;
    expect(told(body, { check: 'argmax' })).toMatchInlineSnapshot(`
      "wrong-result [5] The index points at 1, but the largest input is 8.
      Input 7 holds the maximum, 8. That value wins its comparisons, but its index does not travel with it."
    `);
  });

  test('no result at all', () => {
    const body = `
      work[me] = in[at];`;
    expect(told(body, { check: 'sum' })).toMatchInlineSnapshot(`
      "wrong-result [1] The sum is 0, but the inputs add up to 36.
      No work-item writes to \`out\`."
    `);
  });

  test('a result that does not come from the input', () => {
    const body = `
      out[0] = 3;`;
    expect(told(body, { check: 'sum' })).toMatchInlineSnapshot(`
      "wrong-result [2] The sum is 3, but the inputs add up to 36.
      No work-item reads \`in\`."
    `);
  });

  test('a run too large to trace', () => {
    const body = `
      work[me] = in[at];${tree()}`;
    expect(told(body, { length: 500_000, values: [1], check: 'sum' })).toMatchInlineSnapshot(`
      "wrong-result [8] The sum is 8, but the inputs add up to 500000.
      That is off by 499992, more than rounding allows. This run is too large to trace: try a shorter input to see where it goes wrong."
    `);
  });
});
