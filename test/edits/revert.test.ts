import { describe, expect, test } from 'vitest';
import { readText, writeFiles } from '../support/project';
import { create, edit, project } from './support';

/** A project of one file, which tasks edit by name and the user types in. */
async function oneFile(name, text) {
  const { folder, edits } = await project({ [name]: text });
  const read = () => readText(folder, name);
  const save = (next) => writeFiles(folder, { [name]: next });
  async function change(task, ...actions) {
    const set = await edits.of(task).stage(actions, { earlier: [], seenWhole: new Set([name]) });
    expect(await edits.of(task).apply(set)).toMatchObject({ kind: 'applied' });
    return set.id;
  }
  return {
    read,
    save,
    change,
    of: (task) => edits.of(task),
    type: (from, to) => save(read().replace(from, to)),
  };
}

describe.each(['\n', '\r\n'])('with the line end %j', (end) => {
  const lines = (words) => words.replaceAll(' ', end) + end;

  test('a forced undo takes only the lines that overlap, and a redo brings them back', async () => {
    const { read, change, type, of } = await oneFile('a.txt', lines('one two three four'));
    await change('task', edit('a.txt', 'four', '4'));
    type('one', 'top');
    type('4', 'same');
    await of('task').undo({ force: true });
    expect(read()).toBe(lines('top two three four'));
    await of('task').redo({});
    expect(read()).toBe(lines('top two three same'));
  });

  test('a forced redo takes only the lines that overlap, and an undo brings them back', async () => {
    const { read, change, type, of } = await oneFile('a.txt', lines('one two three four'));
    await change('task', edit('a.txt', 'four', 'iv'));
    await change('task', edit('a.txt', 'iv', '4'));
    await of('task').undo({});
    type('one', 'top');
    type('four', 'same');
    expect((await of('task').redo({})).kind).toBe('conflict');
    for (const force of [true, false]) {
      await of('task').redo({ force });
      expect(read()).toBe(lines('top two three 4'));
      expect((await of('task').sets()).map(({ paths }) => paths)).toEqual([['a.txt'], ['a.txt']]);
      await of('task').undo({});
      expect(read()).toBe(lines('top two three same'));
    }
  });

  test('appended tests are undone and redone in any order', async () => {
    const testOf = (name) => `\n\ndef test_${name}():\n    assert ${name}()\n`;
    const fileOf = (names) => `import lib\n${[...`o${names}`].map(testOf).join('')}`.replaceAll('\n', end);
    const { read, change, of } = await oneFile('test_lib.py', fileOf(''));
    for (const name of 'abcd') await change(name, create('test_lib.py', testOf(name), true));
    const standing = new Set('abcd');
    for (const name of 'bcbbadcabd') {
      const direction = standing.delete(name) ? 'undo' : standing.add(name) && 'redo';
      expect([direction, name, (await of(name)[direction]({})).kind]).toEqual([direction, name, 'reverted']);
      const order = [...read().matchAll(/test_([a-d])/g)].map(([, each]) => each);
      expect([read(), new Set(order)]).toEqual([fileOf(order.join('')), standing]);
    }
  });

  test('an undo leaves the function that was typed between two of its own', async () => {
    const functions = (names) => [...names].map((name) => `\nfunction ${name}() {\n  run();\n}\n`).join('');
    const fileOf = (names) => `start();\n${functions(names)}`.replaceAll('\n', end);
    const { read, save, change, of } = await oneFile('a.js', fileOf('o'));
    await change('task', create('a.js', functions('ab'), true));
    save(fileOf('oamb'));
    await of('task').undo({});
    expect(read()).toBe(fileOf('om'));
  });
});

test('an undo brings back the file that a forced redo replaced', async () => {
  const { folder, write, edits } = await project({});
  await write(create('new.txt', 'theirs\n'));
  await edits.of('task').undo({});
  writeFiles(folder, { 'new.txt': 'mine\n' });
  await edits.of('task').redo({ force: true });
  expect(readText(folder, 'new.txt')).toBe('theirs\n');
  await edits.of('task').undo({});
  expect(readText(folder, 'new.txt')).toBe('mine\n');
});

