// `npm run fixture` records what this version stores as the next folder of fixtures/.
import fs from 'node:fs';
import path from 'node:path';
import { expect, it } from 'vitest';
import { createMemory } from '../../src/context/memory/memory';
import { UndoStore } from '../../src/edits/transaction/store';
import { SavedProgress } from '../../src/vscode/review/saved-progress';
import { WindowState } from '../../src/vscode/window-state';
import { create, goOn, project, read, step } from '../app/harness';
import { BUG, done, edit, FIX, GOAL } from '../support/date-range';
import { initRepository } from '../support/project';
import { copyReplacing, FIXTURES, filesBelow, placeholders } from './fixture-files';

const PLAN = { status: 'done', message: '1. Compare inclusively.' };
const RIGHT = done(edit(BUG, FIX));
/** Settings, caches, locks and a sandbox's copy of the project. */
const NOT_STATE = /^config\.toml$|\/(index|tree)\/|\/owner$/;

it('records a fixture', async () => {
  const replies = [
    ...[PLAN, RIGHT],
    ...[PLAN, done(edit(BUG, FIX), step('member'))],
    ...[goOn(read('src/price.js'), create('notes.txt')), done(), done()],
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

  const fixture = path.join(FIXTURES, `v${fs.readdirSync(FIXTURES).length + 1}`);
  const pairs = placeholders(world).map((pair) => pair.toReversed());
  const state = filesBelow(world.home).filter((name) => !NOT_STATE.test(name));
  await copyReplacing(world.home, path.join(fixture, 'home'), state, pairs);
  const written = filesBelow(world.folder).filter((name) => /^(\.freecode\/|notes)/.test(name));
  await copyReplacing(world.folder, path.join(fixture, 'project'), written, pairs);
});
