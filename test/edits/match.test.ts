import fc from 'fast-check';
import { expect, test } from 'vitest';
import { applyEdit } from '../../src/edits/match';

function outcome(text, old, replacement, path = 'a.py') {
  const result = applyEdit(text, old, replacement, path);
  return result.text ?? result.why ?? result.outcome;
}

const BODY = 'def f(x):\n    a(x)\n    b(x)\n';
const JS = 'function f() {\n  if (x) {\n    a();\n  }\n  return 1;\n}\n';

// biome-ignore format: one case a line
test.each([
  ['only the first line lost its indentation', BODY, 'a(x)', 'a(x)\n    c(x)', 'def f(x):\n    a(x)\n    c(x)\n    b(x)\n'],
  ['a wrapping block written from the margin', BODY, 'a(x)', 'if x:\n    a(x)', 'def f(x):\n    if x:\n        a(x)\n    b(x)\n'],
  ['a wrapping block written in place', BODY, 'a(x)', 'if x:\n        a(x)', 'def f(x):\n    if x:\n        a(x)\n    b(x)\n'],
  ['a new function after the last line', BODY, 'b(x)', 'b(x)\n\n\ndef g():\n    pass', `${BODY}\n\ndef g():\n    pass\n`],
  ['a closing brace shows absolute lines', JS, 'return 1;', 'return 1;\n}\nfunction g() {\n  return 2;', `${JS}function g() {\n  return 2;\n}\n`],
  ['indentation only in the replacement', BODY, 'a(x)', '    c(x)', BODY.replace('a(', 'c(')],
  ['deleting a dedented line', BODY, 'a(x)\n', '', 'def f(x):\n    b(x)\n'],
  ['a replacement without its line end', BODY, '    a(x)\n', '    c(x)', BODY.replace('a(', 'c(')],
  ['four spaces for two', JS, '    if (x) {\n        a();\n', '    if (x) {\n        if (y) {\n            a();\n        }\n', JS.replace('a();', 'if (y) {\n      a();\n    }')],
  ['spaces for a new recipe', 'a:\n\tx\nb:\n', 'b:\n', 'b:\n    y\n', 'a:\n\tx\nb:\n\ty\n', 'Makefile'],
  ['a line at another depth', 'if a:\n    b()\n    c()\n', 'if a:\n    b()\nc()\n', 'd()\n', 'not-found'],
  ['a line that steps out further', 'if a:\n    if b:\n        c()\nd()\n', '        c()\n    d()\n', '        c()\n', 'not-found'],
  ['part of a longer name', 'account = 1\n', 'count = 1', 'count = 2', 'not-found'],
  ['part of a longer number', 'wait = 30\n', 'wait = 3', 'wait = 5', 'not-found'],
  ['a whole line beside a longer name', 'max_n = 1\nn = 1\n', 'n = 1', 'n = 2', 'max_n = 1\nn = 2\n'],
  ['overlapping matches', 'a\na\na\n', 'a\na\n', 'b\n', 'ambiguous'],
  ['an empty old', BODY, '', 'x', 'ambiguous'],
  ['context keeps its own spaces and quotes', 'it’s  \n\nb\nc\n', "it's\nb\nc\n", "it's\nb\nd\n", 'it’s  \n\nb\nd\n'],
  ['context keeps its no-break spaces and split accents', 'cafe\u0301\u00A0!\nb\n', 'café !\nb\n', 'café !\nc\n', 'cafe\u0301\u00A0!\nc\n'],
  ['curly quotes in part of a line', 'f("a", 1)\n', '“a”', '“b”', 'f("b", 1)\n'],
  ['numbers on only the copied lines', BODY, '2|     a(x)\n3|     b(x)', '2|     a(x)\n    c(x)\n3|     b(x)', 'def f(x):\n    a(x)\n    c(x)\n    b(x)\n'],
  ['numbers in old alone', BODY, '2:     a(x)\n', '    c(x)\n', BODY.replace('a(', 'c(')],
  ['escaped twice in old alone', BODY, '    a(x)\\n    b(x)', '    p("\\n")\n    b(x)', BODY.replace('a(x)', 'p("\\n")')],
  ['a span over mixed line ends', 'a\r\nb\nc\r\n', 'a\nb\nc\n', 'a\nB\nB2\nc\n', 'a\r\nB\nB2\nc\r\n'],
  ['entities, fences and markers', 'x\n', 'x', '&amp;\n```\n<<<<<<< SEARCH\n=======', '&amp;\n```\n<<<<<<< SEARCH\n=======\n'],
  ['an insertion above, sent again', BODY, '    b(x)\n', '    a(x)\n    b(x)\n', 'already-applied'],
  ['a dedented insertion, sent again', BODY, 'a(x)', 'a(x)\nb(x)', 'already-applied'],
  ['a longer number, sent again', 'wait = 30\n', 'wait = 3', 'wait = 30', 'already-applied'],
  ['a deletion, sent again', BODY, '    a(x)\n    log(1)\n    b(x)\n', '    a(x)\n    b(x)\n', 'already-applied'],
  ['a misremembered deletion', 'start(job)\nlog(job, 2)\n', 'start(job)\nlog(job, 1)\n', 'start(job)\n', 'not-found'],
  ['an insertion that exists elsewhere', 'a()\nb()\nc()\n', 'c()\n', 'c()\nb()\n', 'a()\nb()\nc()\nb()\n'],
  ['an insertion that only begins the next line', 'import a\nimport b.c\n', 'import a', 'import a\nimport b', 'import a\nimport b\nimport b.c\n'],
  ['tabs that step out of a block', JS, '\t\ta();\n', '\t\ta();\n\t} else {\n\t\tb();\n', JS.replace('a();', 'a();\n  } else {\n    b();')],
  ['a change of indentation alone', 'if a:\n    b()\nc()\n', '    b()\nc()\n', '    b()\n    c()\n', 'if a:\n    b()\n    c()\n'],
  ['a new stub beside a changed line', 'X = 1\n', 'X = 1\n', 'X = 2\nclass E(Exception): ...\n', 'X = 2\nclass E(Exception): ...\n'],
  ['a stub for pass', 'def f():\n    pass\n', '    pass\n', '    ...\n', 'def f():\n    ...\n'],
  ['a stub for a real body', BODY, BODY, 'def f(x):\n    ...\n', 'elided'],
])('%s', (_name, text, old, replacement, expected, path?) => {
  expect(outcome(text, old, replacement, path)).toBe(expected);
});

