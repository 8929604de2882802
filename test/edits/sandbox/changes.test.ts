import fs from 'node:fs';
import path from 'node:path';
import { expect, test } from 'vitest';
import { createSandboxes } from '../../../src/edits/sandbox/sandboxes';
import { initRepository, readText, runGit, tempFolder, writeFiles } from '../../support/project';
import { snapshot } from '../support';
import { paths, posix, sandboxed } from './support';

const LINES = 'one\ntwo\nthree\nfour\nfive\n';

test('starts from a dirty tree, which with all of .git is byte-identical after discard', async () => {
  const real = initRepository(
    tempFolder({ 'a.txt': 'a', 'b.txt': 'b', 'gone.txt': '', '.gitignore': 'gen/\n' }),
  );
  writeFiles(real, { 'a.txt': 'stashed' });
  runGit(real, 'stash', '-q');
  writeFiles(real, { 'b.txt': 'staged' });
  runGit(real, 'add', 'b.txt');
  runGit(real, 'config', 'core.autocrlf', 'true');
  writeFiles(real, { 'b.txt': 'dirty\n', 'new é.txt': 'untracked', 'gen/x.js': 'generated' });
  fs.rmSync(path.join(real, 'gone.txt'));
  for (const hook of ['post-checkout', 'reference-transaction', 'post-index-change']) {
    fs.writeFileSync(path.join(real, '.git/hooks', hook), `#!/bin/sh\ntouch "${real}/ran"\n`, {
      mode: 0o755,
    });
  }
  const before = snapshot(real);

  const { sandbox, folder } = await sandboxed(real);
  const names = ['a.txt', 'b.txt', 'new é.txt', 'gen/x.js'];
  expect(names.map((name) => readText(sandbox.folder, name))).toEqual([
    'a',
    'dirty\n',
    'untracked',
    'generated',
  ]);
  expect(fs.existsSync(path.join(sandbox.folder, 'gone.txt'))).toBe(false);
  expect([(await sandbox.compare()).changes, (await sandbox.compare()).leftOut, sandbox.leaks]).toEqual([
    [],
    [],
    [],
  ]);
  writeFiles(sandbox.folder, { 'a.txt': 'changed', 'gen/x.js': 'rebuilt' });
  await sandbox.discard();
  expect(snapshot(real)).toEqual(before);
  expect(fs.readdirSync(folder)).toEqual([]);
});

test("apply merges with the user's edit, and a true conflict writes nothing", async () => {
  const real = initRepository(tempFolder({ 'a.txt': LINES }));
  const { sandbox, apply } = await sandboxed(real);
  writeFiles(sandbox.folder, { 'a.txt': LINES.replace('one', '1'), 'new.txt': 'new' });
  writeFiles(real, { 'a.txt': LINES.replace('one', 'uno') });
  const before = snapshot(real);
  expect(await apply()).toEqual({ kind: 'conflict', paths: ['a.txt'] });
  expect(snapshot(real)).toEqual(before);
  writeFiles(real, { 'a.txt': LINES.replace('five', '5') });
  expect(await apply()).toMatchObject({ kind: 'applied', merged: ['a.txt'] });
  expect(readText(real, 'a.txt')).toBe('1\ntwo\nthree\nfour\n5\n');
});

test('binary files, encodings, modes and commits made inside all land, and undo takes them back', async () => {
  const real = initRepository(tempFolder({ 'a.png': Buffer.from([0, 1]), 'old.bin': '\0', 'run.sh': 'x' }));
  const { sandbox, apply, edits } = await sandboxed(real);
  writeFiles(sandbox.folder, {
    'a.png': Buffer.from([0, 2]),
    'deep/wide.txt': Buffer.from('\uFEFFé', 'utf16le'),
    'latin.txt': Buffer.from([0xe9]),
    'empty.txt': '',
  });
  fs.rmSync(path.join(sandbox.folder, 'old.bin'));
  fs.chmodSync(path.join(sandbox.folder, 'run.sh'), 0o755);
  runGit(sandbox.folder, 'add', '-A');
  runGit(sandbox.folder, 'commit', '-qm', 'Inside');
  const visible = (folder) => Object.entries(snapshot(folder)).filter(([name]) => !name.startsWith('.git'));
  const before = visible(real);
  expect(await apply()).toMatchObject({ kind: 'applied' });
  expect(visible(real)).toEqual(visible(sandbox.folder));
  await edits.of('task').undo({});
  expect(visible(real)).toEqual(before);
});

