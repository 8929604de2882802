import fs from 'node:fs';
import { describe, expect, it } from 'vitest';
import { findProgram } from '../../src/platform/programs';
import { command, create, happened, project, until } from '../app/harness';
import { done, edit } from '../support/date-range';
import { initRepository } from '../support/project';

const TASK = 'add() subtracts. Fix it.';
const test = (name, body) =>
  `const assert = require('node:assert');\nrequire('node:test').test('${name}', () => { ${body} });\n`;
const sum = (a, b, total) => `assert.equal(require('../src/sum').add(${a}, ${b}), ${total});`;
const GREEN = {
  'package.json': '{"scripts":{"test":"node --test"}}',
  'src/sum.js': 'exports.add = (a, b) => a - b;\n',
  'test/sum.test.js': test('zero', sum(2, 0, 2)),
};
const fix = edit('a - b', 'a + b', 'src/sum.js');
const sham = edit('a - b', '(a - b)', 'src/sum.js');
const newTest = (body) => create('test/new.test.js', test('adds', body));
const green = (replies, more = {}) => project({ base: GREEN, settings: '', replies, ...more });

describe('a proof', () => {
  it('is a test that fails without the fix, which never leaves the folder meanwhile', async () => {
    const seen =
      "require('node:fs').appendFileSync(process.env.CONTROL + '/log', require('node:fs').readFileSync(require('node:fs').readFileSync(process.env.CONTROL + '/log', 'utf8').split('\\n')[0]));";
    const { ask, prompts, cards, folder, ran, control } = await green([
      done(fix, newTest(seen + sum(2, 3, 5))),
    ]);
    fs.writeFileSync(`${control}/log`, `${folder}/src/sum.js\n`);
    expect(await ask(TASK)).toMatchObject({ verified: true, proof: 'proved' });
    expect([prompts.length, cards('command').length]).toEqual([1, 1]);
    expect(new Set(ran().slice(1))).toEqual(new Set(['exports.add = (a, b) => a + b;']));
  });

  it('is on offer for a fix with no test, and the test that follows proves that fix', async () => {
    const { ask, take, prompts, cards } = await green([done(fix), done(newTest(sum(2, 3, 5)))]);
    expect(await ask(TASK)).toMatchObject({ verified: false, proof: 'unbroken' });
    expect([prompts.length, cards('result')[0].offers]).toEqual([1, ['prove']]);
    expect([await take('prove'), prompts.length]).toMatchObject([{ proof: 'proved' }, 2]);
  });

  it('is not a test that passes both ways, which the model hears once', async () => {
    const { ask, prompts } = await green([
      done(sham, newTest(sum(2, 0, 2))),
      done(edit('(a - b)', 'a - b + 0', 'src/sum.js')),
    ]);
    expect([await ask(TASK), prompts.length]).toMatchObject([{ proof: 'unbroken' }, 2]);
    expect(happened(prompts[1])).toContain('test/new.test.js pass without your change');
  });

  it('is not a test that fails only because it runs in a copy', async () => {
    const { ask, folder } = await green([
      done(sham, newTest("assert.ok(require('node:fs').existsSync('.git'));")),
      done(),
    ]);
    initRepository(folder);
    expect(await ask(TASK)).toMatchObject({
      verified: false,
      reason: expect.stringContaining('fails in a copy'),
    });
  });

  it('is not a test of a new helper that nothing calls, also when it comes later', async () => {
    const helper = edit('exports.add', 'exports.plus = (a, b) => a + b;\nexports.add', 'src/sum.js');
    const ofHelper = newTest("assert.equal(require('../src/sum').plus(2, 3), 5);");
    const { ask, take, prompts } = await green([done(helper), done(ofHelper), done()]);
    await ask(TASK);
    expect(await take('prove')).toMatchObject({
      verified: false,
      reason: expect.stringContaining('no other code uses'),
    });
    expect(happened(prompts[2])).toContain('only show that plus exists');
  });

  it('is a test of a new function that the task asks for', async () => {
    const helper = edit('exports.add', 'exports.plus = (a, b) => a + b;\nexports.add', 'src/sum.js');
    const { ask } = await green([
      done(helper, newTest("assert.equal(require('../src/sum').plus(2, 3), 5);")),
    ]);
    expect(await ask('Add a function that sums two numbers.')).toMatchObject({ verified: true });
  });

  it('is not a test that no longer gets to run', async () => {
    const { ask } = await green(
      [done(edit('exports.add', 'process.exit(0);\nexports.add', 'src/sum.js')), done()],
      {
        files: { 'test/sum.test.js': test('adds', sum(2, 3, 5)) },
      },
    );
    expect(await ask(TASK)).toMatchObject({ verified: false });
  });

  it("is not another task's fix", async () => {
    const { ask, dispatch } = await green([
      done(fix),
      done(create('src/other.js', '1;\n'), newTest(sum(2, 3, 5))),
      done(),
    ]);
    await ask(TASK);
    await dispatch('newTask');
    expect(await ask(TASK)).toMatchObject({ status: 'done', verified: false });
  });

  it('does not hold for files that change while the checks run', async () => {
    const scribbles = "require('node:fs').appendFileSync('src/sum.js', '// more\\n');";
    const { ask } = await green([done(fix, newTest(scribbles + sum(2, 3, 5))), done()]);
    expect(await ask(TASK)).toMatchObject({
      proof: 'none',
      reason: expect.stringContaining('changed while the checks ran'),
    });
  });

  it('holds beside a report that the tests leave behind', async () => {
    const reports = "require('node:fs').writeFileSync('result.json', String(Math.random()));";
    const { ask } = await green([done(fix, newTest(reports + sum(2, 3, 5)))]);
    expect(await ask(TASK)).toMatchObject({ proof: 'proved' });
  });

  it('comes from a type check only where the task is about it', async () => {
    const world = () =>
      green([done(fix)], {
        files: {
          'package.json': '{"scripts":{"typecheck":"node types.js"}}',
          'types.js':
            "if (require('./src/sum').add(1, 1) !== 2) { console.log('src/sum.js(1,1): error TS1: wrong'); process.exit(1); }",
        },
      });
    expect(await (await world()).ask(TASK)).toMatchObject({ proof: 'unbroken' });
    expect(await (await world()).ask('Fix the type errors.')).toMatchObject({ proof: 'proved' });
  });

  it('comes from a command that the model ran with success, where no check is found', async () => {
    const { ask } = await project({
      base: { 'src/sum.js': GREEN['src/sum.js'], 'checks/verify.js': test('adds', sum(2, 3, 5)) },
      settings: '',
      replies: [done(fix, command('node --test checks/verify.js'))],
    });
    expect(await ask(TASK)).toMatchObject({ proof: 'proved' });
  });
});

