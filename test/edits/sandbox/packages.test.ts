import { execFileSync } from 'node:child_process';
import fs from 'node:fs';
import path from 'node:path';
import { describe, expect, onTestFinished, test, vi } from 'vitest';
import { cloneFolder } from '../../../src/edits/sandbox/clone';
import { createSandboxes } from '../../../src/edits/sandbox/sandboxes';
import { initRepository, readText, tempFolder, writeFiles } from '../../support/project';
import { snapshot } from '../support';
import { NEVER, paths, posix, sandboxed, unready } from './support';

vi.mock('../../../src/edits/sandbox/clone', { spy: true });

function cloneBy(clone) {
  vi.mocked(cloneFolder).mockImplementation(clone);
  onTestFinished(() => void vi.mocked(cloneFolder).mockReset());
}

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
    expect([sandbox.leaks, (await sandbox.compare()).leftOut, await paths(sandbox)]).toEqual([
      [],
      [],
      ['packages/lib/index.js'],
    ]);
    await sandbox.discard();
    expect(snapshot(real)).toEqual(before);
  });

  test("an installed package that depends on one of its own loads the sandbox's", async () => {
    const real = installed({ peerDependencies: { '@own/lib': '*' } });
    writeFiles(real, { 'node_modules/dep/index.js': 'module.exports = require("@own/lib");' });
    const { sandbox, run } = await sandboxed(real);
    writeFiles(sandbox.folder, { 'packages/lib/index.js': 'module.exports = "sandbox";' });
    expect([run(process.execPath, '-p', 'require("dep")'), sandbox.leaks]).toEqual(['sandbox', []]);
  });

  test('is unchanged by a patch, an install and a rebuild in the sandbox', async () => {
    const real = installed({ name: 'dep', version: '1.0.0', scripts: { install: 'echo x > built' } });
    const before = snapshot(real);
    const { sandbox, run } = await sandboxed(real);
    fs.appendFileSync(path.join(sandbox.folder, 'node_modules/dep/index.js'), '// patched');
    run('npm', 'rebuild');
    expect(fs.existsSync(path.join(sandbox.folder, 'node_modules/dep/built'))).toBe(true);
    run('npm', 'install', '--offline', '--no-audit', '--no-fund');
    expect(fs.existsSync(path.join(sandbox.folder, 'node_modules/dep'))).toBe(false);
    expect(snapshot(real)).toEqual(before);
  });
});

const project = (files) =>
  initRepository(
    tempFolder({ '.gitignore': 'node_modules\nvendor/\nPods/\n.yarn/cache\n.venv\n', ...files }),
  );

test.each([
  'vendor/lib/a.php',
  'ios/Pods/A/a.m',
  '.yarn/cache/a.zip',
  'node_modules/coverage/a.log',
  'conda/conda-meta/history',
])('%s is a copy, made only when the sandbox is made ready', async (file) => {
  const real = project({ '.yarn/releases/yarn.js': '' });
  writeFiles(real, { [file]: 'real', 'vendor/autoload.php': '' });
  const { sandbox } = await unready(real);
  expect(fs.existsSync(path.join(sandbox.folder, file))).toBe(false);
  await sandbox.ready(NEVER);
  fs.appendFileSync(path.join(sandbox.folder, file), '!');
  expect([readText(real, file), readText(sandbox.folder, file)]).toEqual(['real', 'real!']);
  expect([await sandbox.compare(), sandbox.leaks]).toEqual([{ changes: [], leftOut: [] }, []]);
});

test.runIf(posix).each(['file by file', 'by cp, as on macOS', 'after cp has failed'])(
  "copied %s, pnpm's links and scripts lead into the sandbox, and its hard links are not kept",
  async (way) => {
    cloneBy(async (folder, copy) => {
      if (way !== 'file by file') execFileSync('cp', ['-pRP', folder, copy]);
      return way.startsWith('by cp');
    });
    const store = 'node_modules/.pnpm/a@1/node_modules';
    const real = project({ 'pnpm-lock.yaml': '', [`${store}/a/index.js`]: 'real' });
    fs.linkSync(path.join(real, store, 'a/index.js'), path.join(tempFolder(), 'stored'));
    fs.symlinkSync('.pnpm/a@1/node_modules/a', path.join(real, 'node_modules/a'));
    fs.symlinkSync(path.join(real, store, 'a'), path.join(real, store, 'absolute'));
    writeFiles(real, { 'node_modules/.bin/a': `export NODE_PATH="${real}/${store}:${real}/node_modules"` });
    const before = snapshot(real);
    const { sandbox } = await sandboxed(real);
    for (const name of ['node_modules/a', `${store}/absolute`])
      fs.appendFileSync(path.join(sandbox.folder, name, 'index.js'), '!');
    expect([readText(sandbox.folder, `${store}/a/index.js`), snapshot(real)]).toEqual(['real!!', before]);
    expect(readText(sandbox.folder, 'node_modules/.bin/a')).toBe(
      readText(real, 'node_modules/.bin/a').replaceAll(real, sandbox.folder),
    );
    expect(sandbox.env).toMatchObject({ npm_config_package_import_method: 'clone-or-copy' });
  },
);

