import fs from 'node:fs';
import path from 'node:path';
import { describe, expect, test } from 'vitest';
import { commitPlan } from '../../../src/edits/publish/commit';
import { readText, tempFolder } from '../../support/project';
import { addSubmodule, lines, pathsOf, repository } from './support';

const TEXT = lines('a b c d e f g');
const onPosix = test.skipIf(process.platform === 'win32');

describe("the user's work", () => {
  test('their own lines and their staged version stay theirs', async () => {
    const { task, user, git, plan, commit, show, status, folder } = repository({ 'a.js': TEXT, other: '1' });
    user.write('other', '2');
    user.edit('a.js', 'g', 'STAGED');
    git('add', '-A');
    user.edit('a.js', 'STAGED', 'DEBUG');
    task.edit('a.js', 'a', 'TASK');
    user.edit('a.js', 'd', 'LATER');
    expect(await plan()).toMatchObject({
      files: [{ path: 'a.js', before: TEXT, after: lines('TASK b c d e f g') }],
      inseparable: [],
      ownLines: ['a.js'],
    });
    expect(await commit()).toEqual({ id: expect.stringMatching(/^\w{7}/), paths: ['a.js'], hookChanged: [] });
    expect([show('HEAD:a.js'), show(':a.js'), readText(folder, 'a.js')]).toEqual(
      ['TASK b c d e f g', 'TASK b c d e f STAGED', 'TASK b c LATER e f DEBUG'].map(lines),
    );
    expect(status()).toBe('MM a.js\nM  other\n');
  });

  test.each([
    ['the task changed their line', ({ user, task }) => [user.edit('a', 'd', 'U'), task.edit('a', 'U', 'T')]],
    [
      "they changed the task's line",
      ({ user, task }) => [task.edit('a', 'd', 'T'), user.edit('a', 'T', 'U')],
    ],
    [
      'the task moved their line',
      ({ user, task }) => [user.edit('a', 'b', 'b\nU'), task.write('a', lines('a b c d e f U g'))],
    ],
    [
      'the task changed all line ends',
      ({ user, task }) => [user.edit('a', 'b', 'U'), task.edit('a', /\n/g, '\r\n')],
    ],
    [
      'the earlier bytes are not known',
      ({ user, work, folder }) => [user.edit('a', 'b', 'T'), work.unrecorded.push(path.join(folder, 'a'))],
    ],
  ])('a file goes in only when it is chosen whole, if %s', async (_, change) => {
    const project = repository({ a: TEXT });
    const { plan, commit, show, status, folder } = project;
    change(project);
    const now = readText(folder, 'a');
    expect(await plan()).toMatchObject({ files: [], inseparable: [{ path: 'a', before: TEXT, after: now }] });
    expect(await commit()).toBeUndefined();
    await commit({ whole: ['a'] });
    expect([show('HEAD:a'), status()]).toEqual([now, '']);
  });

  test('an untracked file of theirs is asked about, and what they took back is not committed', async () => {
    const { task, user, plan } = repository({ a: TEXT });
    user.write('notes', TEXT);
    task.edit('notes', 'a', 'T');
    task.edit('a', 'a', 'T');
    user.write('a', lines('a b c d e f U'));
    expect(await plan()).toMatchObject({ files: [], inseparable: [{ path: 'notes' }] });
  });

  test('a staged version outlives a whole commit and a deletion', async () => {
    const { task, user, git, commit, show, changed } = repository({ a: TEXT, b: 'b\n' });
    user.edit('a', 'd', 'STAGED');
    user.write('b', 'STAGED\n');
    git('add', '-A');
    task.edit('a', 'STAGED', 'T');
    task.write('b', null);
    await commit({ whole: ['a'] });
    expect([changed(), show(':a'), show(':b')]).toEqual([
      'M\ta\nD\tb\n',
      lines('a b c STAGED e f g'),
      'STAGED\n',
    ]);
  });
});

describe('a later commit', () => {
  test('holds only what is new, also where the task rewrote or took back its own lines', async () => {
    const { task, user, commit, show } = repository({ a: TEXT });
    user.edit('a', 'g', 'U');
    for (const [old, text, committed] of [
      ['a', 'T1\nT2', 'T1 T2 b c d e f g'],
      ['T1', 'T3', 'T3 T2 b c d e f g'],
      ['T3\nT2', 'a', 'a b c d e f g'],
    ]) {
      task.edit('a', old, text);
      user.edit('a', 'U', 'UU');
      await commit();
      expect(show('HEAD:a')).toBe(lines(committed));
      expect(await commit()).toBeUndefined();
    }
  });

  test("is not taken for made because the task's last write only removed a line of the user's", async () => {
    const { task, user, commit, show } = repository({ a: TEXT });
    task.edit('a', 'a', 'a\ng');
    user.edit('a', 'e', 'e\nU');
    task.edit('a', 'U\n', '');
    user.edit('a', 'f', 'V');
    await commit();
    expect(show('HEAD:a')).toBe(lines('a g b c d e f g'));
  });
});

