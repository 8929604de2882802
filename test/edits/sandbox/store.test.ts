import fs from 'node:fs';
import path from 'node:path';
import { expect, test } from 'vitest';
import { createSandboxes } from '../../../src/edits/sandbox/sandboxes';
import { initRepository, runGit, tempFolder, writeFiles } from '../../support/project';
import { NEVER, paths, sandboxed, unready } from './support';

function interrupt(home) {
  for (const name of ['finished', 'manifest.json']) fs.rmSync(path.join(home, name));
}

test('survives a restart, and lists all but the unfinished, newest first', async () => {
  const real = initRepository(tempFolder({ 'a.txt': 'a' }));
  const { sandbox, sandboxes, folder } = await sandboxed(real);
  writeFiles(sandbox.folder, { 'a.txt': 'b' });
  for (const id of ['z', 'm', 'unfinished', 'damaged']) await sandboxes.create(id);
  interrupt(path.join(folder, 'unfinished'));
  writeFiles(folder, { 'damaged/manifest.json': '{' });

  const restarted = createSandboxes({ projectFolder: real, folder });
  expect(await restarted.list()).toEqual(['damaged', 'm', 'z', 'a']);
  expect(await restarted.open('unfinished')).toBeUndefined();
  await expect(restarted.create('a')).rejects.toThrow('exists');
  await expect(restarted.create('damaged')).rejects.toThrow('is damaged');
  expect(await paths(await restarted.open('a'))).toEqual(['a.txt']);
});

test('pruning removes only what is unfinished or unchanged', async () => {
  const real = initRepository(
    tempFolder({ 'a.txt': 'a', '.gitignore': 'node_modules', 'node_modules/x/x.js': '' }),
  );
  const { sandboxes, folder } = await unready(real);
  const edit = (tree) => writeFiles(tree, { 'a.txt': 'work' });
  const kept = {
    edited: edit,
    secret: (tree) => writeFiles(tree, { '.env': 'K=1' }),
    stashed(tree) {
      edit(tree);
      runGit(tree, 'stash', '-q');
    },
    branched(tree) {
      runGit(tree, 'switch', '-qc', 'side');
      edit(tree);
      runGit(tree, 'commit', '-qam', 'Work');
      runGit(tree, 'switch', '-q', 'main');
    },
    damaged: (tree) => writeFiles(tree, { '../manifest.json': '' }),
    unrecorded: (tree) => fs.rmSync(path.join(tree, '../manifest.json')),
    newer: (tree) => writeFiles(tree, { '../manifest.json': '{"version":99}' }),
    incomparable: (tree) => writeFiles(tree, { '../baseline': '' }),
  };
  const removed = {
    unchanged: () => {},
    unfinished: (tree) => interrupt(path.dirname(tree)),
  };
  for (const [id, change] of Object.entries({ ...kept, ...removed })) {
    const sandbox = await sandboxes.create(id);
    await sandbox.ready(NEVER);
    change(sandbox.folder);
  }
  await sandboxes.prune(['a']);
  const left = ['a', ...Object.keys(kept)].sort();
  expect([fs.readdirSync(folder).sort(), (await sandboxes.list()).sort()]).toEqual([left, left]);
});
