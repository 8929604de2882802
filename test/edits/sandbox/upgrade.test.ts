import fs from 'node:fs';
import path from 'node:path';
import { describe, expect, onTestFinished, test, vi } from 'vitest';
import { createSandboxes } from '../../../src/edits/sandbox/sandboxes';
import { initRepository, readText, runGit, tempFolder, writeFiles } from '../../support/project';
import { snapshot } from '../support';
import { NEVER, runIn } from './support';

const FILES = { '.gitignore': 'node_modules\nvendor/\n', 'a.txt': 'a', 'b.txt': 'b' };

/** As 0.1.0 left it: a detached worktree, a link for each package, and work that is not applied. */
async function stored() {
  const packages = ['a', '@scope/b', 'upgraded', 'removed'].map((name) => [
    `node_modules/${name}/old.js`,
    'real',
  ]);
  const real = initRepository(
    tempFolder({ ...FILES, ...Object.fromEntries(packages), 'vendor/autoload.php': 'real' }),
  );
  const [folder, elsewhere] = [tempFolder(), tempFolder({ 'c/old.js': 'real' })];
  const tree = path.join(folder, 'old/tree');
  runGit(real, 'worktree', 'add', '-q', '--detach', tree);
  writeFiles(tree, { 'node_modules/upgraded/new.js': 'own' });
  const link = (target, file) => {
    fs.mkdirSync(path.dirname(file), { recursive: true });
    fs.symlinkSync(target, file, 'junction');
  };
  for (const name of ['node_modules/a', 'node_modules/@scope/b', 'vendor'])
    link(path.join(real, name), path.join(tree, name));
  for (const top of [real, tree]) link(elsewhere, path.join(top, 'web/node_modules'));
  let offset = 0;
  const files = Object.entries(FILES).map(([name, { length: size }]) => {
    offset += size;
    return { path: name, size, mode: 0o644, offset: offset - size };
  });
  const manifest = {
    version: 1,
    top: real,
    project: '',
    files: [
      ...files,
      {
        path: 'web/node_modules',
        size: 0,
        mode: 0,
        link: fs.readlinkSync(path.join(tree, 'web/node_modules')),
      },
    ],
    ignored: ['web/node_modules'],
    shared: ['node_modules', 'vendor'],
    importPath: [],
    leaks: [
      "Composer's vendor/autoload.php loads classes from the real folder.",
      'The installed package a loads own from the real folder.',
      'go.mod names the real folder by its absolute path.',
    ],
  };
  writeFiles(folder, {
    'old/baseline': Object.values(FILES).join(''),
    'old/manifest.json': JSON.stringify(manifest),
  });
  writeFiles(tree, { 'a.txt': 'committed' });
  runGit(tree, 'commit', '-qam', 'Inside');
  writeFiles(tree, { 'b.txt': 'staged' });
  runGit(tree, 'add', 'b.txt');
  const sandboxes = createSandboxes({ projectFolder: real, folder });
  await sandboxes.prune([]);
  return { real, elsewhere, folder, tree, sandbox: await sandboxes.open('old') };
}

const isRegistered = (real) => fs.existsSync(path.join(real, '.git/worktrees'));
const WORK = { changes: [{ after: 'committed' }, { after: 'staged' }], leftOut: [] };

describe('a sandbox of 0.1.0', () => {
  test('opens whole, and gets a repository of its own with its commits and index', async () => {
    const { real, sandbox } = await stored();
    expect(await sandbox.compare()).toMatchObject(WORK);
    await sandbox.ready(NEVER);
    expect([isRegistered(real), await sandbox.compare()]).toMatchObject([false, WORK]);
    runGit(real, 'gc', '-q', '--prune=now');
    const before = snapshot(real);
    const run = runIn(sandbox);
    expect([run('git', 'log', '--format=%s'), run('git', 'status', '--short')]).toEqual([
      'Inside\nStart',
      'M  b.txt',
    ]);
    run('git', 'stash');
    expect(snapshot(real)).toEqual(before);
  });

  test('gets copies for its links, and keeps what it installed and removed', async () => {
    const { real, elsewhere, tree, sandbox } = await stored();
    await sandbox.ready(NEVER);
    const before = [snapshot(real), snapshot(elsewhere)];
    for (const file of [
      'node_modules/a/old.js',
      'node_modules/@scope/b/old.js',
      'vendor/autoload.php',
      'web/node_modules/c/old.js',
    ]) {
      fs.appendFileSync(path.join(tree, file), '!');
      expect(readText(tree, file)).toBe('real!');
    }
    expect([snapshot(real), snapshot(elsewhere)]).toEqual(before);
    expect(['', 'upgraded'].map((name) => fs.readdirSync(path.join(tree, 'node_modules', name)))).toEqual([
      ['@scope', 'a', 'upgraded'],
      ['new.js'],
    ]);
    expect(sandbox.leaks).toEqual(['go.mod names the real folder by its absolute path.']);
  });

  test('loses no package when the first attempt fails', async () => {
    const { tree, sandbox } = await stored();
    const spy = vi.spyOn(fs, 'mkdirSync').mockImplementationOnce(() => {
      throw new Error('The disk was unplugged.');
    });
    onTestFinished(() => spy.mockRestore());
    await expect(sandbox.ready(NEVER)).rejects.toThrow('unplugged');
    await sandbox.ready(NEVER);
    expect([readText(tree, 'node_modules/@scope/b/old.js'), await sandbox.compare()]).toMatchObject([
      'real',
      WORK,
    ]);
  });

  test('keeps its work when the repository has forgotten the worktree', async () => {
    const { real, sandbox } = await stored();
    fs.rmSync(path.join(real, '.git/worktrees'), { recursive: true });
    expect(await sandbox.compare()).toMatchObject(WORK);
    await sandbox.ready(NEVER);
    expect(runIn(sandbox)('git', 'diff', '--name-only')).toBe('a.txt\nb.txt');
  });

  test("is discarded without touching the real packages or the user's own worktrees", async () => {
    const { real, folder, sandbox } = await stored();
    const mine = path.join(tempFolder(), 'mine');
    runGit(real, 'worktree', 'add', '-q', '--detach', mine);
    fs.rmSync(mine, { recursive: true });
    await sandbox.discard();
    expect([
      fs.readdirSync(folder),
      fs.readdirSync(path.join(real, '.git/worktrees')),
      readText(real, 'node_modules/a/old.js'),
    ]).toEqual([[], ['mine'], 'real']);
  });
});
