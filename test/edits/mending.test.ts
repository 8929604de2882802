import { describe, expect, test } from 'vitest';
import { mergeNotebook } from '../../src/edits/staging/notebooks';
import { create, edit, project } from './support';

const r = String.raw;
const F = '```';

async function outcome(files, ...actions) {
  const set = await (await project(files)).stage(...actions);
  return set.failures[0]?.detail ?? set.files[0]?.after;
}

// biome-ignore format: one case a line
test.each([
  ['a fence is dropped', 'a.py', `${F}python\nx = 1\n${F}\n`, 'x = 1\n'],
  ['a document keeps its fence', 'a.md', `${F}sh\nls\n${F}\n`, `${F}sh\nls\n${F}\n`],
  ['a markdown fence is dropped', 'a.md', `${F}markdown\n# A\n${F}`, '# A\n'],
  ['code escaped twice', 'a.py', r`def f():\n    print(\"a\\n\")`, 'def f():\n    print("a\\n")'],
  ['code escaped twice behind a comment', 'a.py', r`# tax\nx = 1\n`, '# tax\nx = 1\n'],
  ['text escaped twice', '.gitignore', r`dist\nout\n`, 'dist\nout\n'],
  ['one line with its own escapes', 'a.js', r`log('a\nb\n');`, r`log('a\nb\n');`],
  ['a Windows path', 'a.bat', r`cd C:\new\notes`, r`cd C:\new\notes`],
  ['a line break in a string', 'a.py', "print('a\nb')\nx = 1\n", "print('a\\nb')\nx = 1\n"],
  ['two kinds of line break that look alike', 'a.py', r`x = 1\nprint('a\n')\n`, expect.stringContaining('real line breaks')],
])('content: %s', async (_name, file, content, expected) => {
  expect(await outcome({}, create(file, content))).toEqual(expected);
});

const SEND =
  'if (a) {\n    send({\n        text: `Be brief.\nUse lists.`,\n        stream: false,\n    });\n}\n';
const NOT_FOUND = expect.stringContaining('not in the file');

// biome-ignore format: one case a line
test.each([
  ['new text in a fence', 'a.py', 'x = 1\n', 'x = 1\n', `${F}python\nx = 2\n${F}`, 'x = 2\n'],
  ['new text alone escaped twice', 'a.py', 'x = 1\n', 'x = 1', r`x = 1\ny = 2`, 'x = 1\ny = 2\n'],
  ['a block for part of a line', 'a.html', '<a for="x">M</a>\n', 'for="x"\n', 'for="y"\n', '<a for="y">M</a>\n'],
  ['a block without the comment after its line', 'a.py', 'x = 1  # one\n', 'x = 1\n', 'x = 2\n', 'x = 2  # one\n'],
  ['lines above one that is only begun', 'a.go', '// New returns one.\nfunc New() {}\n', '// New returns\n', 'var a = 1\n\n// New returns\n', 'var a = 1\n\n// New returns one.\nfunc New() {}\n'],
  ['lines above the middle of a line', 'a.py', 'x = f(1)  # one\n', 'f(1)\n', 'g()\nf(1)\n', NOT_FOUND],
  ['a line that goes on', 'a.py', 'x = a + b\n', 'x = a\n', 'x = c\n', NOT_FOUND],
  ['a number that goes on', 'a.py', 'x = 1.5\n', 'x = 1\n', 'x = 2\n', NOT_FOUND],
  ['a line left in a comment', 'a.py', '# x = f(1) first\n', 'x = f(1)\n', 'x = f(2)\n', NOT_FOUND],
  ['Markdown escapes', 'a.py', 'my_sum = 1\n', r`my\_sum = 1`, r`my\_sum = 2`, 'my_sum = 2\n'],
  ['a block shifted around its string', 'a.js', SEND, 'send({\n    text: `Be brief.\nUse lists.`,\n    stream: false,\n});\n', 'send({\n    text: `Be brief.\nUse tables.`,\n    stream: true,\n});\n', SEND.replace('lists', 'tables').replace('false', 'true')],
])('edit: %s', async (_name, file, text, old, now, expected) => {
  expect(await outcome({ [file]: text }, edit(file, old, now))).toEqual(expected);
});

