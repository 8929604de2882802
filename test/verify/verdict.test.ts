import { expect, test } from 'vitest';
import { judgeDone, suspectedFlakes } from '../../src/verify/verdict';

const check = { kind: 'test', command: 'npm test', folder: '' };
const lint = { kind: 'lint', command: 'npm run lint', folder: '' };
const run = (failures = [], more = {}) => ({
  check,
  outcome: failures.length > 0 ? 'failed' : 'passed',
  failures,
  passes: [],
  digest: 'the output',
  milliseconds: 10,
  ...more,
});
const judge = (before, after, more = {}) =>
  judgeDone({
    changedPaths: ['a.js'],
    before: [before].flat(),
    after: [after].flat(),
    knownFailures: [],
    earlierReported: false,
    weakened: [],
    leaks: [],
    ...more,
  });
const ends = (verified, reason, more = {}) => ({
  kind: 'end',
  verified,
  reason: expect.stringContaining(reason),
  ...more,
});

test('no change ends with an offer to ask for the edits', () => {
  expect(judge(run(), run(), { changedPaths: [] })).toMatchObject(
    ends(false, 'No files changed', { offer: 'ask-for-edits' }),
  );
});

test('new failures go back with their output, apart from earlier ones', () => {
  const expected = {
    cause: 'new-failures',
    failures: ['b'],
    evidence: expect.stringContaining('the output'),
  };
  expect(judge(run(['a']), run(['a', 'b']))).toMatchObject(expected);
  expect(judge([], run(['b']))).toMatchObject(expected);
});

test('earlier failures go to the model once, unless they are known', () => {
  const same = (more) => judge(run(['a']), run(['a']), more);
  expect(same({})).toMatchObject({ cause: 'earlier-failures', failures: ['a'] });
  expect(same({ earlierReported: true })).toMatchObject(
    ends(false, 'earlier failures remain', { offer: 'mark-known', remaining: ['a'] }),
  );
  expect(same({ knownFailures: ['a'] })).toMatchObject(ends(false, 'earlier failures remain'));
});

test('fixing some earlier failures is verified only if the rest are known', () => {
  const some = (more) => judge(run(['a', 'b'], { ran: 5 }), run(['b'], { ran: 5 }), more);
  expect(some({})).toMatchObject(ends(false, '1 failure fixed', { remaining: ['b'], offer: 'mark-known' }));
  expect(some({ knownFailures: ['b'] })).toMatchObject(ends(true, 'apart from 1 known failure: b'));
  expect(some({ knownFailures: ['b'], weakened: ['a.test.js'] }).verified).toBe(false);
  expect(some({ knownFailures: ['b'], after: [run(['b'], { ran: 1 })] })).toMatchObject(
    ends(false, 'did not run'),
  );
});

test.each([
  [[], 'No check exists'],
  [run([], { outcome: 'cannot-start' }), 'cannot start (npm test): the output'],
  [[run(), run([], { check: lint, outcome: 'timed-out' })], 'timed out (npm run lint)'],
  [run([], { outcome: 'no-tests' }), 'No test ran'],
  [run([], { check: lint }), 'only lint or type checks'],
])('without proof it ends and says why (%#)', (after, reason) => {
  expect(judge([], after)).toMatchObject(ends(false, reason));
});

test('a suite that exits before counting its tests is not verified', () => {
  expect(judge(run(['a'], { ran: 3 }), run())).toMatchObject(ends(false, 'did not run'));
});

test('weakened checks and leaks forbid verifying', () => {
  expect(judge(run(), run(), { weakened: ['a.test.js'] })).toMatchObject(
    ends(false, 'a.test.js', { offer: 'accept-test-changes' }),
  );
  expect(judge(run(), run(), { leaks: ['A link leads out.'] })).toMatchObject(
    ends(false, 'A link leads out.'),
  );
});

test('a verified result says which proof it has, and its scope', () => {
  const scoped = { check: { ...check, folder: 'api' }, ran: 4 };
  expect(judge(run(['a'], scoped), run([], scoped))).toMatchObject(
    ends(true, 'a failing test now passes (npm test in api, 4 tests)'),
  );
  expect(judge(run(), run())).toMatchObject(ends(true, 'existing checks pass (npm test)'));
});

test('neither a test that went away nor a mended lint error is a failing test that now passes', () => {
  expect(judge(run(['a']), run([], { passes: ['b'] }))).toMatchObject(ends(true, 'existing checks pass'));
  expect(judge(run(['x'], { check: lint }), [run(), run([], { check: lint })])).toMatchObject(
    ends(true, 'existing checks pass'),
  );
});

test.each([
  ['a test that passed before', run(['a']), true],
  ['a new test', run(['new']), false],
  ['a compile error', run(['error: a.ts: TS1']), false],
  ['a slow suite', run(['a'], { milliseconds: 90_000 }), false],
  ['a slow suite with a taken port', run(['a'], { milliseconds: 90_000, digest: 'EADDRINUSE' }), true],
])('whether to rerun %s', (_name, after, suspected) => {
  expect(suspectedFlakes([run([], { passes: ['a'] })], [after])).toEqual(suspected ? [check] : []);
});
