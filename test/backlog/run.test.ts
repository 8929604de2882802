import { expect, it } from 'vitest';
import { NO_CHECKS, slowly, until } from '../app/harness';
import { fakeClock } from '../support/clock';
import { writeFiles } from '../support/project';
import {
  answering,
  asked,
  backlogProject,
  change,
  DONE,
  fix,
  solved,
  source,
  standings,
  task,
  testOf,
} from './support';

const tasks = (count) => Array.from({ length: count }, (_, at) => task(at + 1));

it('proves three tasks apart in one request, and lands each as a commit that its own task can undo', async () => {
  const world = await backlogProject({ count: 3, replies: [answering(solved)] });
  const { add, work, act, items, session, dispatch } = await world.window();
  await add(...tasks(3));
  const done = await work();
  expect([standings(done), world.prompts.length]).toEqual([['proved', 'proved', 'proved'], 1]);
  expect(done[1].files.map(({ path }) => path)).toEqual(['src/m2.js', 'test/m2.test.js']);
  expect(world.prompts[0].split(source(2))).toHaveLength(2);
  expect([world.git('status', '--short'), world.stored('sandboxes'), await session.history('')]).toEqual([
    '',
    [],
    [],
  ]);

  await act({ do: 'apply', ids: [done[0].id, done[2].id], commit: true });
  expect(standings(await items())).toEqual(['applied', 'proved', 'applied']);
  expect(world.git('log', '-2', '--format=', '--name-only').split('\n')).toEqual([
    'src/m3.js',
    'test/m3.test.js',
    'src/m1.js',
    'test/m1.test.js',
  ]);
  await dispatch('undo', { taskId: done[0].id });
  expect([1, 2, 3].map((n) => world.read(`src/m${n}.js`))).toEqual([source(1), source(2), source(3, 3)]);
  expect((await items()).map(({ result }) => result.undone)).toEqual([true, undefined, undefined]);
});

