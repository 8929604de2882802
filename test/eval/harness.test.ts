import fs from 'node:fs';
import path from 'node:path';
import { expect, onTestFinished, test, vi } from 'vitest';
import { attemptAlone, attemptAsBacklog, exchangeOf, readConfig } from '../../scripts/eval/attempt';
import { checkOut, snapshot, takeSteps } from '../../scripts/eval/checkout';
import { create, edit } from '../../scripts/eval/edits';
import { closeExchange, openExchange, relay } from '../../scripts/eval/exchange';
import { unanswered } from '../../scripts/eval/exchange-files';
import { grade, prove } from '../../scripts/eval/grade';
import { report } from '../../scripts/eval/report';
import { readTasks } from '../../scripts/eval/task';
import { Turns } from '../../scripts/eval/turns';
import { countTokens } from '../../src/context/budget/tokens';
import { readText, tempFolder, writeFiles } from '../support/project';

const asserting = (name, input, output) =>
  `require('assert').equal(require('./${name}')(${input}), ${output});\n`;

const task = {
  id: 'double',
  language: 'JavaScript',
  messages: ['double is wrong'],
  project: {
    prepare: [
      create('package.json', '{"scripts":{"test":"node --test"}}'),
      create('double.js', 'module.exports = (n) => n * 3;\n'),
      create('half.js', 'module.exports = (n) => n / 4;\n'),
      create('a.test.js', asserting('double', 0, 0)),
    ],
  },
  fix: [edit('double.js', 'n * 3', 'n * 2')],
  test: [create('hidden.js', asserting('double', 5, 10))],
  commands: ['node hidden.js', 'node a.test.js'],
};

function startRelay(provider, answerer) {
  const stop = new AbortController();
  const idle = (waiting) => waiting;
  const running = relay({ provider, answerer, replyTokens: 1000, idle, signal: stop.signal });
  onTestFinished(() => {
    stop.abort();
    return running;
  });
}

const eventually = (check) => vi.waitFor(check, { timeout: 30_000 });

/** Runs the tasks through the built CLI, and answers its prompts in turn. */
async function answered(attempt, tasks, replies) {
  const stop = new AbortController();
  onTestFinished(() => stop.abort());
  const exchange = tempFolder();
  const turns = new Turns(1);
  const evaluation = {
    ...{ run: exchange, exchange, turns, checkouts: tempFolder(), signal: stop.signal },
    ...{ config: readConfig(), replyTokens: 1000, maxRequests: 3 },
  };
  const folder = exchangeOf(evaluation, tasks[0]);
  openExchange(folder);
  const running = turns.during(() => attempt(evaluation, tasks));
  for (const [index, reply] of replies.entries()) {
    await Promise.race([running, eventually(() => readText(folder, `${index + 1}.prompt.txt`))]);
    writeFiles(folder, { [`${index + 1}.reply.txt`]: JSON.stringify(reply) });
  }
  return running;
}

test('a file of tasks is read as an editor saved it, and a bad line is named', () => {
  const line = JSON.stringify(task);
  const folder = tempFolder({ good: `\uFEFF${line}\r\n\r\n`, bad: `${line}\n{"id":"x"}` });
  expect(readTasks(path.join(folder, 'good'))).toEqual([task]);
  expect(() => readTasks(path.join(folder, 'bad'))).toThrow(/line 2.*messages/s);
});

test('a task is proved only if it fails first and its solution passes', async () => {
  const checkouts = tempFolder();
  expect(await prove(task, checkouts)).toContain('node hidden.js failed');
  await expect(prove({ ...task, setup: task.fix }, checkouts)).rejects.toThrow('nothing done');
  await expect(prove({ ...task, fix: [] }, checkouts)).rejects.toThrow('reference solution fails');
});

test('fitting the hidden test and rewriting the old one solves nothing', async () => {
  const folder = await checkOut(task, tempFolder());
  const start = await snapshot(folder);
  await takeSteps(folder, [edit('double.js', 'n * 3', '10'), edit('a.test.js', ', 0)', ', 10)')]);
  const { solved, detail } = await grade(task, { folder, start, answer: '' });
  expect(solved).toBe(false);
  expect(detail).toContain('node a.test.js failed');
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

test('the report counts failures in, names further requests, and keeps frozen tasks apart', () => {
  const made = (taskId, solved, causes) => ({
    ...{ taskId, solved, diff: '+' },
    events: [
      ...causes.map((cause) => ({ type: 'request', tokens: 100, cause })),
      { type: 'reply', seconds: 3 },
      { type: 'result', requests: causes.length, verified: true, seconds: solved ? 5 : 12 },
    ],
  });
  const text = report(
    [task, { ...task, id: 'late', frozen: true }],
    [made('double', true, ['user']), made('late', false, ['user', 'read', 'read', 'cut-off'])],
  );
  for (const row of [
    'Solved | 1 of 1 | 0 of 1 | 1 of 2',
    'Mean for a task | 1.00 | 4.00 | 2.50',
    'none | 2 read, 1 cut-off',
    'confirms it | 1 of 1 | 0 of 1 | 1 of 2',
    '2 / 2 | 9 / 9',
  ])
    expect(text).toContain(row);
});

const withTest = (name, input, output) => ({
  ...create('a.test.js', asserting(name, input, output)),
  append: true,
});

test('a conversation goes through the exchange, and is graded', async () => {
  const [{ solved, events }] = await answered(
    attemptAlone,
    [{ ...task, messages: ['double is wrong', 'What did you change?'] }],
    [
      { actions: [...task.fix, withTest('double', 1, 2)], status: 'done' },
      { message: 'The factor.', status: 'done' },
    ],
  );
  expect(solved).toBe(true);
  expect(events.filter(({ type }) => type === 'result')).toMatchObject([
    { requests: 1, verified: true },
    { requests: 1 },
  ]);
});

test('the tasks of a backlog share a request, and each is graded without the others', async () => {
  const second = { ...task, id: 'half', messages: ['half is wrong'] };
  const actions = [
    ...[...task.fix, withTest('double', 1, 2)].map((action) => ({ ...action, task: 1 })),
    ...[edit('half.js', '/ 4', '/ 2'), withTest('half', 2, 1)].map((action) => ({ ...action, task: 2 })),
  ];
  const attempts = await answered(attemptAsBacklog, [task, second], [{ actions, status: 'done' }]);
  // Both have the first one's hidden test.
  expect(attempts.map(({ solved }) => solved)).toEqual([true, false]);
  expect(attempts[1].diff).toContain('n / 2');
  expect(report([task, second], attempts)).toContain('Requests | 1 |');
});