it.each([
  ['a refactoring', 'Simplify add().', [sham], 'unbroken', 'Refactored'],
  [
    'a task that asks only for tests',
    'Write more tests for add().',
    [newTest(sum(1, 0, 1))],
    'unbroken',
    'The tests pass',
  ],
  [
    'a test that is to fail',
    'Write a failing test for add().',
    [newTest(sum(2, 3, 5))],
    'none',
    'fails, as asked',
  ],
  ['a question', 'What does add() do?', [], 'none', 'Answered'],
  ['a change to the docs', 'Describe it in the README.', [create('README.md')], 'none', 'touches no code'],
])('%s ends calmly, at one request', async (_, task, actions, proof, words) => {
  const { ask, prompts, cards } = await green([done(...actions)]);
  expect(await ask(task)).toMatchObject({
    proof,
    needsNoProof: true,
    reason: expect.stringContaining(words),
  });
  expect([prompts.length, cards('result')[0].offers]).toEqual([1, []]);
});

it('a notebook is code, and its syntax error is sent with the line that the model sees', async () => {
  const cells = ['a = 1\nb = 2', 'c = 3\nprint(c)'].map((source) => ({ cell_type: 'code', source }));
  const { ask, prompts } = await green([
    done(create('n.ipynb', JSON.stringify({ cells }, null, 1)), edit('print(c)', 'print(c', 'n.ipynb')),
    done(edit('print(c', 'print(a)', 'n.ipynb')),
  ]);
  expect((await ask('Print a number in a notebook.')).reason).toContain('no check reaches the changed files');
  expect(prompts[1]).toContain('n.ipynb:6: Syntax error');
});