test('what no commit may take is named, and an unticked file stays out', async () => {
  const { task, git, plan, commit, changed, folder } = repository({
    '.env': 'A=1\n',
    '.gitignore': 'dist\n',
    'id.pem': 'private\n',
  });
  addSubmodule(git);
  const outside = path.relative(folder, path.join(tempFolder(), 'x')).replaceAll(path.sep, '/');
  for (const name of ['.env', 'dist/out.js', 'sub/s.js', outside, 'kept', 'unticked'])
    task.write(name, 'T\n');
  task.move('id.pem', 'id.txt');
  const { leftOut } = await plan();
  expect(Object.fromEntries(leftOut.map((file) => [file.path, file.why]))).toEqual({
    '.env': 'a secret file',
    'id.pem': 'a secret file',
    'id.txt': 'moved from a secret file',
    'dist/out.js': 'ignored by git',
    'sub/s.js': 'inside a submodule',
    [outside]: 'outside the repository',
  });
  await commit({ whole: pathsOf(leftOut), leaveOut: ['unticked'] });
  expect(changed()).toBe('A\tkept\n');
});

describe('kinds of file and repository', () => {
  test.each([
    ['CRLF in the repository', 'false', '', '\r\n', '\r\n'],
    ['autocrlf', 'true', '', '\n', '\n'],
    ['autocrlf, and CRLF in the repository', 'true', '', '\r\n', '\r\n'],
    ['an eol attribute', 'false', '* text eol=crlf\n', '\n', '\n'],
  ])('line ends with %s', async (_, autocrlf, attributes, stored, expected) => {
    const { task, user, git, commit, show } = repository({
      a: TEXT.replaceAll('\n', stored),
      '.gitattributes': attributes,
    });
    git('config', 'core.autocrlf', autocrlf);
    user.write('a', lines('a b c d e f U').replaceAll('\n', '\r\n'));
    task.edit('a', 'a', 'T1\r\nT2');
    await commit();
    expect(show('HEAD:a')).toBe(lines('T1 T2 b c d e f g').replaceAll('\n', expected));
  });

  test('a clean filter is applied, and other encodings and binary files keep their bytes', async () => {
    const latin = (words) => Buffer.from(lines(words), 'latin1');
    const { task, user, git, commit, plan, show, folder } = repository({
      '.gitattributes': 'upper filter=upper\n',
      upper: TEXT.toUpperCase(),
      latin: latin('é b c d e'),
      image: Buffer.from([0, 255, 1]),
      shared: `\0${TEXT}`,
    });
    git('config', 'filter.upper.clean', 'tr a-z A-Z');
    git('config', 'filter.upper.smudge', 'tr A-Z a-z');
    user.write('upper', lines('a b c d e f u'));
    task.edit('upper', 'a', 't');
    user.edit('latin', 'e', 'U');
    task.edit('latin', 'b', 'ü');
    task.write('image', Buffer.from([0, 254, 13, 10]));
    user.edit('shared', 'g', 'U');
    task.edit('shared', 'b', 'T');
    expect(pathsOf((await plan()).inseparable)).toEqual(['shared']);
    await commit();
    expect(show('HEAD:upper')).toBe(lines('T B C D E F G'));
    git('checkout', 'HEAD', '--', 'latin', 'image');
    expect(['latin', 'image'].map((name) => fs.readFileSync(path.join(folder, name)))).toEqual([
      latin('é ü c d e'),
      Buffer.from([0, 254, 13, 10]),
    ]);
  });

  onPosix("the task's modes go in, and the user's do not", async () => {
    const { task, git, commit, folder } = repository({ mine: TEXT, run: TEXT });
    fs.chmodSync(path.join(folder, 'mine'), 0o755);
    task.edit('mine', 'a', 'T');
    task.record('run', (file) => fs.chmodSync(file, 0o755));
    task.record('new', (file) => fs.writeFileSync(file, 'T\n', { mode: 0o755 }));
    await commit();
    expect(git('ls-tree', 'HEAD').replace(/ .*\t/g, ' ')).toBe('100644 mine\n100755 new\n100755 run\n');
  });

  test.each([
    ['an edit', (task) => [task.move('a', 'dir/b'), task.edit('dir/b', 'a', 'T')]],
    ['two edits', (task) => [task.edit('a', 'a', 'T'), task.move('a', 'c'), task.move('c', 'dir/b')]],
    ['a command', (task) => [task.write('a', null), task.write('dir/b', lines('T b c d e f U'))]],
  ])("a file moved by %s leaves the user's lines behind", async (_, move) => {
    const { task, user, git, plan, commit, show, changed, status } = repository({ a: TEXT });
    user.edit('a', 'g', 'U');
    git('add', 'a');
    move(task);
    expect((await plan()).files).toMatchObject([{ path: 'a' }, { path: 'dir/b', movedFrom: 'a' }]);
    expect(await commit({ leaveOut: ['dir/b'] })).toBeUndefined();
    await commit();
    expect([changed(), show('HEAD:dir/b'), status()]).toEqual([
      'D\ta\nA\tdir/b\n',
      lines('T b c d e f g'),
      'M  dir/b\n',
    ]);
    task.edit('dir/b', 'c', 'T2');
    await commit();
    expect(show('HEAD:dir/b')).toBe(lines('T b T2 d e f g'));
  });

  test('a file that takes in the lines of a deleted one is no move', async () => {
    const { task, user, commit, show } = repository({ main: lines('x y'), helper: TEXT });
    user.edit('main', 'y', 'y\nU');
    task.edit('main', 'x', `${TEXT}x`);
    task.write('helper', null);
    await commit();
    expect(show('HEAD:main')).toBe(`${TEXT}x\ny\n`);
  });

  test('a project below the top of its repository, with names that git could misread', async () => {
    const files = { 'app/[id].txt': '1', 'app/i.txt': '1', 'app/old': 'old', lock: '1' };
    const { task, user, git, commit, status } = repository(files, 'app');
    user.write('i.txt', '2');
    for (const name of ['[id].txt', '-né w.txt', '../lock', 'brief']) task.write(name, '2');
    git('add', '--intent-to-add', 'app/-né w.txt');
    for (const name of ['brief', 'old']) task.write(name, null);
    task.write('old/inner', 'new');
    expect((await commit()).paths).toEqual(['-né w.txt', '[id].txt', 'old', 'old/inner', '../lock']);
    expect(status()).toBe(' M app/i.txt\n');
  });

  test('a repository with no commit', async () => {
    const { task, user, git, commit, changed, status } = repository({ mine: '1' });
    git('update-ref', '-d', 'HEAD');
    user.write('loose', '1');
    task.write('a', TEXT);
    await commit();
    expect([changed(), status()]).toEqual(['A\ta\n', 'A  mine\n?? loose\n']);
  });
});

