import fs from 'node:fs';
import path from 'node:path';
import { describe, expect, test } from 'vitest';
import { placeIn } from '../../src/platform/workspace/locate';
import { openNodeWorkspace } from '../../src/platform/workspace/node-workspace';
import { initRepository, readText, tempFolder } from '../support/project';
import { workspaceContract } from './contract';

describe.each([
  ['with ripgrep where it is installed', {}],
  ['without ripgrep', { ripgrep: 'no-such-program' }],
])('%s', (_name, options) => {
  test.each(workspaceContract)('$name', async ({ run }) => {
    const folder = tempFolder();
    await run({ workspace: await openNodeWorkspace([folder], options), folder });
  });
});

test.skipIf(process.platform === 'win32')(
  'links that lead outside are outside, dangling or not',
  async () => {
    const [folder, outside] = [tempFolder(), tempFolder({ 'a.txt': 'a' })];
    fs.symlinkSync(outside, path.join(folder, 'dir'));
    fs.symlinkSync(path.join(outside, 'new.txt'), path.join(folder, 'dangling'));
    fs.symlinkSync('loop', path.join(folder, 'loop'));
    const workspace = await openNodeWorkspace([folder]);
    for (const name of ['dir/a.txt', 'dir/new/b.txt', 'dangling']) {
      await expect(workspace.writeText(name, 'x')).rejects.toMatchObject({ code: 'outside-workspace' });
    }
    await expect(workspace.locate('loop')).rejects.toThrow('loop of symbolic links');
    expect(await workspace.listFiles()).toEqual([]);
    expect(fs.readdirSync(outside)).toEqual(['a.txt']);
  },
);

test('on Windows other drives, shares and streams are outside', () => {
  const place = (file) => placeIn([{ name: 'app', folder: 'D:\\app' }], file, path.win32)?.path;
  expect(place('d:\\APP\\src\\a.ts')).toBe('src/a.ts');
  for (const file of ['C:\\app\\a.ts', '\\\\host\\app\\a.ts', 'D:\\app2\\a.ts', 'D:\\app\\.env::$DATA']) {
    expect(place(file)).toBeUndefined();
  }
});

test('files of one name in two roots stay apart', async () => {
  const folder = tempFolder({ 'a/app/x.ts': 'one', 'b/app/x.ts': 'two', 'b/app/only.ts': '' });
  const workspace = await openNodeWorkspace([path.join(folder, 'a/app'), path.join(folder, 'b/app')]);
  expect(await workspace.listFiles()).toEqual(['app-2/only.ts', 'app-2/x.ts', 'app/x.ts']);
  await workspace.writeText('app-2/x.ts', 'three');
  expect([readText(folder, 'a/app/x.ts'), readText(folder, 'b/app/x.ts')]).toEqual(['one', 'three']);
  expect((await workspace.locate('only.ts')).path).toBe('app-2/only.ts');
  await expect(workspace.locate('x.ts')).rejects.toThrow('several roots');
  const query = { pattern: 'three', regex: false, caseSensitive: true, limit: 9 };
  expect(await workspace.search(query, new AbortController().signal)).toMatchObject([{ path: 'app-2/x.ts' }]);
});

test("a folder below the repository's root obeys the rules above it", async () => {
  const files = { '.gitignore': 'dist\n', 'pkg/a.js': '', 'pkg/dist/a.js': '' };
  const folder = initRepository(tempFolder(files));
  const list = async (name) => (await openNodeWorkspace([path.join(folder, name)])).listFiles();
  expect([await list('pkg'), await list('pkg/dist')]).toEqual([['a.js'], ['a.js']]);
});

test('a pattern that backtracks without end is stopped', async () => {
  const workspace = await openNodeWorkspace([tempFolder({ 'a.txt': `${'a'.repeat(60)}é` })]);
  const query = { pattern: '(a+)+$', regex: true, caseSensitive: true, limit: 9 };
  await expect(workspace.search(query, new AbortController().signal)).rejects.toThrow('too long');
});