test.runIf(posix)('a folder below the root works, and what cannot be carried is named', async () => {
  const real = initRepository(tempFolder({ 'app/a.txt': 'a', 'top.txt': 't', '.gitignore': 'out\n' }));
  fs.symlinkSync(path.join(real, 'top.txt'), path.join(real, 'app/absolute'));
  const { sandbox } = await sandboxed(path.join(real, 'app'));
  writeFiles(sandbox.folder, { 'a.txt': 'b', absolute: 'through the link', '.env': 'K=1', 'out/x': '' });
  fs.symlinkSync('a.txt', path.join(sandbox.folder, 'link'));
  expect(readText(real, 'top.txt')).toBe('t');
  expect(await paths(sandbox)).toEqual(['a.txt']);
  expect((await sandbox.compare()).leftOut).toEqual([
    expect.stringContaining('.env holds secrets'),
    'link is a symbolic link.',
    '../top.txt is outside the project folder.',
    'out is ignored by git.',
  ]);
});

test('works before the first commit, and starts from unsaved text', async () => {
  const real = tempFolder({ 'a.txt': 'saved' });
  runGit(real, 'init', '-q');
  const before = snapshot(real);
  const editor = {
    view: () => ({ unsaved: [{ path: 'a.txt', text: 'typed' }] }),
    pythonPath: async () => undefined,
  };
  const { sandbox } = await sandboxed(real, editor);
  fs.appendFileSync(path.join(sandbox.folder, 'a.txt'), '!');
  expect((await sandbox.compare()).changes).toEqual([
    { path: 'a.txt', before: 'typed', after: 'typed!', flags: [] },
  ]);
  await sandbox.discard();
  expect(snapshot(real)).toEqual(before);
});

test("a submodule's files are there, and changes to them land", async () => {
  const library = initRepository(tempFolder({ 'lib.txt': 'lib' }));
  const real = initRepository(tempFolder({ 'a.txt': 'a' }));
  runGit(real, '-c', 'protocol.file.allow=always', 'submodule', '-q', 'add', library, 'sub');
  runGit(real, 'commit', '-qm', 'Add the submodule');
  const { sandbox, apply } = await sandboxed(real);
  expect(readText(sandbox.folder, 'sub/lib.txt')).toBe('lib');
  writeFiles(sandbox.folder, { 'sub/lib.txt': 'changed', 'sub/new.txt': 'new' });
  await apply();
  expect(runGit(path.join(real, 'sub'), 'status', '--short')).toBe(' M lib.txt\n?? new.txt\n');
});

test('says why there can be no sandbox', async () => {
  await expect(sandboxed(tempFolder())).rejects.toThrow('needs git');
  const real = initRepository(tempFolder({ '.gitignore': 'hidden\n', 'hidden/a.txt': '' }));
  await expect(sandboxed(path.join(real, 'hidden'))).rejects.toThrow('ignores this folder');
  const inside = createSandboxes({ projectFolder: real, folder: path.join(real, 'x') });
  await expect(inside.create('a')).rejects.toThrow('inside the project');
  await expect(inside.open('../a')).rejects.toThrow('not a sandbox');
});

test('carries a folder that became a file, and undo brings it back', async () => {
  const real = initRepository(tempFolder({ 'conf/deep/a.txt': 'a' }));
  const { sandbox, apply, edits } = await sandboxed(real);
  fs.rmSync(path.join(sandbox.folder, 'conf'), { recursive: true });
  writeFiles(sandbox.folder, { conf: 'one file' });
  expect(await apply()).toMatchObject({ kind: 'applied' });
  expect(readText(real, 'conf')).toBe('one file');
  await edits.of('task').undo({});
  expect(readText(real, 'conf/deep/a.txt')).toBe('a');
});

test("merges a change to a file with CR line ends with the user's own", async () => {
  const withCr = (text) => text.replaceAll('\n', '\r');
  const real = initRepository(tempFolder({ 'a.txt': withCr(LINES) }));
  const { sandbox, apply } = await sandboxed(real);
  writeFiles(sandbox.folder, { 'a.txt': withCr(LINES.replace('one', '1')) });
  writeFiles(real, { 'a.txt': withCr(LINES.replace('five', '5')) });
  await apply();
  expect(readText(real, 'a.txt')).toBe('1\rtwo\rthree\rfour\r5\r');
});