const withBody = (line) => outcome(JS, JS, `function f() {\n  ${line}\n}\n`, 'a.js');

// biome-ignore format: a plain list
test.each([
  '// ...', '…', '/* rest of the function unchanged */', '# existing code', '<!-- ... other items ... -->',
  '{/* ...existing JSX... */}', '// (same as before)', '// Rest of the code remains the same', 'if (x) { ... }',
  'if (x) { /* unchanged */ }', '// ... keep the remaining checks', '[... rest of file ...]', '// previous implementation here',
])('%s is a placeholder', (line) => expect(withBody(line)).toBe('elided'));

// biome-ignore format: a plain list
test.each([
  '// existing users keep their plan', '// Leave the input unchanged', 'f(...rest);', '...rest,', '[...other, a]',
  'log("// ... existing code");', '// Wait for it...', 'x = 1; // unchanged',
])('%s is real', (line) => expect(withBody(line)).toContain(line));

test('a miss points at the nearest real text', () => {
  const text = `${'filler()\n'.repeat(30)}total = price * count\nship(total)\n${'filler()\n'.repeat(30)}`;
  expect(applyEdit(text, 'total = price * amount\n', '', 'a.py')).toMatchObject({
    why: 'not-found',
    near: [31, 32],
  });
});

const lineWise = (change) => (text) => text.replace(/^.+$/gm, change);
const MANGLINGS = {
  none: (text) => text,
  crlf: (text) => text.replaceAll('\n', '\r\n'),
  deeper: lineWise((line) => `    ${line}`),
  shallower: lineWise((line) => line.slice(4)),
  tabs: lineWise((line) => line.replace(/^ +/, (spaces) => '\t'.repeat(spaces.length / 4))),
  numbered: (text) =>
    text.replace(
      /.*\n/g,
      (
        (number) => (line) =>
          `${++number}| ${line}`
      )(8),
    ),
  escaped: (text) => JSON.stringify(text).slice(1, -1),
  curly: (text) => text.replace(/"([^"]*)"/g, '“$1”'),
};

