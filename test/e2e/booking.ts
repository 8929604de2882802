// The project that the stories work on, and what a model would answer about it.

export const RANGE = 'src/date-range.js';
export const PRICES = 'src/prices.js';
export const GOAL = 'The date range check rejects the last day. Fix it and make sure tests pass.';
export const BUG = 'return day >= range.start && day < range.end;';
export const FIXED = 'return day >= range.start && day <= range.end;';

export const FILES = {
  'package.json': `${JSON.stringify({ name: 'booking', type: 'module', scripts: { test: 'node --test' } }, null, 2)}\n`,
  [RANGE]: `const DAY = 24 * 60 * 60 * 1000;

export function parseRange(text) {
  const [start, end] = text.split('..').map(Date.parse);
  if (!(start <= end)) throw new Error(\`Not a date range: \${text}\`);
  return { start, end };
}

/** Whether a date lies in the range, both ends included. */
export function isInRange(date, range) {
  const day = Date.parse(date);
  ${BUG}
}

export function countDays(range) {
  return (range.end - range.start) / DAY + 1;
}
`,
  [PRICES]: [
    'export const NIGHT = 80;',
    '',
    'export function priceOf(nights) {',
    '  return nights * NIGHT + CLEANING;',
    '}',
    '',
    'export const CLEANING = 20;',
    '',
  ].join('\r\n'),
  'test/date-range.test.js': `import assert from 'node:assert/strict';
import test from 'node:test';
import { isInRange, parseRange } from '../src/date-range.js';

const june = parseRange('2030-06-01..2030-06-30');

test('accepts the first day', () => assert.ok(isInRange('2030-06-01', june)));
test('accepts the last day', () => assert.ok(isInRange('2030-06-30', june)));
test('rejects the day after', () => assert.ok(!isInRange('2030-07-01', june)));
`,
};

export const edit = (file, old, replacement) => ({ type: 'edit', file, old, new: replacement });
export const done = (message, ...actions) => ({ actions, status: 'done', message });

export const FIX = edit(RANGE, BUG, FIXED);
export const RAISES = [
  edit(PRICES, 'NIGHT = 80', 'NIGHT = 90'),
  edit(PRICES, 'CLEANING = 20', 'CLEANING = 25'),
];

/** A model can fix only what it has been shown. */
export const fixIfShown = (prompt) =>
  prompt.includes(BUG)
    ? done('`isInRange` compared the end with `<`, which left out the last day. It now uses `<=`.', FIX)
    : 'I cannot see the code that checks the range.';
