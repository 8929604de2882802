import fs from 'node:fs';
import path from 'node:path';
import { expect, test } from 'vitest';
import { createRedactor } from '../../src/policy/redactor';
import { SavedProgress } from '../../src/vscode/review/saved-progress';
import { WindowState } from '../../src/vscode/window-state';
import { tempFolder } from '../support/project';

const KEY = 'key-of-the-provider-0123';
const DAY = 24 * 60 * 60_000;
const { mask } = createRedactor({ projectFolders: [], extraSecrets: () => [KEY] });

const open = (home, workspace) =>
  new WindowState({ home, workspace, mask, warn: (error) => expect.fail(String(error)) });
const filesIn = (home) =>
  fs.readdirSync(path.join(home, 'windows')).map((name) => path.join(home, 'windows', name));

async function visit(home, workspace, ...changes) {
  const state = open(home, workspace);
  const found = state.current;
  for (const change of changes) state.update(change);
  await state.dispose();
  return found;
}

test('each workspace gets back what it last had, and a damaged file is a fresh start', async () => {
  const home = tempFolder();
  await visit(home, 'a', { draft: 'One' }, { shownTask: 't' }, { draft: 'Two' });
  expect(await visit(home, 'a')).toEqual({ draft: 'Two', shownTask: 't' });
  expect(await visit(home, 'b')).toEqual({ draft: '' });
  fs.writeFileSync(filesIn(home)[0], '{"draft":');
  expect(await visit(home, 'a')).toEqual({ draft: '' });
});

test('what was typed with no folder follows into the next one, and no further', async () => {
  const home = tempFolder();
  await visit(home, undefined, { draft: 'Fix it' });
  const drafts = [];
  for (const workspace of ['a', 'b', 'a']) drafts.push((await visit(home, workspace)).draft);
  expect(drafts).toEqual(['Fix it', '', 'Fix it']);
});

test('a secret in a draft does not reach the disk', async () => {
  const home = tempFolder();
  await visit(home, 'a', { draft: `Why is ${KEY} refused?` });
  expect(fs.readFileSync(filesIn(home)[0], 'utf8')).toMatch(/Why is \[SECRET_\w+\] refused/);
});

test('a window with nothing to keep leaves no file, and one unused for 90 days is forgotten', async () => {
  const home = tempFolder();
  await visit(home, 'empty', { draft: 'Sent' }, { draft: '' });
  await visit(home, 'old', { draft: 'Old' });
  const left = [];
  for (const days of [89, 91]) {
    const state = open(home, 'another');
    state.prune(Date.now() + days * DAY);
    await state.dispose();
    left.push(filesIn(home).length);
  }
  expect(left).toEqual([1, 0]);
});

test("a review's progress lies with its task, counts for one approval, and brings no deleted task back", async () => {
  const folder = tempFolder();
  const files = { item: { base: 'a\n', text: 'b\n', verdict: 'accepted' } };
  const saved = new SavedProgress();
  const writing = saved.write(folder, 'first', files);
  expect(saved.read(folder, 'first')).toEqual(files);
  await writing;
  expect(['first', 'second'].map((id) => new SavedProgress().read(folder, id))).toEqual([files, {}]);
  await saved.write(folder, 'first', {});
  await saved.write(path.join(folder, 'deleted'), 'first', files);
  expect(fs.readdirSync(folder)).toEqual([]);
});
