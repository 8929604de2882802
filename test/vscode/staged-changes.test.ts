import { expect, test } from 'vitest';
import { describeChanges, pendingChanges } from '../../src/vscode/staged-changes';
import { initRepository, runGit, tempFolder, writeFiles } from '../support/project';

const messageIn = async (folder) => describeChanges(await pendingChanges(folder));

test('describes all changes until some are staged, and then only those', async () => {
  const folder = initRepository(tempFolder({ 'src/a.ts': 'a', 'src/old é.ts': 'some text' }));
  expect(await pendingChanges(folder)).toEqual([]);
  writeFiles(folder, { 'src/a.ts': 'b', 'docs/new.md': '' });
  expect(await messageIn(folder)).toBe('Update a.ts; add new.md\n\n- Update src/a.ts\n- Add docs/new.md');
  runGit(folder, 'mv', 'src/old é.ts', 'src/b.ts');
  expect(await messageIn(folder)).toBe('Rename src/old é.ts to src/b.ts');
});

test('counts files that are too many to name', () => {
  const changes = Array.from({ length: 25 }, (_, index) => ({
    verb: 'Add',
    path: `src/ui/${index}/part${index}.ts`,
  }));
  const lines = describeChanges(changes).split('\n');
  expect([lines[0], lines.at(-1)]).toEqual(['Add 25 files in src/ui', '- and 5 more']);
});
