import fc from 'fast-check';
import { expect, test } from 'vitest';
import { mergeText } from '../../src/edits/merge';
import { mergeAdditions, mergeWithoutAdditions } from '../../src/edits/merge-additions';

const SEEDED = { seed: 14, numRuns: 2_000 };
const textOf = (lines, end = '\n') => lines.map((line) => line + end).join('');
/** A word is a line, and `_` a blank one. */
const text = (words) => words && textOf(words.split(' ').map((word) => word.replace('_', '')));

test.each([
  ['neighbouring lines', 'a b c d', 'a B c d', 'a b C d', 'a B C d'],
  ['alternating lines', 'a b c d', 'A b C d', 'a B c D', 'A B C D'],
  ['an insertion before a changed line', 'a b c', 'a x b c', 'a B c', 'a x B c'],
  ['an insertion after a changed line', 'a b c', 'a b x c', 'a B c', 'a B x c'],
  ['a deletion beside an edit', 'a b c d', 'a c d', 'a b C d', 'a C d'],
  ['an insertion beside a deletion', 'a b c', 'a c', 'a b x c', 'a x c'],
  ['neighbouring deletions', 'a b', 'a', 'b', ''],
  ['the same line in two places', 'a b', 'x a b', 'a b x', 'x a b x'],
  ['the same change', 'a b c d', 'A b x c d', 'a b x c D', 'A b x c D'],
  ['a shared edit beside an edit', 'a b', 'A B', 'A b', 'A B'],
  ['a shared edit between edits', 'a b c', 'A B c', 'a B C', 'A B C'],
  ['shared edits around an edit', 'a b c', 'A B C', 'A b C', 'A B C'],
  ['a shared edit beside an insertion', 'a b', 'A x b', 'A b', 'A x b'],
  ['a shared edit beside a deletion', 'a b c', 'A c', 'A b c', 'A c'],
  ['a shared insertion beside an edit', 'a b', 'a x B', 'a x b', 'a x B'],
  ['a shared deletion beside a deletion', 'a b c', 'c', 'b c', 'c'],
  ['a shared paragraph beside an edit', 'a _ b', 'a _ x _ B', 'a _ x _ b', 'a _ x _ B'],
  ['a new paragraph beside an edit', 'a _ b', 'a _ x _ b', 'a _ B', 'a _ x _ B'],
  ['edits among equal lines', 'x x x x', 'x A x x', 'x x B x', 'x A B x'],
  ['the same repeat, added by both', 'a x x b c', 'a x x x b C', 'a x x x b c', 'a x x x b C'],
  ['the same repeat, removed by both', 'a x x b', 'a x B', 'a x b', 'a x B'],
])('merges %s', (_name, base, one, other, merged) => {
  expect(mergeText(text(base), text(one), text(other))).toBe(text(merged));
  expect(mergeText(text(base), text(other), text(one))).toBe(text(merged));
});

test.each([
  ['two edits of a line', 'a b c', 'a B c', 'a X c'],
  ['overlapping edits', 'a b c', 'A B c', 'a X C'],
  ['an edit of a deleted line', 'a b c', 'a c', 'a B c'],
  ['an edit that may be of a deleted line', 'a b c', 'b c', 'X c'],
  ['two insertions at one place', 'a b', 'a x b', 'a y b'],
  ['two insertions that begin alike', 'a b', 'a x b', 'a x y b'],
  ['an insertion among replaced lines', 'a b', 'A B', 'a x b'],
  ['an insertion among deleted lines', 'a b c', 'c', 'a x b c'],
  ['the same text for another line', 'a b', 'x b', 'y x'],
  ['a line that both may have added', 'a b', 'A x b', 'a x B'],
  ['one line that repeats put in two places', 'x y y', 'E y n', 'x E y'],
  ['one line that repeats and an edit put in two places', 'x y _ x y x', 'E x n y m x k', 'x y _ x n y x'],
  ['a cleared line that the other replaced', 'a b', '_ b', 'x _ y b'],
  ['an edit of a repeat that may be the deleted one', 'a x x b', 'a x b', 'a x X b'],
  ['repeats that may be the same ones', 'x x x', 'x x', 'x'],
  ['a repeat added and removed', 'a x x b', 'a x b', 'a x x x b'],
  ['insertions that may be at one place', 'a _ b', 'a _ x _ b', 'a _ y b'],
  ['a deletion of one of two swapped lines', 'a b', 'b a', 'b'],
])('refuses %s', (_name, base, one, other) => {
  expect(mergeText(text(base), text(one), text(other))).toBeUndefined();
  expect(mergeText(text(base), text(other), text(one))).toBeUndefined();
});