test.runIf(posix)('a node_modules that is a link to another folder is copied too', async () => {
  const [real, shared] = [project({}), tempFolder({ 'a/index.js': 'real', '.bin/x': '' })];
  fs.symlinkSync('../a/index.js', path.join(shared, '.bin/a'));
  fs.symlinkSync(shared, path.join(real, 'node_modules'));
  const { sandbox } = await sandboxed(real);
  fs.appendFileSync(path.join(sandbox.folder, 'node_modules/.bin/a'), '!');
  expect([readText(shared, 'a/index.js'), readText(sandbox.folder, 'node_modules/a/index.js')]).toEqual([
    'real',
    'real!',
  ]);
});

test("a Windows launcher starts the sandbox's Python, or is left out", async () => {
  const real = project({ '.venv/pyvenv.cfg': '' });
  const python = (folder) => path.join(folder, '.venv/Scripts/python.exe');
  writeFiles(real, {
    '.venv/Scripts/pip.exe': `MZ\0#!${python(real)}\r\nPK\x03\x04zip`,
    '.venv/Scripts/other.exe': `MZ\0${python(real)}\0`,
    '.venv/Scripts/python.exe': 'MZ\0',
  });
  const { sandbox } = await sandboxed(real);
  expect(fs.readdirSync(path.join(sandbox.folder, '.venv/Scripts'))).toEqual(['pip.exe', 'python.exe']);
  expect(readText(sandbox.folder, '.venv/Scripts/pip.exe')).toBe(
    `MZ\0#!"${python(sandbox.folder)}"\r\nPK\x03\x04zip`,
  );
});

describe('being made ready', () => {
  const FILES = Object.fromEntries(
    Array.from({ length: 30 }, (_, n) => [`node_modules/p${n % 3}/${n}.js`, `file ${n}`]),
  );
  const packagesOf = (folder) => snapshot(path.join(folder, 'node_modules'));

  /** Makes `event` happen in the middle of the second package, with a pause to follow. */
  function midway(event, millisecondsLater = 3) {
    cloneBy(async () => false);
    const copy = fs.copyFileSync;
    let count = 0;
    const spy = vi.spyOn(fs, 'copyFileSync').mockImplementation((...args) => {
      if (++count === 15) event();
      Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, count < 15 ? 0 : millisecondsLater);
      copy(...args);
    });
    onTestFinished(() => spy.mockRestore());
    return spy;
  }

  test('happens once, also from two windows, and keeps a file written before', async () => {
    const real = project(FILES);
    const { sandbox, folder } = await unready(real);
    const other = await createSandboxes({ projectFolder: real, folder }).open('a');
    writeFiles(sandbox.folder, { 'node_modules/p0/0.js': 'own' });
    const copies = midway(() => {});
    await Promise.all([sandbox.ready(NEVER), other.ready(NEVER), sandbox.ready(NEVER)]);
    fs.rmSync(path.join(sandbox.folder, 'node_modules/p1'), { recursive: true });
    await other.ready(NEVER);
    expect([copies.mock.calls.length, readText(sandbox.folder, 'node_modules/p0/0.js')]).toEqual([29, 'own']);
  });

  test('goes on for a second caller when the first is aborted', async () => {
    const real = project(FILES);
    const { sandbox } = await unready(real);
    const controller = new AbortController();
    let second: Promise<void>;
    midway(() => {
      second = sandbox.ready(NEVER);
      controller.abort(new Error('Stopped'));
    });
    await expect(sandbox.ready(controller.signal)).rejects.toThrow('Stopped');
    await second;
    expect(packagesOf(sandbox.folder)).toEqual(packagesOf(real));
  });

  test('never takes what a crash left for a whole package', async () => {
    const real = project(FILES);
    const { sandbox, folder } = await unready(real);
    const crashed = tempFolder();
    midway(() => fs.cpSync(path.join(folder, 'a'), path.join(crashed, 'a'), { recursive: true }));
    await sandbox.ready(NEVER);
    writeFiles(crashed, { 'a/tree/node_modules/p1/1.js': 'fi' });
    const reopened = await createSandboxes({ projectFolder: real, folder: crashed }).open('a');
    await reopened.ready(NEVER);
    expect(packagesOf(reopened.folder)).toEqual(packagesOf(real));
  });

  test('says that the disk is full, and can be tried again', async () => {
    const real = project(FILES);
    const { sandbox } = await unready(real);
    midway(() => {
      throw Object.assign(new Error('copyfile'), { code: 'ENOSPC' });
    });
    await expect(sandbox.ready(NEVER)).rejects.toThrow(
      /could not copy the installed packages: the disk .* is full/,
    );
    await sandbox.ready(NEVER);
    expect(packagesOf(sandbox.folder)).toEqual(packagesOf(real));
  });

  test('stops when the sandbox is discarded, and leaves nothing', async () => {
    const { sandbox, folder } = await unready(project(FILES));
    let discarded: Promise<void>;
    midway(() => {
      discarded = sandbox.discard();
    }, 50);
    await expect(sandbox.ready(NEVER)).rejects.toThrow('discarded');
    await discarded;
    await expect(sandbox.ready(NEVER)).rejects.toThrow('discarded');
    expect(fs.readdirSync(folder)).toEqual([]);
  });
});