describe('a commit that cannot be made', () => {
  test.each([
    ['a hook refuses', ({ hook }) => hook('pre-commit', 'echo "No: $WORD" >&2; exit 1'), /No: given/],
    [
      'signing fails',
      ({ git }) => [git('config', 'commit.gpgSign', 'true'), git('config', 'gpg.program', 'false')],
      /failed to sign/,
    ],
    [
      "a hook stages the user's lines",
      ({ hook }) => hook('pre-commit', 'git add a'),
      /hook staged a, .*taken back/,
    ],
    [
      'a hook stages them and changes the file again',
      ({ hook }) => hook('pre-commit', 'git add a; echo more >> a'),
      /hook staged a/,
    ],
    ['the index is locked', ({ user }) => user.write('.git/index.lock', ''), /locked/],
  ])('leaves HEAD and the index as they were when %s', async (_, prepare, message) => {
    const project = repository({ a: TEXT });
    const { task, user, git, commit, top } = project;
    user.edit('a', 'g', 'U');
    git('add', 'a');
    task.edit('a', 'a', 'T');
    task.write('new', 'T\n');
    prepare(project);
    const state = () => [git('rev-parse', 'HEAD'), fs.readFileSync(path.join(top, '.git/index'))];
    const before = state();
    await expect(commit({ env: { WORD: 'given' } })).rejects.toThrow(message);
    expect(state()).toEqual(before);
    expect(fs.readdirSync(path.join(top, '.git')).join()).not.toContain('freecode');
  });

  test('is refused after HEAD has moved, and during a merge or rebase', async () => {
    const { task, git, plan } = repository({ a: TEXT });
    git('branch', 'side');
    task.write('new', 'T\n');
    const stale = await plan();
    git('commit', '-q', '--allow-empty', '-m', 'Mine');
    await expect(commitPlan(stale, { message: 'Change' })).rejects.toThrow(/HEAD has moved/);
    git('switch', '-q', 'side');
    git('merge', '-q', '--no-ff', '--no-commit', 'main');
    await expect(plan()).rejects.toThrow(/A merge is in progress/);
    git('merge', '--abort');
    git('-c', 'sequence.editor=echo break >', 'rebase', '-qi', 'main');
    await expect(plan()).rejects.toThrow(/A rebase is in progress/);
  });
});

test("a hook may format a file that is all the task's, and the index follows", async () => {
  const { task, hook, commit, show, status } = repository({});
  hook('pre-commit', 'echo formatted >> a; git add a');
  task.write('a', 'T\n');
  expect((await commit()).hookChanged).toEqual(['a']);
  expect([show('HEAD:a'), status()]).toEqual(['T\nformatted\n', '']);
});

test("a hook may format the task's lines while it sets the user's aside", async () => {
  const { task, user, hook, commit, show, status } = repository({ a: TEXT });
  const format = "sed 's/T/FORMATTED/'";
  hook('pre-commit', `${format} a > .git/own; git show :a | ${format} > a; git add a; mv .git/own a`);
  user.edit('a', 'g', 'U');
  task.edit('a', 'a', 'T');
  await commit();
  expect([show('HEAD:a'), status()]).toEqual([lines('FORMATTED b c d e f g'), ' M a\n']);
});