test.each([
  ['a\nb', 'A\nb', 'a\nB', 'A\nB'],
  ['a\nb', 'a\nb\nc', 'a\nB', 'a\nB\nc'],
  ['a\nb', 'a\nb\n', 'a\nB', 'a\nB\n'],
  ['a\nb\n', 'a\nb', 'a\nb\nc\n', 'a\nb\nc'],
  ['a\nb', 'a', 'A\nb', 'A'],
  ['a\n', 'a', 'a\n\n', 'a\n\n'],
  ['a\r\nb\r\n', 'A\r\nb\r\n', 'a\r\nB\r\n', 'A\r\nB\r\n'],
  ['a\nb\n', 'A\r\nb\r\n', 'a\nB\n', 'A\r\nB\r\n'],
  ['a\r\nb\nc\r\n', 'A\r\nb\nc\r\n', 'a\r\nB\nc\r\n', 'A\r\nB\nc\r\n'],
  ['a\r\r\nb\r\r\n', 'A\r\r\nb\r\r\n', 'a\r\r\nB\r\r\n', 'A\r\r\nB\r\r\n'],
  ['a', 'A', 'a\r\nb', 'A\r\nb'],
])('keeps the line ends: %j, %j and %j', (base, current, target, merged) => {
  expect(mergeText(base, current, target)).toBe(merged);
});

test('merges at both ends of a long file, and beside a long rewrite', () => {
  const base = Array.from({ length: 50_000 }, (_, index) => `line ${index}`);
  const rewritten = base.map((line, index) => (index > 0 && index < 6_000 ? `new ${line}` : line));
  const atEnds = (lines) => textOf(lines.with(0, 'first').with(-1, 'last'));
  const atEnd = (lines) => textOf(lines.with(-1, 'last'));
  expect(mergeText(textOf(base), atEnd(base), textOf(rewritten))).toBe(atEnd(rewritten));
  expect(mergeText(textOf(base), atEnds(base), textOf(base.with(1, 'x')))).toBe(atEnds(base.with(1, 'x')));
});

/** Each line of a base, with who changes it and how. */
const scripts = (line, owners) =>
  fc.array(
    fc.record({
      line,
      owner: fc.constantFrom(...owners),
      action: fc.constantFrom('keep', 'edit', 'delete', 'append'),
    }),
    { maxLength: 10 },
  );

const play = (script, ...owners) =>
  script.flatMap(({ line, owner, action }, index) => {
    if (action === 'keep' || !owners.includes(owner)) return [line];
    return { edit: [`edit ${index}`], delete: [], append: [line, `new ${index}`] }[action];
  });

const numbered = (script) => script.map((step, index) => ({ ...step, line: `line ${index}` }));

test('changes to different lines merge, and either can be undone and redone', () => {
  const ends = fc.constantFrom('\n', '\r\n');
  fc.assert(
    fc.property(scripts(fc.constant(''), ['user', 'task']).map(numbered), ends, (script, end) => {
      const [base, user, task, both] = [[], ['user'], ['task'], ['user', 'task']].map((owners) =>
        textOf(play(script, ...owners), end),
      );
      expect(mergeText(base, user, task)).toBe(both);
      // Putting deleted lines back can meet an insertion, or edits that have become one change.
      if (script.some(({ action }) => action === 'delete')) return;
      expect(mergeText(task, both, base)).toBe(user);
      expect(mergeText(user, both, base)).toBe(task);
    }),
    SEEDED,
  );
});

