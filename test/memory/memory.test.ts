import fs from 'node:fs';
import path from 'node:path';
import { expect, test } from 'vitest';
import { createMemory } from '../../src/context/memory/memory';
import { MAX_FACTS } from '../../src/context/memory/shelves';
import { openNodeWorkspace } from '../../src/platform/workspace/node-workspace';
import { createRedactor } from '../../src/policy/redactor';
import { openProjectDatabase } from '../../src/storage/project-database';
import { fakeClock } from '../support/clock';
import { initRepository, runGit, tempFolder, writeFiles } from '../support/project';

const [USER, MODEL] = [{ by: 'user' }, { by: 'model' }];

async function open(folder, { shared = false, state = tempFolder() } = {}) {
  const clock = fakeClock();
  const memory = createMemory({
    records: openProjectDatabase(state).facts,
    workspace: await openNodeWorkspace([folder]),
    shared: () => shared,
    redactor: createRedactor({ projectFolders: [folder], extraSecrets: () => [] }),
    clock,
  });
  const add = (text, source = 'model') => {
    clock.advance(1_000);
    return memory.add({ kind: 'fact', text, source });
  };
  const texts = async (query = '') => (await memory.search(query)).map(({ text }) => text);
  return { memory, add, texts };
}

test('facts last across processes, and nothing is written into the project', async () => {
  const [folder, state] = [tempFolder(), tempFolder()];
  const first = await open(folder, { state });
  const kept = await first.add('Builds use make');
  await first.memory.remove((await first.add('Wrong')).id, USER);
  await first.memory.change(kept.id, 'Builds use ninja', USER);
  expect(await (await open(folder, { state })).memory.search('')).toEqual([
    { ...kept, text: 'Builds use ninja', source: 'user', date: '2030-01-15T12:00:02.000Z', stale: false },
  ]);
  expect(fs.readdirSync(folder)).toEqual([]);
});

test('a search gives only what matches, the rarest words first', async () => {
  const { add, texts } = await open(tempFolder());
  const facts = ['parseInvoice is tested', 'Tests need the database', 'Tests are slow', 'The logo is blue'];
  for (const text of facts) await add(text);
  expect(await texts('Fix the test for invoices')).toEqual([facts[0], facts[2], facts[1]]);
  expect(await texts()).toEqual(facts.toReversed());
});

test('a fact is stale once its file changes, and fresh when it is said again', async () => {
  const folder = tempFolder({ 'src/a.ts': 'one\n', 'my notes.md': '' });
  const { memory, add } = await open(folder);
  const text = 'See `my notes.md`, ../outside.ts and src/a.ts.';
  const staleness = async () => (await memory.search('')).map(({ stale }) => stale);
  expect(Object.keys((await add(text)).files)).toEqual(['src/a.ts', 'my notes.md']);
  writeFiles(folder, { 'src/a.ts': 'one\r\n' });
  expect(await staleness()).toEqual([false]);
  writeFiles(folder, { 'src/a.ts': 'two\n' });
  expect(await staleness()).toEqual([true]);
  await add(text);
  expect(await staleness()).toEqual([false]);
});

test("the same fact is kept once, and stays the user's", async () => {
  const { memory, add } = await open(tempFolder());
  await Promise.all([add('Use tabs', 'user'), add('use  tabs.')]);
  expect(await memory.search('')).toMatchObject([{ source: 'user' }]);
});

test.each([false, true])("the model cannot touch the user's fact by any way (shared: %s)", async (shared) => {
  const { memory, add } = await open(tempFolder(), { shared });
  await add('Set API_URL');
  const mine = await add('Set API_URL', 'user');
  await add('set api_url.');
  const twin = await add('Something else');
  await memory.change(twin.id, 'set api_url', MODEL);
  for (const { id } of [mine, twin]) {
    await expect(memory.change(id, 'Other', MODEL)).rejects.toMatchObject({ code: 'conflict' });
    await expect(memory.remove(id, MODEL)).rejects.toMatchObject({ code: 'conflict' });
  }
  expect(await memory.search('')).toEqual([{ ...mine, text: 'Set API_URL', source: 'user', stale: false }]);
});

test("a full memory drops its oldest fact that is not the user's", async () => {
  const { add, texts } = await open(tempFolder());
  await add('Mine', 'user');
  for (let number = 1; number <= MAX_FACTS; number++) await add(`Fact ${number}`);
  const all = await texts();
  expect(all).toHaveLength(MAX_FACTS);
  expect(all.slice(-2)).toEqual(['Fact 2', 'Mine']);
});

test('secrets are masked, and bad input is refused', async () => {
  const { memory, add } = await open(tempFolder({ '.env': 'TOKEN=planted-value' }));
  expect((await add('Log in with planted-value')).text).not.toContain('planted-value');
  await expect(add(' ')).rejects.toMatchObject({ code: 'usage' });
  await expect(add('x'.repeat(3_000))).rejects.toMatchObject({ code: 'too-large' });
  await expect(memory.remove('../../a', USER)).rejects.toMatchObject({ code: 'not-found' });
});

test("a repository's fact files count only when sharing is on", async () => {
  const stored = { kind: 'fact', text: 'Café', source: 'user', date: '2030-01-01' };
  const folder = tempFolder({ '.freecode/memory/a.json': `\uFEFF${JSON.stringify(stored)}\r\n` });
  expect(await (await open(folder)).texts()).toEqual([]);
  expect(await (await open(folder, { shared: true })).texts()).toEqual(['Café']);
});

test('two clones share facts through git, with a deletion and a conflict', async () => {
  const [here, there] = [initRepository(tempFolder()), tempFolder()];
  const commit = (folder) => {
    runGit(folder, 'add', '-A');
    runGit(folder, 'commit', '-qm', 'Facts');
  };
  const first = await open(here, { shared: true });
  const [disputed, dropped] = [await first.add('Deploy on Monday'), await first.add('Old news')];
  commit(here);
  runGit(there, 'clone', '-q', '-c', 'user.name=Test', '-c', 'user.email=test@example.invalid', here, '.');
  const second = await open(there, { shared: true });
  expect(await second.texts()).toEqual(['Old news', 'Deploy on Monday']);

  await first.memory.remove(dropped.id, USER);
  await first.memory.change(disputed.id, 'Deploy on Tuesday', USER);
  await second.memory.change(disputed.id, 'Deploy on Friday', USER);
  for (const clone of [first, second]) await clone.add('Both learned this');
  for (const folder of [here, there]) commit(folder);
  expect(() => runGit(there, 'pull', '-q', '--no-rebase')).toThrow();

  const file = `.freecode/memory/${disputed.id}.json`;
  expect(await second.texts()).toEqual(['Both learned this']);
  expect(await second.memory.conflicts()).toEqual([file]);
  runGit(there, 'checkout', '-q', '--theirs', file);
  expect(await second.texts('deploy')).toEqual(['Deploy on Tuesday']);
  await second.memory.remove((await second.memory.search('learned'))[0].id, USER);
  expect(fs.readdirSync(path.join(there, '.freecode/memory'))).toEqual([`${disputed.id}.json`]);
});