describe('replace', () => {
  const replace = (old, now, more = {}) => ({ type: 'replace', old, new: now, ...more });

  test('keeps to whole tokens, leaves lock files, and says so', async () => {
    const { stage } = await project({
      'a.txt': '1.2.3 v1.2.3 10.1.2.3 1.2.34 is 1.2.3.\n',
      'yarn.lock': '1.2.3',
    });
    const { files, notes, leftovers } = await stage(replace('1.2.3', '2.0.0'));
    expect(files.map(({ after }) => after)).toEqual(['2.0.0 v2.0.0 10.1.2.3 1.2.34 is 2.0.0.\n']);
    expect([notes, leftovers]).toEqual([
      [expect.stringContaining('yarn.lock'), expect.stringContaining('a.txt:1')],
      undefined,
    ]);
  });

  // biome-ignore format: one case a line
  test.each([
    ['nested arguments', 'pay(f(a, ")"), [b, c]); repay(a, b);', 'pay([b, c], f(a, ")")); repay(a, b);'],
    ['a call in a call', 'pay(pay(a, b), c)', 'pay(c, pay(b, a))'],
    ['a call over several lines', 'x;\r\npay(\r\n  a,\r\n  b,\r\n);\r\n', 'x;\r\npay(b, a);\r\n'],
    ['declarations stay', 'function pay(a, b) {}\nclass A {\n  pay(a, b) {}\n}\nif (pay(a, b)) {}', 'function pay(a, b) {}\nclass A {\n  pay(a, b) {}\n}\nif (pay(b, a)) {}'],
  ])('with captures: %s', async (_name, text, expected) => {
    expect(await outcome({ 'a.js': text }, replace('pay($1, $2)', 'pay($2, $1)'))).toBe(expected);
  });

  test('changes a signature in 36 files, and leaves over the calls that do not fit', async () => {
    const files = Object.fromEntries(
      Array.from({ length: 36 }, (_, n) => [`u${n}.py`, `pay(${n}, 'EUR')\n`]),
    );
    const { stage } = await project({ ...files, 'odd.py': 'pay(1)\npay(1, unit=u)\npay(1, 2, 3)\n' });
    const set = await stage(replace('pay($1, $2)', 'pay(amount=$1, unit=$2)'));
    expect(set.files.map(({ after }) => after).sort()).toEqual(
      Object.keys(files)
        .map((_, n) => `pay(amount=${n}, unit='EUR')\n`)
        .sort(),
    );
    expect(set.leftovers).toEqual([1, 2, 3].map((line) => ({ path: 'odd.py', line })));
  });

  // biome-ignore format: one case a line
  test.each([
    ['text', 'lock()\nsave(1)\n', 'with lock:\n    save(1)\n', false],
    ['text that is indented', '    lock()\n    save(1)', '    with lock:\n        save(1)', false],
    ['captures', 'lock()\nsave($1)\n', 'with lock:\n    save($1)\n', false],
    ['a regular expression', r`^( *)lock\(\)\n *save\((\d)\)`, '$1with lock:\n$1    save($2)', true],
  ])('takes several lines at any depth, as %s', async (_name, old, now, regex) => {
    const before = 'lock()\r\nsave(1)\r\ndef f():\r\n    if a:\r\n        lock()\r\n        save(1)\r\n';
    expect(await outcome({ 'a.py': before }, replace(old, now, { regex }))).toBe(
      'with lock:\r\n    save(1)\r\ndef f():\r\n    if a:\r\n        with lock:\r\n            save(1)\r\n',
    );
  });

  test('takes $1 as text where a file has it', async () => {
    expect(await outcome({ 'a.sh': 'run("$1")\nrun("b")\n' }, replace('run("$1")', 'go("$1")'))).toBe(
      'go("$1")\nrun("b")\n',
    );
  });

  test.each([
    [r`get(\w+)\(\)`, r`read$1(\1)`, 'readA(A) forgetB()'],
    ['(', '', expect.stringContaining('Invalid regular expression')],
    ['x*', '', expect.stringContaining('empty text')],
  ])('with the regular expression %s', async (old, now, expected) => {
    expect(await outcome({ 'a.js': 'getA() forgetB()' }, replace(old, now, { regex: true }))).toEqual(
      expected,
    );
  });
});