test("edited lines are recognised in a file that holds the user's edits too", () => {
  fc.assert(
    fc.property(scripts(fc.constant(''), ['user', 'task', 'nobody']).map(numbered), (steps) => {
      const script = steps.map((step) => ({ ...step, action: 'edit' }));
      const both = textOf(play(script, 'user', 'task'));
      expect(mergeText(textOf(play(script)), both, textOf(play(script, 'task')))).toBe(both);
    }),
    SEEDED,
  );
});

test('with repeated lines and shared changes, a merge holds every new line once and in order', () => {
  const isNew = (line) => /\d/.test(line);
  let merges = 0;
  fc.assert(
    fc.property(scripts(fc.constantFrom('x', 'y', '}', ''), ['user', 'task', 'both']), (script) => {
      const [base, user, task] = [play(script), play(script, 'user', 'both'), play(script, 'task', 'both')];
      const merged = mergeText(textOf(base), textOf(user), textOf(task));
      expect(mergeText(textOf(base), textOf(task), textOf(user))).toBe(merged);
      if (merged === undefined) return;
      merges++;
      const lines = merged.split('\n').filter(isNew);
      expect(lines.toSorted()).toEqual(play(script, 'user', 'task', 'both').filter(isNew).toSorted());
      for (const side of [user, task]) {
        expect(lines.filter((line) => side.includes(line))).toEqual(side.filter(isNew));
      }
    }),
    SEEDED,
  );
  expect(merges).toBeGreaterThan(SEEDED.numRuns / 2);
});

const jsTest = (name) => `\ntest('${name}', () => {\n  assert.ok(true);\n});\n`;
const pyTest = (name, value = 1) =>
  `\n\n@slow\ndef test_${name}():\n    with raises(Error):\n        f(${value})\n`;

test.each([
  ['JavaScript', jsTest],
  ['Python', pyTest],
])('%s tests that are added at one place are all kept, once', (_, testOf) => {
  const file = (head, ...names) => `import a\n${head}${names.map((name) => testOf(name)).join('')}`;
  const [base, target] = [file('', 'old'), file('import c\n', 'old', 'z')];
  const current = file('import b\n', 'old', 'x', 'y');
  const merged = file('import b\nimport c\n', 'old', 'x', 'y', 'z');
  expect(mergeText(base, current, target)).toBeUndefined();
  expect(mergeAdditions(base, current, target)).toBe(merged);
  expect(mergeAdditions(base, merged, target)).toBe(merged);
  const asWindows = (text) => text.replaceAll('\n', '\r\n');
  expect(mergeAdditions(...[base, current, target].map(asWindows))).toBe(asWindows(merged));
});

test.each([
  ['two tests of one name', pyTest('old') + pyTest('x', 2), pyTest('old') + pyTest('x', 3)],
  ['a new test and more of an old one', pyTest('old') + pyTest('x'), `${pyTest('old')}    assert g()\n`],
  ['two changes to one test', pyTest('old', 2), pyTest('old', 3)],
])('%s are no mere additions', (_, current, target) => {
  expect(mergeAdditions(pyTest('old'), current, target)).toBeUndefined();
});

test.each([
  ['JavaScript', jsTest],
  ['Python', pyTest],
])('an undo takes its own %s test from among later ones', (_, testOf) => {
  const file = (head, ...names) => `import a\n${head}${names.map((name) => testOf(name)).join('')}`;
  const [original, written] = [file('', 'old'), file('import b\n', 'old', 'x')];
  const texts = [written, file('import b\n', 'old', 'x', 'y', 'z'), original];
  const asWindows = (text) => text.replaceAll('\n', '\r\n');
  expect(mergeWithoutAdditions(...texts)).toBe(file('', 'old', 'y', 'z'));
  expect(mergeWithoutAdditions(...texts.map(asWindows))).toBe(asWindows(file('', 'old', 'y', 'z')));
});

test.each([
  ['was edited', pyTest('x', 2) + pyTest('y')],
  ['was continued', `${pyTest('x')}        f(1)\n${pyTest('y')}`],
  ['stands there twice', pyTest('x') + pyTest('y') + pyTest('x')],
])('an undo does not take out a test that %s', (_, rest) => {
  const old = pyTest('old');
  expect(mergeWithoutAdditions(old + pyTest('x'), old + rest, old)).toBeUndefined();
});
