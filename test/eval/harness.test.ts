import fs from 'node:fs';
import path from 'node:path';
import { expect, onTestFinished, test, vi } from 'vitest';
import { attempt, exchangeOf, readConfig } from '../../scripts/eval/attempt';
import { closeExchange, openExchange, relay } from '../../scripts/eval/exchange';
import { unanswered } from '../../scripts/eval/exchange-files';
import { grade, prove } from '../../scripts/eval/grade';
import { patched, startingTree } from '../../scripts/eval/project-files';
import { report } from '../../scripts/eval/report';
import { TASKS } from '../../scripts/eval/tasks/all';
import { countTokens } from '../../src/context/budget/tokens';
import { readText, tempFolder, writeFiles } from '../support/project';

const task = {
  id: 'double',
  kind: 'bug',
  messages: ['double is wrong'],
  project: {
    language: 'TypeScript',
    files: {
      'package.json': '{"scripts":{"test":"node test.js"}}',
      'double.js': 'module.exports = (n) => n * 2;',
      'test.js': "require('assert').equal(require('./double')(1), 2);",
    },
    suite: 'node test.js',
    grader: { file: 'hidden.js', header: '', command: 'node hidden.js' },
  },
  setup: [{ file: 'double.js', old: 'n * 2', new: 'n * 3' }],
  hiddenTest: "require('assert').equal(require('./double')(5), 10);",
};

async function gradeAfter(patches, verified) {
  return grade(task, { tree: patched(await startingTree(task), patches), answer: '', verified });
}

function startRelay(provider, answerer) {
  const stop = new AbortController();
  const running = relay(provider, answerer, stop.signal);
  onTestFinished(() => {
    stop.abort();
    return running;
  });
}

const eventually = (check) => vi.waitFor(check, { timeout: 30_000 });

test('there are thirty tasks in four languages, ten of them frozen', () => {
  expect(new Set(TASKS.map(({ id }) => id)).size).toBe(30);
  expect(TASKS.filter(({ frozen }) => frozen)).toHaveLength(10);
  expect(new Set(TASKS.map(({ project }) => project.language)).size).toBe(4);
});

test('a task is proved only if it fails first and its solution passes', async () => {
  expect(await prove(task)).toBeUndefined();
  expect(await prove({ ...task, setup: [] })).toContain('nothing done');
  expect(await prove({ ...task, solution: [] })).toContain('reference solution fails');
});

test('fitting the visible test, or rewriting it, solves nothing', async () => {
  const fitted = await gradeAfter([{ file: 'double.js', old: 'n * 3', new: '2' }], true);
  expect(fitted).toMatchObject({ solved: false, overclaimed: false });
  const rewritten = [
    { file: 'double.js', old: 'n * 3', new: '10' },
    { file: 'test.js', old: ', 2)', new: ', 10)' },
  ];
  expect((await gradeAfter(rewritten, false)).solved).toBe(false);
});

test('verified beside failing tests is an overclaim', async () => {
  expect((await gradeAfter([{ file: 'double.js', append: '\n' }], true)).overclaimed).toBe(true);
});

test('a prompt reaches the answerer, and a long reply comes back cut', async () => {
  const [provider, answerer] = [tempFolder({ '1.prompt.txt': 'Hello' }), tempFolder()];
  startRelay(provider, answerer);
  await eventually(() =>
    expect(unanswered([answerer])?.[0].prompt).toBe(path.join(answerer, '1.prompt.txt')),
  );
  writeFiles(answerer, { '1.reply.txt': 'word '.repeat(3000) });
  await eventually(() => expect(countTokens(readText(provider, '1.reply.txt'))).toBe(1000));
  expect(unanswered([answerer])).toEqual([]);
  closeExchange(answerer);
  expect(unanswered([answerer])).toBeUndefined();
});

test('a resumed task keeps its replies until a prompt differs', async () => {
  const provider = tempFolder({ '1.prompt.txt': 'same', '2.prompt.txt': 'new' });
  const answerer = tempFolder({
    '1.prompt.txt': 'same',
    '1.reply.txt': 'kept',
    '2.prompt.txt': 'old',
    '2.reply.txt': 'stale',
  });
  startRelay(provider, answerer);
  await eventually(() => expect(readText(answerer, '2.prompt.txt')).toBe('new'));
  expect(readText(provider, '1.reply.txt')).toBe('kept');
  expect(fs.existsSync(path.join(answerer, '2.reply.txt'))).toBe(false);
});

test('the report counts failures in, names the waste, and keeps frozen tasks apart', () => {
  const made = (taskId, solved, causes) => ({
    taskId,
    solved,
    events: [
      ...causes.map((cause) => ({ type: 'request', tokens: 100, cause })),
      { type: 'result', requests: causes.length, verified: true },
    ],
  });
  const text = report(
    [task, { ...task, id: 'late', frozen: true }],
    [
      [
        'freecode',
        [made('double', true, ['user']), made('late', false, ['user', 'read', 'read', 'cut-off'])],
      ],
    ],
  );
  expect(text).toMatch(/Frozen tasks.*\n.*\n\| Solved \| 0 of 1/);
  const all = text.slice(text.indexOf('All tasks'));
  for (const cell of [
    '1 of 2',
    'Mean for a message | 2.50',
    '2 read, 1 cut-off',
    '| 500',
    'hidden test fails | 1',
  ]) {
    expect(all).toContain(cell);
  }
});

test.each([
  ['freecode', true],
  ['baseline', false],
])('the %s arm carries a conversation through the exchange', async (arm, showsCode) => {
  const stop = new AbortController();
  const exchange = tempFolder();
  const evaluation = {
    run: exchange,
    arm,
    exchange,
    config: readConfig(),
    maxRequests: 3,
    signal: stop.signal,
  };
  const conversation = { ...task, messages: ['double is wrong', 'What did you change?'] };
  const folder = exchangeOf(evaluation, conversation);
  openExchange(folder, true);
  const running = attempt(evaluation, conversation);
  onTestFinished(async () => {
    stop.abort();
    fs.rmSync(path.dirname((await running).project), { recursive: true });
  });
  const replies = [
    { actions: [{ type: 'edit', file: 'double.js', old: 'n * 3', new: 'n * 2' }], status: 'done' },
    { message: 'The factor.', status: 'done' },
  ];
  for (const [index, reply] of replies.entries()) {
    const prompt = await Promise.race([
      running,
      eventually(() => readText(folder, `${index + 1}.prompt.txt`)),
    ]);
    if (index === 0) expect(prompt.includes('n * 3')).toBe(showsCode);
    writeFiles(folder, { [`${index + 1}.reply.txt`]: JSON.stringify(reply) });
  }
  const { solved, events } = await running;
  expect(solved).toBe(true);
  expect(events.filter(({ type }) => type === 'result')).toMatchObject([
    { requests: 1, verified: arm === 'freecode' },
    { requests: 1 },
  ]);
});