it('sends what failed, was left out or lacks a proof together, and drops a test that proves nothing', async () => {
  const first = { 1: fix(1, 7) + testOf(1) + DONE, 3: fix(3) + DONE, 4: fix(4, 9) + DONE };
  const second = { 1: fix(1, 1, 7) + DONE, 2: solved(2), 3: testOf(3) + DONE, 4: testOf(4) + DONE };
  const old = {
    'test/old.test.js':
      "require('node:test')('loads', () => [3, 4].map((n) => require('../src/m' + n)['value' + n]()));\n",
  };
  const world = await backlogProject({
    count: 4,
    files: old,
    replies: [first, second].map((each) => answering((n) => each[n])),
  });
  const { add, work } = await world.window();
  await add(...tasks(4));
  const done = await work();
  expect([standings(done), world.prompts.length]).toEqual([['proved', 'proved', 'proved', 'unbroken'], 2]);
  expect(world.prompts[1]).toMatch(/# Task 1\n[\s\S]*fails after your change[\s\S]*# Task 2\n/);
  expect(done[3].files.map(({ path }) => path)).toEqual(['src/m4.js']);
  expect(done[3].result.reason).toContain('A request for a proof gave none');
});

it('sends smaller requests to a model that names no task, and guesses at nothing', async () => {
  const world = await backlogProject({
    count: 4,
    settings: NO_CHECKS,
    replies: [
      (prompt) =>
        asked(prompt)
          .map((n) => fix(n))
          .join('') + DONE,
    ],
  });
  const { add, work } = await world.window();
  await add(...tasks(4));
  const done = await work();
  expect(world.prompts.map((prompt) => asked(prompt).length)).toEqual([4, 2, 1, 1, 1, 1]);
  expect(done.map(({ files }) => files.map(({ path }) => path).join())).toEqual(
    [1, 2, 3, 4].map((n) => `src/m${n}.js`),
  );
});

it('sets aside a question and a command, and runs that command once the terms allow it', async () => {
  const answers = {
    1: 'STATUS: needs_input\nMESSAGE: Which one?\n',
    2: `${fix(2)}RUN: node src/m2.js\n${DONE}`,
    3: fix(3) + DONE,
  };
  const world = await backlogProject({
    count: 3,
    settings: NO_CHECKS,
    replies: [answering((n) => answers[n]), fix(1) + DONE],
  });
  const { add, work, act, ask, take, rest, items } = await world.window();
  await add(...tasks(3));
  const aside = await work();
  expect([standings(aside), world.stored('sandboxes')]).toEqual([['needs-you', 'needs-you', 'none'], []]);
  expect([aside[0].result.reason, aside[1].result.reason]).toEqual([
    expect.stringContaining('Which one?'),
    'It needs your permission for: node src/m2.js.',
  ]);
  expect([standings(await work({ commands: ['node src/m2.js'] })), world.prompts.length]).toEqual([
    ['needs-you', 'none', 'none'],
    1,
  ]);

  await act({ do: 'continue', id: aside[0].id });
  await ask('The first');
  expect([world.prompts[1].includes('Which one?'), world.read('src/m1.js')]).toEqual([true, source(1)]);
  await take('apply-sandbox');
  await act({ do: 'continue', id: aside[2].id });
  await rest();
  await take('apply-sandbox');
  expect([world.read('src/m1.js'), world.read('src/m3.js'), (await items()).length]).toEqual([
    source(1, 1),
    source(3, 3),
    1,
  ]);
});

it('lands no task that breaks with another or clashes with the project, and runs it again if asked', async () => {
  const apart =
    "require('node:test')('apart', () => require('node:assert').ok(!(require('../src/m1').value1() && require('../src/m2').value2())));\n";
  const world = await backlogProject({
    count: 3,
    files: { 'test/apart.test.js': apart },
    replies: [answering(solved), fix(3, 3, 5) + testOf(3) + DONE, 'STATUS: needs_input\nMESSAGE: Which?\n'],
  });
  const { add, work, act, items, rest, cards, answer } = await world.window();
  await add(...tasks(3));
  const ids = (await work()).map(({ id }) => id);
  writeFiles(world.folder, { 'src/m3.js': source(3, 5) });
  await act({ do: 'apply', ids, commit: false });
  const after = await items();
  expect(standings(after)).toEqual(['applied', 'conflict', 'conflict']);
  expect(after[1].result.reason).toMatch(/With the tasks before it.*apart.*node --test: failed/);
  expect([1, 2, 3].map((n) => world.read(`src/m${n}.js`))).toEqual([source(1, 1), source(2), source(3, 5)]);
  await act({ do: 'again', id: ids[2] });
  expect(standings(await work())).toEqual(['conflict', 'proved']);

  await act({ do: 'continue', id: ids[1] });
  await rest();
  expect(cards('result').map(({ result }) => result.verified)).toEqual([false]);
  expect(cards('changes').map(({ isPast }) => isPast)).toEqual([true]);
  await answer();
  expect(world.prompts[2]).toContain('apart');
});

it("keeps to its limit, leaves the user's part of the day, and goes on after the reset", async () => {
  const clock = fakeClock({ skipsUpTo: 1000 });
  const provider = 'replyTokens = 300\nrequestsPerDay = 4';
  const world = await backlogProject({
    count: 4,
    provider,
    settings: NO_CHECKS,
    replies: [answering((n) => fix(n) + DONE)],
  });
  const { add, work, start, backlog, ask } = await world.window({ clock });
  await add(...tasks(3));
  expect(standings(await work({ mostRequests: 1 }))).toEqual(['none', 'waiting', 'waiting']);
  await start({ reserve: 2 });
  await until(async () => (await backlog.view()).wait?.kind === 'quota');
  await ask(task(4));
  expect(world.prompts.flatMap(asked)).toEqual([1, 2, 4]);
  clock.advance(25 * 3_600_000);
  await backlog.settled();
  expect(world.prompts.flatMap(asked)).toEqual([1, 2, 4, 3]);
});

it('goes on after a reload without asking again, and leaves out what was removed meanwhile', async () => {
  const reply = slowly([1, 2, 3].map((n) => `TASK: ${n}\n${solved(n)}`).join(''));
  const world = await backlogProject({ count: 3, replies: [reply] });
  const first = await world.window();
  await first.add(...tasks(3));
  await first.start();
  await until(() => world.prompts.length > 0);
  await first.act({ do: 'remove', id: (await first.items())[1].id });
  await expect((await world.window()).start()).rejects.toThrow('running already');
  expect((await first.backlog.view()).summary).toContain('sent 1 request');
  reply.release();
  await until(async () => (await first.items())[0].cost.requests > 0);
  await first.session.dispose();
  const second = await world.window();
  await second.session.restore();
  await second.backlog.settled();
  expect([standings(await second.items()), world.prompts.length, world.stored('tasks').length]).toEqual([
    ['proved', 'proved'],
    1,
    2,
  ]);
});

it('takes tasks from comments and failing tests, keeps their order, and refuses too many', async () => {
  const files = {
    'src/m2.js': `// TODO: give two\n// as a number.\n// Unrelated.\n// TODO\n${source(2)}`,
    'test/m1.test.js': testOf(1).split('\n')[2],
    '.freecodeignore': 'private.js\n',
    'private.js': '// TODO: keep this to ourselves\n',
  };
  const world = await backlogProject({ count: 2, files, replies: [DONE] });
  const { act, add, items } = await world.window();
  for (const from of ['todos', 'tests', 'todos']) await act({ do: 'gather', from });
  await add('Third');
  await act({ do: 'move', id: (await items())[2].id, by: -1 });
  await act({ do: 'edit', id: (await items())[1].id, text: 'Second' });
  await expect(add(...tasks(198))).rejects.toThrow('the backlog holds 200');
  expect((await items()).map(({ text }) => text)).toEqual([
    'give two as a number.\nThat is the comment at @src/m2.js:1. Do what it asks, and remove it.',
    'Second',
    expect.stringMatching(/^Fix the failing test in test\/m1\.test\.js: ".*value1"$/),
  ]);
  expect(world.prompts).toEqual([]);
});

it('is worked from the terminal, where nothing runs unasked without --yes', async () => {
  const world = await backlogProject({
    count: 2,
    files: { 'list.md': `- [ ] ${task(2)}\n` },
    replies: [answering(solved)],
  });
  const lines = ({ stdout }) =>
    stdout
      .trim()
      .split('\n')
      .map((line) => JSON.parse(line));
  await world.run('queue', 'add', task(1), '--from', 'list.md');
  const unasked = await world.run('queue', 'run', '--json');
  expect([unasked.code, lines(unasked).map(({ type, status }) => status ?? type)]).toEqual([
    3,
    ['request', 'needs_input', 'needs_input'],
  ]);
  const ran = await world.run('queue', 'run', '--yes', '--json');
  expect([ran.code, lines(ran)]).toMatchObject([
    0,
    [1, 2].map(() => ({ type: 'result', proof: 'proved', verified: true, requests: 1 })),
  ]);
  expect((await world.run('queue', 'apply', '--proved', '--yes')).code).toBe(0);
  expect(lines(await world.run('queue', 'list', '--json'))).toMatchObject([
    { state: 'applied' },
    { state: 'applied' },
  ]);
  await world.run('undo');
  expect([world.read('src/m1.js'), world.read('src/m2.js')]).toEqual([source(1, 1), source(2)]);
  expect((await world.run('queue', 'apply', 'nothing')).code).toBe(2);
});

it("masks a secret in a result's evidence", async () => {
  const secret = 'hunter2-very-private-value';
  const files = {
    '.env': `DB_PASSWORD=${secret}\n`,
    'test/m1.test.js': `require('node:test')('value1 with ${secret}', () => require('node:assert').equal(require('../src/m1').value1(), 1));\n`,
  };
  const world = await backlogProject({ count: 1, files, replies: [fix(1) + DONE] });
  const { add, work } = await world.window();
  await add(task(1));
  const [{ result }] = await work();
  expect(JSON.stringify(result.evidence)).toContain('value1 with [SECRET_');
  expect(JSON.stringify(result)).not.toContain(secret);
});

it('commits a task under the words of its fix, not those of a proof that failed', async () => {
  const replies = [`${fix(1)}${DONE}MESSAGE: It gives one.\n`, `${DONE}MESSAGE: I cannot.\n`];
  const world = await backlogProject({ count: 1, replies });
  const { add, work, act } = await world.window();
  await add(task(1));
  const [{ id, result }] = await work();
  expect(result.reason).toMatch(/A request for a proof gave none\.$/);
  await act({ do: 'apply', ids: [id], commit: true });
  expect(world.git('log', '-1', '--format=%B')).toBe(`${task(1)}\n\nIt gives one.`);
});

it('lands tasks that each add a test at the end of one file, and undoes each alone', async () => {
  const testFor = (n) =>
    `\nrequire('node:test')('value${n}', () => {\n  require('node:assert').equal(require('../src/m${n}').value${n}(), ${n});\n});\n`;
  const append = (n) => `APPEND: test/old.test.js\n<<<<<<< CONTENT\n${testFor(n)}>>>>>>> END\n`;
  const world = await backlogProject({ count: 3, replies: [answering((n) => fix(n) + append(n) + DONE)] });
  const old = world.read('test/old.test.js');
  const { add, work, act, items, dispatch } = await world.window();
  await add(...tasks(3));
  const ids = (await work()).map(({ id }) => id);
  await act({ do: 'apply', ids, commit: true });
  expect(standings(await items())).toEqual(['applied', 'applied', 'applied']);
  expect(world.read('test/old.test.js')).toBe(old + [1, 2, 3].map(testFor).join(''));
  expect([world.git('status', '--short'), world.git('rev-list', '--count', 'HEAD')]).toEqual(['', '4']);
  for (const [undone, left] of [
    [1, [1, 3]],
    [0, [3]],
    [2, []],
  ]) {
    await dispatch('undo', { taskId: ids[undone] });
    expect(world.read('test/old.test.js')).toBe(old + left.map(testFor).join(''));
  }
});

it("guards a task's test from its follow-up, also once their sandbox is applied", async () => {
  const asks = 'STATUS: needs_input\nMESSAGE: It fails. What now?\n';
  const bend = change('test/m1.test.js', 'value1(), 1));\n', 'value1(), 7));\n');
  const world = await backlogProject({ count: 1, replies: [solved(1), fix(1, 7, 1) + asks, bend + DONE] });
  const { add, work, act, ask, take, rest, answer, task: shown } = await world.window();
  const approving = async (step) => {
    let result = await step;
    while (shown().approval) result = await answer();
    return result;
  };
  await add(task(1));
  await act({ do: 'continue', id: (await work())[0].id });
  await approving(rest());
  await approving(ask('Tidy that up'));
  await approving(take('apply-sandbox'));
  expect(world.read('src/m1.js')).toBe(source(1, 7));
  expect((await approving(ask('Go on'))).reason).toContain('the checks were changed');
});
