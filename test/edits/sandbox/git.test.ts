import fs from 'node:fs';
import path from 'node:path';
import { pathToFileURL } from 'node:url';
import { expect, test } from 'vitest';
import { readText, runGit, tempFolder, writeFiles } from '../../support/project';
import { snapshot } from '../support';
import { paths, sandboxed, stubEnv } from './support';

/** Two commits, a tag and a second branch. */
function history(...options) {
  const folder = tempFolder({ 'a.txt': 'one', 'deep/b.txt': 'b' });
  runGit(folder, 'init', '-q', '-b', 'main', ...options);
  runGit(folder, 'config', 'user.name', 'Test');
  runGit(folder, 'config', 'user.email', 'test@example.invalid');
  runGit(folder, 'add', '-A');
  runGit(folder, 'commit', '-qm', 'First');
  runGit(folder, 'tag', '-am', 'First', 'v1');
  runGit(folder, 'branch', 'side');
  writeFiles(folder, { 'a.txt': 'two' });
  runGit(folder, 'commit', '-qam', 'Second');
  return folder;
}

function cloneOf(origin, ...options) {
  const folder = tempFolder();
  runGit(origin, 'config', 'uploadpack.allowFilter', 'true');
  const identity = ['-c', 'user.name=A "B" \\C', '-c', 'user.email=a@example.invalid'];
  runGit(folder, 'clone', '-q', ...identity, ...options, pathToFileURL(origin).href, '.');
  return folder;
}

test("git sees the project's history, names and settings", async () => {
  const real = cloneOf(history());
  writeFiles(real, {
    '.git/info/exclude': 'mine\n',
    '.git/info/attributes': '*.txt filter=same\n',
    mine: '',
    'a.txt': 'dirty',
  });
  runGit(real, 'config', 'filter.same.clean', 'git stripspace');
  const { run } = await sandboxed(real);
  for (const command of [
    'log --oneline main',
    'blame HEAD -- deep/b.txt',
    'diff origin/main',
    'describe',
    'branch -avv',
    'status -sb',
    'config user.name',
  ]) {
    expect(run('git', ...command.split(' ')), command).toBe(runGit(real, ...command.split(' ')).trim());
  }
});

test('its stash, refs, settings, hooks and worktrees are its own, and it cannot push', async () => {
  const origin = history();
  const real = cloneOf(origin);
  stubEnv({ GIT_CONFIG_GLOBAL: path.join(tempFolder({ global: '[user]\nname = Global\n' }), 'global') });
  runGit(real, 'branch', 'side', 'origin/side');
  runGit(real, 'config', 'core.hooksPath', path.join(real, '.git/hooks'));
  writeFiles(real, { 'a.txt': 'my work' });
  runGit(real, 'stash', '-q');
  const before = [snapshot(real), snapshot(origin)];
  const { sandbox, run } = await sandboxed(real);
  const git = (...args) => run('git', ...args);
  git('stash');
  expect(() => git('stash', 'pop')).toThrow('No stash entries');
  writeFiles(sandbox.folder, { 'a.txt': 'three' });
  writeFiles(git('rev-parse', '--git-path', 'hooks'), { 'post-merge': '' });
  git('commit', '-am', 'Third');
  git('branch', '-D', 'side');
  git('tag', '-d', 'v1');
  git('config', 'user.name', 'Other');
  git('worktree', 'add', tempFolder(), '-b', 'more');
  git('fetch');
  git('gc', '--prune=now');
  git('remote', 'add', 'added', origin);
  for (const target of ['origin', 'added', real, pathToFileURL(origin).href]) {
    expect(() => git('push', target, 'HEAD:refs/heads/pushed')).toThrow('a-sandbox-does-not-push');
  }
  git('fsck');
  await sandbox.discard();
  expect([snapshot(real), snapshot(origin)]).toEqual(before);
});

const after = (folder, ...args) => {
  runGit(folder, ...args);
  return folder;
};

test.each([
  ['a shallow clone', () => cloneOf(history(), '--depth=1')],
  ['a partial clone', () => cloneOf(history(), '--filter=blob:none')],
  ['a sparse checkout', () => cloneOf(history(), '--sparse')],
  [
    'a repository that borrows objects',
    () => {
      const origin = history();
      return cloneOf(origin, '--reference', origin);
    },
  ],
  ['a SHA-256 repository', () => history('--object-format=sha256')],
  ['a detached HEAD', () => after(history(), 'switch', '-q', '--detach')],
  [
    'a linked worktree',
    () => {
      const linked = tempFolder();
      runGit(history(), 'worktree', 'add', '-q', linked, 'side');
      return linked;
    },
  ],
  [
    'a submodule',
    () =>
      path.join(
        after(
          history(),
          '-c',
          'protocol.file.allow=always',
          'submodule',
          '-q',
          'add',
          cloneOf(history()),
          'sub',
        ),
        'sub',
      ),
  ],
])('works in %s', async (_, make) => {
  const real = make();
  const common = path.resolve(real, runGit(real, 'rev-parse', '--git-common-dir').trim());
  const before = snapshot(common);
  const { sandbox, run } = await sandboxed(real);
  const look = [
    ['status', '-sb'],
    ['log', '-p'],
  ];
  const seen = look.map((args) => run('git', ...args));
  writeFiles(sandbox.folder, { 'a.txt': 'changed' });
  run('git', '-c', 'user.name=A', '-c', 'user.email=a@example.invalid', 'commit', '-am', 'Inside');
  run('git', 'gc');
  expect([await paths(sandbox), snapshot(common)]).toEqual([['a.txt'], before]);
  expect(seen).toEqual(look.map((args) => runGit(real, ...args).trim()));
});

test('before the first commit it is on the same branch', async () => {
  const { run } = await sandboxed(after(tempFolder({ 'a.txt': '' }), 'init', '-q', '-b', 'trunk'));
  expect(run('git', 'status', '-sb')).toBe('## No commits yet on trunk\n?? a.txt');
});

test('variables inherited from a hook do not lead git to the real repository', async () => {
  const real = history();
  const before = snapshot(real);
  stubEnv({
    GIT_DIR: `${real}/.git`,
    GIT_INDEX_FILE: `${real}/.git/index`,
    GIT_COMMON_DIR: `${real}/.git`,
    GIT_OBJECT_DIRECTORY: `${real}/.git/objects`,
  });
  const { sandbox, run } = await sandboxed(real);
  writeFiles(sandbox.folder, { 'a.txt': 'changed' });
  run('git', '-C', 'deep', 'commit', '-am', 'Inside');
  expect([run('git', 'show', '--format=', '--name-only'), snapshot(real)]).toEqual(['a.txt', before]);
});

test('applies after the real repository has dropped the objects that it borrowed', async () => {
  const real = history();
  const { sandbox, apply, run } = await sandboxed(real);
  writeFiles(sandbox.folder, { 'deep/b.txt': 'changed' });
  runGit(real, 'commit', '-q', '--amend', '-m', 'Reworded');
  runGit(real, 'reflog', 'expire', '--expire=now', '--all');
  runGit(real, 'gc', '-q', '--prune=now');
  expect(() => run('git', 'log')).toThrow('bad object');
  await apply();
  expect(readText(real, 'deep/b.txt')).toBe('changed');
});

test('applies after a command has removed .git', async () => {
  const real = history();
  const { sandbox, apply } = await sandboxed(real);
  fs.rmSync(path.join(sandbox.folder, '.git'));
  writeFiles(sandbox.folder, { 'new.txt': 'new' });
  await apply();
  expect(runGit(real, 'status', '--short')).toBe('?? new.txt\n');
});
