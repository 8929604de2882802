export const GOAL = 'The date range check rejects the last day. Fix it and make sure tests pass.';
export const BUG = 'day >= start && day < end';
export const FIX = 'day >= start && day <= end';

/** A small project with one bug, and a test that fails because of it. */
export const DATE_RANGE = {
  'package.json': JSON.stringify({ name: 'bookings', scripts: { test: 'node --test' } }, null, 2),
  'src/range.js': `function inRange(day, start, end) {\n  return ${BUG};\n}\n\nmodule.exports = { inRange };\n`,
  'src/price.js': 'exports.total = (nights, rate) => nights * rate;\n',
  'test/range.test.js': `const assert = require('node:assert');
const { test } = require('node:test');
const { inRange } = require('../src/range');

test('includes the first day', () => assert.ok(inRange(1, 1, 5)));
test('includes the last day', () => assert.ok(inRange(5, 1, 5)));
test('excludes the day after', () => assert.ok(!inRange(6, 1, 5)));
`,
};

export const edit = (old, replacement, file = 'src/range.js') => ({
  type: 'edit',
  file,
  old,
  new: replacement,
});

export const done = (...actions) => ({ actions, status: 'done', message: 'Done.' });

/** Answers with the fix only if the prompt showed the code. */
export const fixIfShown = (prompt) =>
  prompt.includes(BUG) ? done(edit(BUG, FIX)) : { actions: [{ type: 'read', file: 'src/range.js' }] };
