import { expect, test } from 'vitest';
import { asTestCommand, kindOf } from '../../src/verify/checks/commands';
import { intentOf, PROVE_IT } from '../../src/verify/intent';
import { inTaskLines } from '../../src/verify/mending/task-lines';
import { reachOf } from '../../src/verify/reach';
import { failuresOfTheTask } from '../../src/verify/relevance';
import { fixedBetween } from '../../src/verify/stages/without';
import { changesOnlyComments } from '../../src/verify/unused-code';
import { conclusionOf, objectionTo } from '../../src/verify/verdict';
import { namesOf } from '../../src/verify/wording';

const check = { kind: 'test', command: 'npm test', folder: '' };
const run = (failures = [], more = {}) => ({
  check,
  outcome: failures.length > 0 ? 'failed' : 'passed',
  failures,
  passes: [],
  digest: '',
  milliseconds: 1,
  ...more,
});
const ran = (result, more = {}, finding = {}) => ({
  kind: 'ran',
  finding: { run: result, ...finding },
  reaches: ['a.js'],
  compiled: [],
  isNear: true,
  ...more,
});
const claim = (...observations) => ({
  observations,
  intent: intentOf('Fix it.'),
  tree: 'tree',
  hasChanges: true,
  sources: [{ path: 'a.js', lines: [1, 2, 3] }],
  tests: [],
  hasChecks: true,
  knownFailures: [],
  doubts: [],
});
const proof = { kind: 'proof', check, names: ['adds'] };

test.each([
  ['add() subtracts', 'change', []],
  ['The date check rejects the last day. Fix it and make sure tests pass.', 'change', []],
  ['Fix the parser and add a test that fails without the fix.', 'change', []],
  ['slugify should keep underscores; add a test', 'change', []],
  ['Add a --json flag, with tests.', 'change', []],
  ['Add a retry option and write tests for it', 'change', []],
  ['Can you make the button blue?', 'change', []],
  ['Arregla la suma', 'change', []],
  [PROVE_IT, 'change', []],
  ['Rename parse to parseDate.', 'refactoring', []],
  ['Use a Map here, keeping the same behaviour', 'refactoring', []],
  ['Rename x, and fix the crash on empty input', 'change', []],
  ['Write unit tests for src/range.js', 'tests', []],
  ['Add a test that reproduces the crash', 'failing-test', []],
  ['Why does it return null?', 'question', []],
  ['Look up ticket 7 and tell me what it says', 'question', []],
  ['Find the bug and fix it and tell me why', 'change', []],
  ['The tests are failing', 'change', ['test']],
  ['The test "keeps the last day of a range" fails', 'change', ['test']],
  ['test_last_day is failing', 'change', ['test']],
  ['test_connection() fails when the host is down', 'change', []],
  ['Make the tests pass', 'change', ['test']],
  ['Fix the lint errors', 'change', ['lint']],
  ["It doesn't compile", 'change', ['types', 'build']],
  ['CI is red', 'change', ['test', 'types', 'build', 'lint']],
  ['parse() throws a type error on null', 'change', []],
])('%s asks for: %s', (text, kind, failing) => {
  expect(intentOf(text)).toMatchObject({ kind, failing });
});

test.each([
  ['ruff check tests', 'lint'],
  ['npx eslint test/', 'lint'],
  ['python -m mypy tests src', 'types'],
  ['npm run test:types', 'types'],
  ['npm run build', 'build'],
  ['cargo clippy --tests', 'lint'],
  ['pytest tests/lint', 'test'],
  ['npm run lint && npm test', 'test'],
  ['./scripts/verify.sh', 'test'],
])('%s is a check of kind %s', (command, kind) => expect(kindOf(command)).toBe(kind));

test('a command is kept for later only if it does nothing but run tests', () => {
  const commands = [
    'cd api && pytest -q 2>&1 | tail -5',
    'npm install && npm test',
    'npx jest -u',
    'rm -rf tests/tmp',
  ];
  expect(commands.map(asTestCommand)).toEqual(['cd api && pytest -q', undefined, undefined, undefined]);
});

test.each([
  ['a named pass', run(['a']), run([], { passes: ['a'] }), ['a']],
  ['a test that went away', run(['a']), run([], { passes: ['b'] }), []],
  ['the same, by the count', run(['a'], { ran: 2 }), run([], { ran: 1 }), []],
  [
    'a file that did not load',
    run(['error: t.js'], { passes: ['b'] }),
    run([], { passes: ['a', 'b'] }),
    ['a'],
  ],
  ['a file that loads and holds no test', run(['error: t.js']), run([], { passes: ['/x/t.js'] }), []],
  ['a runner that names nothing', run(['exit 1: no']), run(), ['npm test']],
  ['one that fails in another way', run(['exit 1: no']), run(['exit 1: other']), []],
  ['no test at all', run(['error: t.js']), run([], { outcome: 'no-tests', ran: 0 }), []],
])('what is fixed, with %s', (_, without, withEdits, fixed) => {
  expect(fixedBetween(without, withEdits)).toEqual(fixed);
});

test.each([
  ['add subtracts', false, ['adds']],
  ['add subtracts', true, ['adds']],
  ['slugify drops underscores', false, ['t.py::test_slugify_in_turkish_locale']],
  ['slugify drops underscores', true, []],
  ['Make the total round', false, []],
  ['The tests fail', true, ['adds', 't.py::test_slugify_in_turkish_locale', 'far away']],
  ['test_slugify_in_turkish_locale fails', true, ['t.py::test_slugify_in_turkish_locale']],
])('"%s", proved: %s, is about the earlier failures %j', (text, hasProof, expected) => {
  const earlier = ['adds', 't.py::test_slugify_in_turkish_locale', 'far away'].map((name) => ({
    name,
    run: run(),
    isNear: name !== 'far away',
  }));
  expect(failuresOfTheTask(earlier, intentOf(text), hasProof).map(({ name }) => name)).toEqual(expected);
});

