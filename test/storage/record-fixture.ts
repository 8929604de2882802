// `npm run fixture` records what this version stores, as new folders of fixtures/.
import fs from 'node:fs';
import { expect, it } from 'vitest';
import { createMemory } from '../../src/context/memory/memory';
import { UndoStore } from '../../src/edits/transaction/store';
import { SavedProgress } from '../../src/vscode/review/saved-progress';
import { WindowState } from '../../src/vscode/window-state';
import { CHECKS, create, goOn, project, read, step } from '../app/harness';
import { answering, backlogProject, solved, task as taskFor } from '../backlog/support';
import { BUG, done, edit, FIX, GOAL } from '../support/date-range';
import { initRepository } from '../support/project';
import { FIXTURES, record } from './fixture-files';

const PLAN = { status: 'done', message: '1. Compare inclusively.' };
const RIGHT = done(edit(BUG, FIX));
const VERSION = `v${fs.readdirSync(FIXTURES).filter((name) => /^v\d+$/.test(name)).length + 1}`;

it("records waiting cards, team runs and the project's stores", async () => {
  const replies = [
    ...[PLAN, RIGHT],
    ...[PLAN, done(edit(BUG, FIX), step('member'))],
    ...[goOn(read('src/price.js'), create('notes.txt')), done()],
    { ...RIGHT, plan: [{ step: 'Compare inclusively', state: 'doing' }] },
  ];
  const world = await project({ replies, mode: 'ask' });
  initRepository(world.folder);
  await world.session.dispose();
  const { session, ask, answer, take, task, dispatch, stores } = await world.reopen();
  const opened = await stores();

  await ask('/team 1 A finished run.');
  await answer();
  await answer({ accept: false });
  await dispatch('newTask');
  await ask('/team 1 A run under way.');
  await answer();
  await dispatch('newTask');
  await ask('Write notes.');
  await answer({ scope: 'project' });
  await take('mark-known');
  await opened.database.grants.update(opened.folder, (grants) =>
    grants.filter((grant) => grant.class === 'command'),
  );
  expect(await ask(GOAL)).toEqual({ kind: 'needs-you', what: 'approval' });
  const { id, approval } = task();

  await dispatch('saveFact', { text: 'Dates are whole days.' });
  await dispatch('trustProject', { digest: 'digest' });
  await opened.providers.add({ id: 'by-hand', kind: 'paste' });
  await opened.providers.prefer('free');
  const { workspace, clock } = opened.host;
  const shared = createMemory({
    records: opened.database.facts,
    workspace,
    shared: () => true,
    redactor: opened.redactor,
    clock,
  });
  await shared.add({ kind: 'fact', text: 'Prices are in cents.', source: 'user' });
  await new SavedProgress().write(opened.taskStore.folderOf(id), approval.id, {
    item: { base: 'a', text: 'b', verdict: 'accepted' },
  });
  const window = new WindowState({
    home: world.home,
    workspace: world.folder,
    mask: async (text) => text,
    warn: expect.fail,
  });
  window.update({ draft: 'Half a thought', shownTask: id });
  await window.dispose();
  await session.dispose();
  // As if a write of the same files had been interrupted.
  const undoStore = new UndoStore(opened.layout.edits, Infinity);
  const [{ files, newFolders }] = (await undoStore.readRecord(id)).sets;
  await undoStore.writeJournal({ taskId: id, transaction: 'interrupted', files, newFolders });

  await record(world, VERSION, /^(\.freecode\/|notes)/);
});

it('records a finished task, a sandbox and a paused task', async () => {
  const reply = (prompt) => {
    if (prompt.includes('Look around.')) return goOn({ type: 'search', query: `day${world.prompts.length}` });
    if (!prompt.includes('Replace the prices.')) return RIGHT;
    return world.prompts.length > 1 ? done() : done(create('src/price.js', 'exports.free = true;\n'));
  };
  const world = await project({ replies: [reply], settings: `${CHECKS}[ceilings]\nrequests = 3` });
  initRepository(world.folder);
  await world.session.dispose();
  const { session, ask, dispatch } = await world.reopen();
  expect(await ask('Replace the prices.')).toMatchObject({ status: 'done' });
  await dispatch('newTask');
  expect(await ask(`/sandbox ${GOAL}`)).toMatchObject({ verified: true });
  await dispatch('newTask');
  expect(await ask('Look around.')).toMatchObject({ kind: 'paused' });
  await session.dispose();
  await record(world, `${VERSION}-tasks`, /^src\/(price|range)\.js$/);
});

it('records a backlog', async () => {
  const world = await backlogProject({ count: 2, replies: [answering(solved)] });
  const { add, work, session } = await world.window();
  await add(taskFor(1));
  await work();
  await add(taskFor(2));
  await session.dispose();
  await record(world, `${VERSION}-backlog`, /^$/);
});
