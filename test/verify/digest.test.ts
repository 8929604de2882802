import fc from 'fast-check';
import { expect, test } from 'vitest';
import { digestOutput } from '../../src/platform/digest';

const noise = (count, word = 'compiling') =>
  Array.from({ length: count }, (_, index) => `${word} unit ${index}`).join('\n');

test('short output loses only colours, overwritten progress and repeats', () => {
  const output = `\x1b[31mred\x1b[0m\r\n10%\r100%\n${'again\n'.repeat(50)}end\n`;
  expect(digestOutput(output, 1000)).toBe('red\n100%\nagain\n[… repeated 49 more times]\nend');
});

test.each([
  ['node:test', "not ok 7 - adds\n  ---\n  location: '/app/test/sum.js:4:1'"],
  ['jest', '  ● sum › adds\n\n    Expected: 3\n\n      at Object.<anonymous> (test/sum.js:4:1)'],
  [
    'pytest',
    '____ test_adds ____\n>   assert add(1, 2) == 3\nE   assert 4 == 3\ntests/test_sum.py:4: AssertionError',
  ],
  ['go', '--- FAIL: TestAdd (0.00s)\n    sum_test.go:4: got 4'],
  ['rustc', 'error[E0308]: mismatched types\n --> src/lib.rs:4:1'],
  ['tsc', "src/sum.ts(4,1): error TS2322: Type 'string' is not assignable to type 'number'."],
  ['gcc', "sum.c:4:1: error: expected ';'"],
])('keeps a %s failure from the middle, with the head and the tail', (_runner, failure) => {
  const digest = digestOutput(`first\n${noise(5000)}\n${failure}\n${noise(5000, 'linking')}\nlast`, 3000);
  expect(digest).toContain(failure);
  expect(digest).toMatch(/^first\n[\s\S]*lines left out[\s\S]*\nlast$/);
});

test('copes with 8 MB, in many lines or in one', () => {
  for (const output of [noise(400_000), `start${' a:1'.repeat(2_000_000)}end`, '\x1b['.repeat(4_000_000)]) {
    expect(digestOutput(output, 4000).length).toBeLessThanOrEqual(4000);
  }
  expect(digestOutput(`start${'x'.repeat(8_000_000)}end`, 4000)).toMatch(/^start.*\[…\].*end$/);
});

test('never exceeds its limit', () => {
  const line = fc.oneof(fc.string({ unit: 'grapheme', maxLength: 80 }), fc.constant('Error: no'));
  fc.assert(
    fc.property(fc.array(line, { size: 'medium' }), fc.nat(600), (lines, limit) => {
      expect(digestOutput(lines.join('\n'), limit).length).toBeLessThanOrEqual(limit);
    }),
    { seed: 1 },
  );
});