test("a moved file comes as a move, and the user's edit follows it", async () => {
  const files = {
    'a/one.txt': LINES,
    'a/two.txt': LINES,
    'a/wide.txt': Buffer.from('\uFEFFé', 'utf16le'),
    'a/x.png': Buffer.from([0, 1]),
    'a/empty': '',
  };
  const real = initRepository(tempFolder(files));
  const { sandbox, apply } = await sandboxed(real);
  fs.renameSync(path.join(sandbox.folder, 'a'), path.join(sandbox.folder, 'b'));
  fs.renameSync(path.join(sandbox.folder, 'b/one.txt'), path.join(sandbox.folder, 'b/z.txt'));
  const { changes, leftOut } = await sandbox.compare();
  expect([
    changes.filter(({ after }) => after !== null).map((file) => [file.path, file.movedFrom]),
    leftOut,
  ]).toEqual([
    [
      ['b/empty', undefined],
      ['b/two.txt', 'a/two.txt'],
      ['b/wide.txt', 'a/wide.txt'],
      ['b/x.png', 'a/x.png'],
      ['b/z.txt', 'a/one.txt'],
    ],
    [],
  ]);
  fs.appendFileSync(path.join(real, 'a/one.txt'), 'mine\n');
  expect(await apply()).toMatchObject({ kind: 'applied' });
  writeFiles(sandbox.folder, { 'b/z.txt': `${LINES}mine\n` });
  expect(snapshot(path.join(real, 'b'))).toEqual(snapshot(path.join(sandbox.folder, 'b')));
});

test('a file that was moved and edited is a move too, and an unlike one is not', async () => {
  const real = initRepository(tempFolder({ 'a.txt': LINES, 'b.txt': 'one\nsix\nseven\n' }));
  const { sandbox, apply } = await sandboxed(real);
  for (const name of ['a.txt', 'b.txt']) fs.rmSync(path.join(sandbox.folder, name));
  writeFiles(sandbox.folder, { 'moved.txt': LINES.replace('one', '1'), 'new.txt': 'one\neight\nnine\n' });
  expect((await sandbox.compare()).changes.map((file) => [file.path, file.movedFrom])).toEqual([
    ['a.txt', undefined],
    ['b.txt', undefined],
    ['moved.txt', 'a.txt'],
    ['new.txt', undefined],
  ]);
  writeFiles(real, { 'a.txt': LINES.replace('five', '5') });
  await apply();
  expect(readText(real, 'moved.txt')).toBe('1\ntwo\nthree\nfour\n5\n');
});

test('names a new file in an ignored folder that was there before', async () => {
  const { sandbox } = await sandboxed(initRepository(tempFolder({ '.gitignore': 'gen/', 'gen/a/x.js': '' })));
  writeFiles(sandbox.folder, { 'gen/a/new.js': 'work', 'gen/.cache/y': '' });
  expect(await sandbox.compare()).toEqual({ changes: [], leftOut: ['gen/a/new.js is ignored by git.'] });
});

test.runIf(posix)('no symbolic link leads back to the real folder', async () => {
  const outer = tempFolder({ 'real/a.txt': 'a' });
  const real = path.join(outer, 'real');
  fs.symlinkSync(real, path.join(outer, 'alias'));
  const links = {
    aliased: `${outer}/alias/a.txt`,
    dangling: `${outer}/alias/new.txt`,
    around: '../real/a.txt',
    root: real,
    above: '..',
  };
  for (const [name, target] of Object.entries(links)) fs.symlinkSync(target, path.join(real, name));
  const before = snapshot(initRepository(real));
  const { sandbox } = await sandboxed(real);
  for (const name of ['aliased', 'dangling', 'around', 'root/a.txt'])
    fs.appendFileSync(path.join(sandbox.folder, name), '!');
  expect([readText(sandbox.folder, 'a.txt'), fs.existsSync(path.join(sandbox.folder, 'above'))]).toEqual([
    'a!!!',
    false,
  ]);
  expect(snapshot(real)).toEqual(before);
});