/** Well-indented statements, each with a name of its own. */
const block = (name) =>
  fc
    .array(
      fc.tuple(fc.boolean(), fc.constantFrom('1', '"a b"', '"\\n"', "'$&'", '/\\d+/', '[...a]', '"é🌊"')),
      { minLength: 1, maxLength: 4 },
    )
    .map((rows) =>
      rows
        .map(([nested, value], n) =>
          nested ? `    if ${name}${n}:\n        ${name}(${n}, ${value})\n` : `    ${name}${n} = ${value}\n`,
        )
        .join(''),
    );

test.each(Object.entries(MANGLINGS))(
  'any edit survives the mangling "%s", and is not applied twice',
  (_name, mangle) => {
    const parts = fc.tuple(
      block('head'),
      block('old'),
      block('added'),
      block('tail'),
      fc.boolean(),
      fc.constantFrom('\n', '\r\n'),
    );
    fc.assert(
      fc.property(parts, ([head, old, added, tail, inserts, end]) => {
        // Quotes that are curled in the replacement alone cannot be told from intended ones.
        fc.pre(mangle !== MANGLINGS.curly || old.includes('"'));
        const replacement = inserts ? old + added : added;
        const file = (middle) => `def f():\n${head}${middle}${tail}`.replaceAll('\n', end);
        expect(outcome(file(old), mangle(old), mangle(replacement))).toBe(file(replacement));
        const again = outcome(file(replacement), mangle(old), mangle(replacement));
        expect(inserts ? ['already-applied'] : ['already-applied', 'not-found']).toContain(again);
      }),
      { seed: 4, numRuns: 200 },
    );
  },
);

/** What arrives of code that was put into JSON with its backslashes as they are. */
const underEscaped = (code) => JSON.parse(`"${code.replaceAll('"', '\\"').replaceAll('\n', '\\n')}"`);
const r = String.raw;

test.each([
  [r`a = s.split('\t')`, r`a = s.split('\t', 1)[0] + '\n'`],
  [r`print("done\n")`, `${r`print("done\r\n")`}\nexit(0) # it's over`],
  [r`dir = 'C:\\old'`, r`dir = 'C:\\older'`],
  [r`lines = s.split(/\r?\n/);`, r`lines = s.trim().split(/\r?\n|\t/);`],
])('escapes that the file shows were lost in old are put back in the replacement too: %s', (old, now) => {
  expect(outcome(`x()\n${old}\n`, underEscaped(old), underEscaped(now))).toBe(`x()\n${now}\n`);
});

test.each([
  ['a new backslash', r`a = '\t' + '\\'`],
  ['a character that may have been an escape', r`a = '\t\u00e9'`],
  ['two lines that end in paths', `${r`a = '\t'`}\nSRC=/opt\nOUT=/tmp`],
  ['two keys with paths', `${r`a = '\t'`}\ninput: /data\noutput: /out`],
  ['a string over two lines', `${r`a = '\t'`}\n<p className="wide\n  tall" />`],
  ['a line break in a template', 'a = `\\t\\n`'],
])('lost escapes are not guessed where the replacement has %s', (_name, now) => {
  expect(outcome(r`a = '\t'`, underEscaped(r`a = '\t'`), underEscaped(now))).toBe('not-found');
});

test('a real tab in a string stays one where the file has one', () => {
  expect(outcome("a = '\t'\nb = '\\t'\n", "= '\t'", "= '\t\t'")).toBe("a = '\t\t'\nb = '\\t'\n");
});