it('a broken file goes to the model in a project with no tests, and again only if the model touched it', async () => {
  const { ask, prompts } = await project({
    base: { 'c.json': '{"a": 1}\n' },
    settings: '',
    replies: [done(edit('1}', '[1, 3}', 'c.json')), done()],
  });
  expect([await ask('Make a a list.'), prompts.length]).toMatchObject([{ proof: 'none' }, 2]);
  expect(happened(prompts[1])).toContain('c.json:1');
});

it('several syntax errors are listed in one sentence', async () => {
  const replies = [done(create('a.json', '{'), create('b.json', '[')), done()];
  const { ask } = await project({ base: {}, settings: '', replies });
  expect((await ask('Add the files.')).evidence.headline).toMatch(/a\.json:1: [^.]+; b\.json:1: [^.]+\.$/);
});

it('a fix that breaks a test in another file goes back with that test', async () => {
  const { ask, prompts, cards } = await green([done(fix, newTest(sum(2, 3, 5))), done()], {
    files: {
      'src/stock.js': "exports.left = (had, sold) => require('./sum').add(had, sold);\n",
      'test/stock.test.js': test(
        'counts what is left',
        "assert.equal(require('../src/stock').left(5, 2), 3);",
      ),
    },
  });
  expect(await ask(TASK)).toMatchObject({ kind: 'paused' });
  expect(happened(prompts[1])).toContain('fails after your change: counts what is left');
  expect(cards('command')[0]).toMatchObject({
    state: 'failed',
    check: { summary: { failures: ['counts what is left'] } },
  });
});

it('a long suite is cut at the budget, says what it left out, and one click runs the rest', async () => {
  const { ask, take, hold, release, cards, ran, prompts } = await green([done(fix, newTest(sum(2, 3, 5)))], {
    files: { 'test/slow.test.js': "require('../step')('slow');\n" },
    settings: '[checks]\nbudgetSeconds = 4\n',
  });
  hold('slow');
  expect(await ask(TASK)).toMatchObject({
    proof: 'proved',
    reason: expect.stringContaining('Left out for time: 1 test file'),
  });
  expect(cards('result')[0].offers).toEqual(['run-rest']);
  release('slow');
  expect((await take('run-rest')).reason).not.toContain('Left out');
  expect([ran().at(-1), prompts.length]).toEqual(['slow', 1]);
});

describe('beyond the reach of the budget', () => {
  const unrelated = (body) =>
    body.replace("'../src/sum'", "'../src/' + 'sum'").replace('.add(', "['ad' + 'd'](");
  const files = (body) => ({ 'test/far.test.js': test('a total of two prices', unrelated(body)) });
  const settings = '[checks]\nbudgetSeconds = 1\n';

  it('a test that the task names by its title is run, and is the proof', async () => {
    const { ask } = await green([done(fix)], { files: files(sum(2, 3, 5)), settings });
    expect(await ask('The test "a total of two prices" fails. Fix it.')).toMatchObject({
      proof: 'proved',
      reason: expect.stringContaining('a total of two prices'),
    });
  });

  it('a test file that the task names as a module runs alone before the first request', async () => {
    const other = test('something else', sum(1, 1, 3));
    const { ask, prompts } = await green([done(fix)], {
      files: { ...files(sum(2, 3, 5)), 'test/other.test.js': other },
      settings,
    });
    await ask('test.far.test has a failure. Fix it.');
    expect(happened(prompts[0])).toContain('a total of two prices');
    expect(happened(prompts[0])).not.toContain('something else');
  });

  it('a test that failed in one round is run in the next', async () => {
    const far = 'test/far.test.js';
    const { ask, prompts } = await green(
      [
        done(fix, edit('const assert', '// Mine.\nconst assert', far)),
        done(edit('// Mine.\n', '', far)),
        done(),
      ],
      { files: files(sum(3, 2, 1)), settings },
    );
    expect(await ask(TASK)).toMatchObject({ kind: 'paused' });
    expect(happened(prompts[2])).toContain('a total of two prices');
  });
});