test.each([
  ['at main (/app/node_modules/runner/cli.js:9:1)\n    at run (node:internal/main:3:1)', 0],
  ['at equal (node:assert:9:1)\n    at main (/app/test.js:3:1)', 1],
])("an old crash is the task's only if it passes through the project: %s", (stack, owed) => {
  const crash = {
    name: 'exit 1: Error [abc123]',
    run: run([], { digest: `Error\n    ${stack}` }),
    isNear: true,
  };
  expect(failuresOfTheTask([crash], intentOf('Accept upper-case schemes.'), false)).toHaveLength(owed);
});

test('a failure without a name is spoken of without its fingerprint', () => {
  expect(namesOf(['exit 1: Error [abc123]', 'test_adds [3]'])).toBe('exit 1: Error; test_adds [3]');
});

test('a line is unrun only if every run that may have reached it was measured', () => {
  const measured = (unrun, loaded = true) => ran(run(), {}, { coverage: { 'a.js': { loaded, unrun } } });
  const unrunAfter = (...runs) => reachOf(runs, claim().sources).unrun;
  expect(unrunAfter(measured([2, 3]), measured([1, 3]))).toEqual([{ path: 'a.js', lines: [3] }]);
  expect(unrunAfter(measured([2, 3]), ran(run()))).toEqual([]);
  expect(conclusionOf(claim(measured([], false)))).toMatchObject({ proof: 'none' });
  expect(conclusionOf(claim(measured([2, 3]), proof)).reason).toContain(
    'No test ran these changes: a.js:2-3.',
  );
});

test('nothing is called unrun that a proof has run, or that only declares types', () => {
  const blind = ran(run(), { reaches: [] });
  expect(reachOf([blind], claim().sources).unrun).toEqual([{ path: 'a.js' }]);
  expect(reachOf([blind, proof], claim().sources).unrun).toEqual([]);
  expect(reachOf([blind], [{ path: 'a.d.ts', lines: [1] }]).unrun).toEqual([]);
});

test('a runner that is not installed does not block what another proved', () => {
  const missing = run([], {
    check: { ...check, command: 'pytest' },
    outcome: 'cannot-start',
    digest: 'pytest: not found',
  });
  expect(conclusionOf(claim(ran(run()), ran(missing), proof))).toMatchObject({
    proof: 'proved',
    reason: expect.stringContaining('pytest cannot start'),
  });
});

test('a syntax error that the real runner does not meet costs no request', () => {
  const problem = { kind: 'problem', problem: { kind: 'syntax', path: 'a.js', line: 1, message: 'Odd.' } };
  const loaded = ran(run(), {}, { coverage: { 'a.js': { loaded: true, unrun: [] } } });
  expect(objectionTo(claim(problem, ran(run())), () => false)?.failures).toEqual(['a.js:1: Odd.']);
  expect(objectionTo(claim(problem, loaded), () => false)).toBeUndefined();
});

test.each([
  [
    "the task's line, and not its neighbour",
    'a( 1 )\nb( 2 )\nc( 3 )\n',
    'a(1);\nb(2);\nc(3);\n',
    [2],
    'a( 1 )\nb(2);\nc( 3 )\n',
  ],
  ['a line that is wrapped', 'x=1\nf(a, b)\n', 'x = 1\nf(\n  a,\n  b,\n)\n', [2], 'x=1\nf(\n  a,\n  b,\n)\n'],
  ["a fixer's change", 'let a = 1;\nuse(a);\n', 'const a = 1;\nuse(a);\n', [1], 'const a = 1;\nuse(a);\n'],
  [
    'no half of a move',
    'import b\nimport c\nx\nimport a\n',
    'x\nimport a\nimport b\nimport c\n',
    [1],
    'import b\nimport c\nx\nimport a\n',
  ],
  [
    'no indentation that the file does not have',
    'if a:\n  b\n  c\n',
    'if a:\n    b\n    c\n',
    [3],
    'if a:\n  b\n  c\n',
  ],
  ["the file's own line ends", 'a\r\nb( 2 )\r\n', 'a\nb(2)\n', [2], 'a\r\nb(2)\r\n'],
])('a mend takes %s', (_, text, fixed, lines, expected) => {
  expect(inTaskLines(text, fixed, lines)).toBe(expected);
});

test.each([
  ['x = f()  # TODO: be lazy\n', 'x = f()\n', true],
  ['# TODO: be lazy\nx = f()\n', 'x = f()\n', true],
  ['x = f()\n', 'x = f()  # lazy\n', true],
  ['x = f()  # TODO: be lazy\n', 'x = lazy(f)\n', false],
])('from %j to %j, only comments change: %s', async (before, after, isInert) => {
  expect(await changesOnlyComments({ path: 'a.py', before, after, flags: [] })).toBe(isInert);
});

test.each([
  ['Also mention it in the docstring', 'refactoring'],
  ['Update the JSDoc of parse.', 'refactoring'],
  ['Add a limit and mention it in the docstring', 'change'],
  ['Update the docstring. Then accept negative numbers.', 'change'],
])('%j asks for a %s', (text, kind) => {
  expect(intentOf(text).kind).toBe(kind);
});
