import { execFileSync, spawnSync } from 'node:child_process';
import fs from 'node:fs';
import path from 'node:path';
import { describe, expect, test } from 'vitest';
import { createSandboxes } from '../../src/edits/sandbox/sandboxes';
import { initRepository, readText, runGit, tempFolder, writeFiles } from '../support/project';
import { editsIn, snapshot } from './support';

const posix = process.platform !== 'win32';
const LINES = 'one\ntwo\nthree\nfour\nfive\n';

async function sandboxed(projectFolder, editor?) {
  const folder = path.join(tempFolder(), 'with space');
  const sandboxes = createSandboxes({ projectFolder, folder, editor });
  const sandbox = await sandboxes.create('a');
  const { edits } = await editsIn(projectFolder);
  const apply = async () =>
    edits.apply('task', { id: 'set', files: await sandbox.changes(), failures: [], notes: [] });
  const run = (program, ...args) =>
    execFileSync(program, args, {
      cwd: sandbox.folder,
      env: { ...process.env, ...sandbox.env },
      encoding: 'utf8',
    }).trim();
  return { folder, sandboxes, sandbox, edits, apply, run };
}

const paths = async (sandbox) => (await sandbox.changes()).map((change) => change.path);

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
  expect([await sandbox.changes(), await sandbox.leftOut(), sandbox.leaks]).toEqual([[], [], []]);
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
  await edits.undo('task', {});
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
  expect(await sandbox.leftOut()).toEqual([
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
  expect(await sandbox.changes()).toEqual([{ path: 'a.txt', before: 'typed', after: 'typed!', flags: [] }]);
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

test('survives a restart; orphans and unfinished ones are pruned', async () => {
  const real = initRepository(tempFolder({ 'a.txt': 'a' }));
  const { sandbox, sandboxes, folder } = await sandboxed(real);
  writeFiles(sandbox.folder, { 'a.txt': 'b' });
  await Promise.all([sandboxes.create('orphan'), sandboxes.create('unfinished')]);
  fs.rmSync(path.join(folder, 'unfinished/manifest.json'));

  const restarted = createSandboxes({ projectFolder: real, folder });
  expect(await restarted.open('unfinished')).toBeUndefined();
  await expect(restarted.create('a')).rejects.toThrow('exists');
  await restarted.prune(['a']);
  expect(fs.readdirSync(folder)).toEqual(['a']);
  expect(runGit(real, 'worktree', 'list').trim().split('\n')).toHaveLength(2);
  expect(await paths(await restarted.open('a'))).toEqual(['a.txt']);
});

describe('an npm workspace', () => {
  function installed(dependency = {}) {
    const real = tempFolder({
      '.gitignore': 'node_modules/\n',
      'package.json': JSON.stringify({ name: 'root', workspaces: ['packages/*'] }),
      'packages/lib/package.json': JSON.stringify({
        name: '@own/lib',
        version: '1.0.0',
        bin: { own: 'bin.js' },
      }),
      'packages/lib/index.js': 'module.exports = "real";',
      'packages/lib/bin.js': '#!/usr/bin/env node\nconsole.log(require("./index.js"));',
    });
    execFileSync('npm', ['install', '--offline', '--no-audit', '--no-fund'], { cwd: real, shell: !posix });
    writeFiles(real, {
      'node_modules/dep/index.js': 'module.exports = "dep";',
      'node_modules/dep/package.json': JSON.stringify(dependency),
    });
    return initRepository(real);
  }

  test("loads the sandbox's packages and the installed ones", async () => {
    const real = installed();
    const before = snapshot(real);
    const { sandbox, run } = await sandboxed(real);
    writeFiles(sandbox.folder, {
      'packages/lib/index.js': 'module.exports = "sandbox";',
      'node_modules/.cache/x': '',
    });
    expect(run(process.execPath, '-p', 'require("@own/lib") + require("dep")')).toBe('sandboxdep');
    if (posix) expect(run('node_modules/.bin/own')).toBe('sandbox');
    expect([sandbox.leaks, await sandbox.leftOut(), await paths(sandbox)]).toEqual([
      [],
      [],
      ['packages/lib/index.js'],
    ]);
    await sandbox.discard();
    expect(snapshot(real)).toEqual(before);
  });

  test('leaks when an installed package depends on one of its own', async () => {
    const { sandbox } = await sandboxed(installed({ peerDependencies: { '@own/lib': '*' } }));
    expect(sandbox.leaks).toEqual(['The installed package dep loads @own/lib from the real folder.']);
  });
});

describe.runIf(posix && spawnSync('python3', ['-c', 'import venv']).status === 0)(
  'an editable install',
  () => {
    const IMPORT = 'import kiln; print(kiln.WHERE)';

    /** Writes what pip writes for each of setuptools' two ways, so that no package index is needed. */
    function installed(source, way, environment?) {
      const real = initRepository(
        tempFolder({ 'pyproject.toml': '', [`${source}/__init__.py`]: 'WHERE = "real"' }),
      );
      const home = environment ?? path.join(real, 'env');
      execFileSync('python3', ['-m', 'venv', '--without-pip', home]);
      const python = path.join(home, 'bin/python');
      const site = path.join(home, 'lib', fs.readdirSync(path.join(home, 'lib'))[0], 'site-packages');
      const finder = `import sys, importlib.util
MAPPING = {'kiln': '${real}/${source}'}
class Finder:
    def find_spec(name, path=None, target=None):
        return importlib.util.spec_from_file_location(name, MAPPING[name] + '/__init__.py') if name in MAPPING else None
sys.meta_path.append(Finder)
`;
      writeFiles(
        site,
        way === 'path'
          ? { 'kiln.pth': `${real}/src\n` }
          : { 'kiln.pth': 'import __editable___kiln_finder\n', '__editable___kiln_finder.py': finder },
      );
      fs.writeFileSync(path.join(home, 'bin/kiln'), `#!${python}\n${IMPORT}\n`, { mode: 0o755 });
      return { real, python, editor: { view: () => ({ unsaved: [] }), pythonPath: async () => python } };
    }

    test.each([
      ['src/kiln', 'path'],
      ['renamed', 'finder'],
    ])("in the project's environment loads the sandbox's %s", async (source, way) => {
      const { sandbox, run } = await sandboxed(installed(source, way).real);
      writeFiles(sandbox.folder, { [`${source}/__init__.py`]: 'WHERE = "sandbox"' });
      expect([run('env/bin/python', '-I', '-c', IMPORT), run('env/bin/kiln')]).toEqual([
        'sandbox',
        'sandbox',
      ]);
      expect([sandbox.leaks, await sandbox.leftOut(), await paths(sandbox)]).toEqual([
        [],
        [],
        [`${source}/__init__.py`],
      ]);
    });

    test.each([
      ['src/kiln', 'path'],
      ['lib/kiln', 'finder'],
    ])("in an outside environment loads the sandbox's %s", async (source, way) => {
      const { real, python, editor } = installed(source, way, tempFolder());
      const { sandbox, run } = await sandboxed(real, editor);
      writeFiles(sandbox.folder, { [`${source}/__init__.py`]: 'WHERE = "sandbox"' });
      expect([run(python, '-c', IMPORT), sandbox.leaks]).toEqual(['sandbox', []]);
    });

    test('that cannot be redirected is a leak', async () => {
      const { real, python, editor } = installed('renamed', 'finder', tempFolder());
      const { sandbox, run } = await sandboxed(real, editor);
      writeFiles(sandbox.folder, { 'renamed/__init__.py': 'WHERE = "sandbox"' });
      expect([run(python, '-c', IMPORT), sandbox.leaks]).toEqual([
        'real',
        [expect.stringContaining('editable install')],
      ]);
    });
  },
);

test('carries a folder that became a file, and undo brings it back', async () => {
  const real = initRepository(tempFolder({ 'conf/deep/a.txt': 'a' }));
  const { sandbox, apply, edits } = await sandboxed(real);
  fs.rmSync(path.join(sandbox.folder, 'conf'), { recursive: true });
  writeFiles(sandbox.folder, { conf: 'one file' });
  expect(await apply()).toMatchObject({ kind: 'applied' });
  expect(readText(real, 'conf')).toBe('one file');
  await edits.undo('task', {});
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