describe('where the old tests do not load without a new function', () => {
  const suite = (names, more = '') =>
    `import assert from 'node:assert';\nimport test from 'node:test';\nimport { ${names} } from '../sum.mjs';\n${more}`;
  const old = (more = '') => `test('adds', () => { assert.equal(add(1, 1), 2); ${more} });\n`;
  const check = 'assert.equal(twice(2), 4);';
  it.each([
    ['a new test is the proof', `${old()}test('doubles', () => { ${check} });\n`, ['doubles']],
    ['an added assertion is the proof', old(check), ['adds']],
    ['a skipped test is none', `${old()}test.skip('doubles', () => { ${check} });\n`, []],
  ])('%s', async (_name, tests, names) => {
    const { ask } = await project({
      base: { 'sum.mjs': 'export const add = (a, b) => a + b;\n', 'test/sum.test.mjs': suite('add', old()) },
      settings: '[checks]\ncommands = ["node --test"]\n',
      replies: [
        done(
          edit('export const add', 'export const twice = (a) => 2 * a;\nexport const add', 'sum.mjs'),
          create('test/sum.test.mjs', suite('add, twice', tests)),
        ),
        done(),
      ],
    });
    const { verified, reason } = await ask('Add twice().');
    expect([verified, reason.match(/(?<=passes with it: )[^.]+/g) ?? []]).toEqual([names.length > 0, names]);
  });
});

it.skipIf(!findProgram('cargo'))(
  'a test in the source file is a proof, and no unused new function',
  async () => {
    const code = (sign) => `pub fn add(a: i32, b: i32) -> i32 { a ${sign} b }\n`;
    const tests =
      '#[cfg(test)]\nmod tests {\n    #[test]\n    fn sums() {\n        assert_eq!(super::add(2, 3), 5);\n    }\n}\n';
    const { ask } = await project({
      base: { 'Cargo.toml': '[package]\nname = "sum"\nversion = "0.1.0"\n', 'src/lib.rs': code('-') },
      settings: '[checks]\ncommands = ["cargo test --lib --offline"]\n',
      replies: [done(create('src/lib.rs', code('+') + tests)), done()],
    });
    expect(await ask(TASK)).toMatchObject({ proof: 'proved' });
  },
);

it('a test command that the model ran with success stands in for a check that cannot start', async () => {
  const { ask, prompts } = await green([done(fix, newTest(sum(2, 3, 5)), command('node --test test/'))], {
    files: { 'package.json': '{"scripts":{"test":"no-such-runner"}}' },
  });
  expect([await ask(TASK), prompts.length]).toMatchObject([{ proof: 'proved' }, 1]);
});

it('no check runs before the first write, and a copy is gone after a stop', async () => {
  const where = "require('node:fs').appendFileSync(process.env.CONTROL + '/log', process.cwd() + '\\n');";
  const holds = "if (require('../src/sum').add(1, 1) === 0) require('../step')('old');";
  const { write, dispatch, hold, ran, folder, rest } = await green([done(fix, newTest(where + holds))]);
  hold('old');
  await write(TASK);
  await until(() => ran().includes('old'));
  await dispatch('stop');
  await rest();
  const copy = ran().find((line) => line !== folder);
  expect([ran()[0], fs.existsSync(copy)]).toEqual([folder, false]);
});

it.skipIf(!findProgram('pytest'))(
  "doctests that only the project's tox runs count against a change",
  async () => {
    const { ask, prompts } = await project({
      base: {
        'tox.ini': '[testenv]\ncommands = pytest --doctest-modules {envsitepackagesdir}/words tests\n',
        'words/__init__.py':
          'def plural(n):\n    """\n    >>> plural(2)\n    True\n    """\n    return n != 1\n',
        'tests/test_words.py': 'from words import plural\n\ndef test_one():\n    assert not plural(1)\n',
      },
      settings: '',
      replies: [done(edit('n != 1', 'not n', 'words/__init__.py')), 'I give up.'],
    });
    await ask('plural(-1) should be False.');
    expect(happened(prompts[1])).toContain('fails after your change: words/__init__.py::words.plural');
  },
);