test('an undo of the whole task passes a follow-up that a forced redo overwrote', async () => {
  const { read, change, of } = await oneFile('a.txt', 'one\ntwo\n');
  await change('task', edit('a.txt', 'one', 'first'));
  await of('task').undo({});
  await change('task', edit('a.txt', 'one', 'second'));
  await of('task').redo({ force: true });
  expect(read()).toBe('first\ntwo\n');
  await of('task').undo({});
  expect(read()).toBe('one\ntwo\n');
});

describe('an import that the undone task brought', () => {
  const BODY = '\nfirst(1)\nsecond(2)\nthird(3)\n';

  test.each([
    ['a.py', 'import os', 'import os\nimport pytest', 'pytest.skip()'],
    ['a.py', 'import os', 'import os\nimport numpy.linalg as la', 'la.inv(1)'],
    ['a.py', 'from m import a', 'from m import a, b', 'b()'],
    ['a.js', "import a from 'a';", "import a from 'a';\nimport { b as c } from 'b';", 'c()'],
    ['a.js', "const a = require('a');", "const a = require('a');\nconst { b } = require('b');", 'b()'],
    ['a.go', '\t"fmt"', '\t"fmt"\n\t"net/url"', 'url.Parse()'],
    ['A.java', 'import a.B;', 'import a.B;\nimport java.util.List;', 'List.of()'],
    ['a.rs', 'use a::B;', 'use a::B;\nuse std::fmt;', 'fmt::format()'],
  ])('stays in %s while later lines use it: %j', async (name, before, after, use) => {
    for (const [added, head] of [
      [use, after],
      ['fourth(4)', before],
    ]) {
      const { read, save, change, of } = await oneFile(name, `${before}\n${BODY}`);
      await change('task', edit(name, before, after), edit(name, 'first(1)', use));
      save(`${read()}${added}\n`);
      const { left } = await of('task').undo({});
      expect(read()).toBe(`${head}\n${BODY}${added}\n`);
      expect(left).toEqual(head === after ? [expect.stringContaining(after.split('\n').at(-1).trim())] : []);
    }
  });
});

describe('a notebook that was run after the edit', () => {
  const cell = (source, output?) => ({
    cell_type: 'code',
    metadata: {},
    outputs: output ? [output] : [],
    source: [source],
  });
  const notebook = (...cells) => JSON.stringify({ cells, nbformat: 4, nbformat_minor: 4 }, null, 1);
  const START = [cell('size = 2', 'old'), cell('print(size)', '2'), cell('plot(data)', 'figure')];

  test('loses only the added cell', async () => {
    const { read, save, change, of } = await oneFile('n.ipynb', notebook(...START));
    await change('task', create('n.ipynb', '# %% cell\ntotal(rows)\n', true));
    const mine = [cell('size = 3', 'new'), cell('import mine', 'own'), START[1], START[2]];
    save(notebook(...mine, cell('total(rows)', '7')));
    await of('task').undo({});
    expect(read()).toBe(notebook(...mine));
  });

  test('gets a removed cell back with its output', async () => {
    const { read, save, change, of } = await oneFile('n.ipynb', notebook(...START));
    await change('task', edit('n.ipynb', '# %% cell 2\nprint(size)\n', ''));
    const run = [cell('size = 2', 'again'), cell('plot(data)', 'anew')];
    save(JSON.stringify(JSON.parse(notebook(...run))));
    await of('task').undo({});
    expect(JSON.parse(read()).cells).toEqual([run[0], START[1], run[1]]);
  });

  test('keeps its other cells when the undo is forced', async () => {
    const { read, save, change, of } = await oneFile('n.ipynb', notebook(...START));
    await change('task', edit('n.ipynb', 'plot(data)', 'plot(data, 1)'));
    save(notebook(cell('size = 3', 'new'), START[1], cell('plot(data, 2)', 'figure')));
    expect((await of('task').undo({})).kind).toBe('conflict');
    await of('task').undo({ force: true });
    expect(read()).toBe(notebook(cell('size = 3', 'new'), START[1], START[2]));
  });
});