describe('a notebook', () => {
  const cell = (source, id) => ({
    cell_type: 'code',
    execution_count: 1,
    id,
    metadata: {},
    outputs: [{ n: 'ONE' }],
    source,
  });
  const notebook = (...cells) =>
    `${JSON.stringify({ cells, metadata: {}, nbformat: 4, nbformat_minor: 5 }, null, 1)}\n`
      .replaceAll('"ONE"', '1.0')
      .replaceAll('\n', '\r\n');
  const files = { 'n.ipynb': notebook(cell(['a = "x"\n', 'b = 2'], 'p'), cell('print(b)', 'q')) };
  const edited = notebook(cell(['a = "y"\n', 'c = 3\n', 'b = 2'], 'p'), cell('print(b)', 'q'));

  test.each([
    ['an edit', edit('n.ipynb', 'a = "x"', 'a = "y"\nc = 3')],
    ['a replacement', { type: 'replace', old: 'a = "x"', new: 'a = "y"\nc = 3' }],
    ['its whole script', create('n.ipynb', '# %% cell 1\na = "y"\nc = 3\nb = 2\n# %% cell 2\nprint(b)\n')],
  ])('keeps every other byte after %s', async (_name, action) => {
    expect(await outcome(files, action)).toBe(edited);
  });

  test.each([
    ['inserted', ['a = "x"\nb = 2', 'b += 1', 'print(b)'], ['p', undefined, 'q']],
    ['inserted above one that changes', ['a = "x"\nb = 2', 'c = 1', 'print(b, c)'], ['p', undefined, 'q']],
    ['removed', ['print(b)'], ['q']],
    ['removed above one that changes', ['print(b, 1)'], ['q']],
    ['moved', ['print(b)', 'a = "x"\nb = 2'], ['q', 'p']],
    ['rewritten', ['import os', 'print(b)'], ['p', 'q']],
    ['inserted and one removed', ['import os', 'a = "x"\nb = 3'], [undefined, 'p']],
    ['inserted above a rewritten one', ['a = "x"\nb = 2', 'import os', 'log(b, os)'], ['p', undefined, 'q']],
    ['inserted above an unknown one', ['a = "x"\nb = 2', 'import os', 'go()'], ['p', undefined, undefined]],
  ])('keeps outputs with their cells when one is %s and all are renumbered', async (_name, sources, ids) => {
    const script = sources.map((source, index) => `# %% cell ${index + 1}\n${source}\n`).join('');
    const { cells } = JSON.parse(await outcome(files, create('n.ipynb', script)));
    expect(cells.map(({ id, outputs }) => (outputs.length > 0 ? id : undefined))).toEqual(ids);
  });

  test('takes an edit after the editor has saved it in another layout, with new outputs', () => {
    const { cells, ...rest } = JSON.parse(files['n.ipynb']);
    const run = [
      { ...cells[0], outputs: ['new'] },
      { ...cells[1], source: ['print(a)'] },
    ];
    const merged = mergeNotebook(files['n.ipynb'], JSON.stringify({ cells: run, ...rest }), edited);
    expect(JSON.parse(merged).cells).toEqual([
      { ...run[0], source: JSON.parse(edited).cells[0].source },
      run[1],
    ]);
    const clashing = JSON.stringify({
      cells: [{ ...cells[0], source: 'a = "z"\nb = 2' }, cells[1]],
      ...rest,
    });
    expect(mergeNotebook(files['n.ipynb'], clashing, edited)).toBeUndefined();
  });

  test.each(['# %%', '#%%', '# %% cell', '# %% cell 1b', '# %% New cell'])(
    'begins a new cell at %s',
    async (marker) => {
      const { cells } = JSON.parse(
        await outcome(files, edit('n.ipynb', 'b = 2', `b = 2\n${marker}\n# %%time`)),
      );
      expect(cells.map(({ source }) => [source].flat().join(''))).toEqual([
        'a = "x"\nb = 2',
        '# %%time',
        'print(b)',
      ]);
    },
  );

  test('gains a cell', async () => {
    const { cells } = JSON.parse(await outcome(files, create('n.ipynb', '# %% [markdown]\n# Notes\n', true)));
    expect(cells[2]).toEqual({
      cell_type: 'markdown',
      id: expect.any(String),
      metadata: {},
      source: ['# Notes'],
    });
  });

  test('takes an edit of its JSON only if it stays valid', async () => {
    expect(await outcome(files, edit('n.ipynb', '"id": "p"', '"id": "z"'))).toContain('"id": "z"');
    expect(await outcome(files, edit('n.ipynb', '"id": "p"', '"id": '))).toContain('no valid notebook');
  });
});
