import fs from 'node:fs';
import path from 'node:path';
import { expect, test } from 'vitest';
import { WindowState } from '../../src/vscode/window-state';
import { tempFolder } from '../support/project';

async function visit(home, workspace, ...changes) {
  const state = new WindowState(home, workspace, (error) => expect.fail(String(error)));
  const found = state.current;
  for (const change of changes) state.update(change);
  await state.dispose();
  return found;
}

test('each workspace gets back what it last had, and a damaged file is a fresh start', async () => {
  const home = tempFolder();
  await visit(home, 'a', { draft: 'One' }, { shownTask: 't' }, { draft: 'Two' });
  expect(await visit(home, 'a')).toEqual({ draft: 'Two', shownTask: 't', reviews: [] });
  expect(await visit(home, 'b')).toEqual({ draft: '', reviews: [] });
  const [name] = fs.readdirSync(path.join(home, 'windows'));
  fs.writeFileSync(path.join(home, 'windows', name), '{"draft":');
  expect(await visit(home, 'a')).toEqual({ draft: '', reviews: [] });
});

test('what was typed with no folder follows into the next one, and no further', async () => {
  const home = tempFolder();
  await visit(home, undefined, { draft: 'Fix it' });
  const drafts = [];
  for (const workspace of ['a', 'b', 'a']) drafts.push((await visit(home, workspace)).draft);
  expect(drafts).toEqual(['Fix it', '', 'Fix it']);
});
