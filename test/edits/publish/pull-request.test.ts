import fs from 'node:fs';
import path from 'node:path';
import { expect, test } from 'vitest';
import { openPullRequest, planPullRequest } from '../../../src/edits/publish/pull-request';
import { pushCredentials } from '../../../src/edits/publish/remote';
import { readText, runGit, tempFolder } from '../../support/project';
import { loopback } from '../../tools/loopback';
import { addSubmodule, lines, pathsOf, repository } from './support';

const PULL = { html_url: 'https://github.invalid/owner/repo/pull/1' };
const json = (status, body, headers) => [status, JSON.stringify(body), headers];
const invalid = (error) => json(422, { message: 'Validation Failed', errors: [error] });

async function setUp(answerPost = () => json(201, PULL)) {
  const remote = path.join(tempFolder(), 'owner', 'repo.git');
  const project = repository({ 'a.txt': lines('a b c d e'), 'mine.txt': 'mine\n' });
  const { git, task, user, folder, work } = project;
  git('init', '-q', '--bare', remote);
  git('remote', 'add', 'origin', remote);
  git('push', '-q', 'origin', 'main');
  task.edit('a.txt', 'a', 'FIXED');
  user.write('mine.txt', 'unfinished\n');
  const api = await loopback(({ method }) => (method === 'POST' ? answerPost() : json(200, [PULL])));
  const plan = (changes = {}) =>
    planPullRequest({ folder, work, branch: 'freecode/fix', apiUrl: api.url, ...changes });
  const open = async (changes = {}) =>
    openPullRequest(await plan(changes), {
      title: '--Fix it',
      body: 'Plan',
      token: 'test-token',
      ...changes,
    });
  const pushed = (name) => runGit(remote, 'show', `freecode/fix:${name}`);
  const remoteRefs = () => runGit(remote, 'for-each-ref', '--format=%(refname:short)');
  return { ...project, remote, api, plan, open, pushed, remoteRefs };
}

test("a pull request holds the task's lines, and leaves the user's lines, commits and branch alone", async () => {
  const { open, plan, api, remote, folder, git, user, pushed, remoteRefs, commit } = await setUp();
  user.write('local.txt', 'UNPUSHED\n');
  git('add', 'local.txt');
  git('commit', '-qm', 'wip, do not push');
  await commit();
  git('tag', '-am', 'Mine', 'mine', 'origin/main');
  git('config', 'push.followTags', 'true');
  user.edit('a.txt', 'e', 'OWN');
  git('add', 'a.txt');
  const state = () => [
    git('log', '--format=%H', '--branches'),
    git('status', '--porcelain', '--branch'),
    readText(folder, 'a.txt'),
  ];
  const before = state();
  expect(await plan()).toMatchObject({ base: 'main', files: [{ path: 'a.txt' }], ownLines: ['a.txt'] });
  expect(await open()).toEqual({ url: PULL.html_url });
  expect(runGit(remote, 'log', '--name-only', '--format=%s', 'main..freecode/fix')).toBe(
    '--Fix it\n\na.txt\n',
  );
  expect([pushed('a.txt'), remoteRefs()]).toEqual([lines('FIXED b c d e'), 'freecode/fix\nmain\n']);
  expect(state()).toEqual(before);
  const [{ url, headers, body }] = api.requests;
  expect([url, headers.authorization]).toEqual(['/repos/owner/repo/pulls', 'Bearer test-token']);
  expect(JSON.parse(body)).toEqual({ title: '--Fix it', body: 'Plan', head: 'freecode/fix', base: 'main' });
});

test("a submodule and a secret are named as left out, and a file of the user's unpushed commit is asked about", async () => {
  const { open, plan, git, task, user, remote } = await setUp();
  user.write('local.txt', lines('one two'));
  git('add', 'local.txt');
  addSubmodule(git);
  for (const name of ['sub/s.js', '.env']) task.write(name, 'two\n');
  task.edit('local.txt', 'two', 'three');
  const { leftOut, inseparable } = await plan();
  expect(leftOut).toEqual([
    { path: '.env', why: 'a secret file' },
    { path: 'sub/s.js', why: 'inside a submodule' },
  ]);
  expect(pathsOf(inseparable)).toEqual(['local.txt']);
  await open();
  expect(runGit(remote, 'diff', '--name-only', 'main', 'freecode/fix')).toBe('a.txt\n');
});

test('a follow-up adds one commit with what is new to the pushed branch', async () => {
  const { open, plan, task, user, remote, pushed } = await setUp();
  await open();
  user.edit('a.txt', 'e', 'OWN');
  task.edit('a.txt', 'FIXED', 'BETTER');
  expect((await plan()).files).toMatchObject([{ before: lines('FIXED b c d e') }]);
  await open();
  expect(pushed('a.txt')).toBe(lines('BETTER b c d e'));
  expect(runGit(remote, 'rev-list', '--count', 'main..freecode/fix')).toBe('2\n');
});

test("hooks run, and one that refuses or stages the user's work stops the push", async () => {
  const { open, hook, remote, remoteRefs, top, status } = await setUp();
  for (const [name, script, message] of [
    ['pre-commit', 'echo "No: $WORD $(git diff --cached --name-only)"; exit 1', /No: given a.txt/],
    ['pre-commit', 'git add -A', /hook staged mine.txt, .*nothing was pushed/],
    ['pre-push', 'echo Not today >&2; exit 1', /not pushed.*Not today/],
  ]) {
    hook(name, script);
    await expect(open({ env: { WORD: 'given' } })).rejects.toThrow(message);
    fs.rmSync(path.join(top, '.git/hooks', name));
  }
  expect([remoteRefs(), status()]).toEqual(['main\n', ' M a.txt\n M mine.txt\n']);
  hook('commit-msg', 'printf "\\nChecked\\n" >> "$1"');
  await open();
  expect(runGit(remote, 'log', '-1', '--format=%b', 'freecode/fix')).toMatch(/^Checked/);
});

test('a remote on another service is refused by the plan, which reaches no network', async () => {
  const { plan, git, remote } = await setUp();
  const github = { apiUrl: 'https://api.github.com' };
  git('config', 'url.https://github.com/.insteadOf', 'gh:');
  git('config', 'url.https://gitlab.invalid/.pushInsteadOf', 'https://github.com/moved/');
  for (const [url, place] of [
    ['https://gitlab.invalid/owner/repo.git', /is on gitlab.invalid/],
    ['https://github.com@gitlab.invalid/owner/repo.git', /is on gitlab.invalid/],
    ['git@gitlab.invalid:owner/repo.git', /is on gitlab.invalid/],
    ['https://github.com/moved/repo.git', /is on gitlab.invalid/],
    [remote, /is a folder/],
  ]) {
    git('remote', 'set-url', 'origin', url);
    await expect(plan(github)).rejects.toThrow(place);
  }
  for (const url of ['git@github.com:owner/repo.git', 'gh:owner/repo']) {
    git('remote', 'set-url', 'origin', url);
    expect((await plan(github)).remote).toBe('origin');
  }
  git('remote', 'set-url', '--push', 'origin', 'https://gitlab.invalid/owner/repo.git');
  await expect(plan(github)).rejects.toThrow(/is on gitlab.invalid/);
});

test('a retry makes no second commit, keeps the base, and finds a pull request that exists', async () => {
  const answers = [
    json(502, {}),
    invalid({ code: 'custom', message: 'A pull request already exists for owner:x.' }),
  ];
  const { open, api, remote } = await setUp(() => answers.shift());
  await expect(open()).rejects.toThrow(/is pushed, but.*502/);
  expect(await open()).toEqual({ url: PULL.html_url });
  expect(runGit(remote, 'rev-list', '--count', 'main..freecode/fix')).toBe('1\n');
  expect(JSON.parse(api.requests[1].body).base).toBe('main');
});

test("the base is the user's branch if the remote has it, else the one it tracks, else the default", async () => {
  const { plan, git } = await setUp();
  git('push', '-q', 'origin', 'main:trunk', 'main:release');
  git('remote', 'set-head', 'origin', 'trunk');
  for (const [start, base] of [
    [['release'], 'release'],
    [['-c', 'tracking', 'origin/release'], 'release'],
    [['-c', 'local-only'], 'trunk'],
  ]) {
    git('switch', '-q', ...start);
    expect((await plan()).base).toBe(base);
  }
});

test("GitHub's refusals are explained", async () => {
  let answer = [];
  const { open } = await setUp(() => answer);
  for (const [given, message] of [
    [invalid({ code: 'custom', message: 'No commits between main and freecode/fix' }), /No commits between/],
    [invalid({ code: 'invalid', field: 'head' }), /cannot find the head branch/],
    [json(401, {}), /does not accept the token/],
    [json(404, {}), /cannot see it/],
    [json(403, { message: 'Resource not accessible' }), /may not write/],
    [json(403, {}, { 'x-ratelimit-remaining': '0', 'x-ratelimit-reset': '1800000000' }), /after 2027-01-15/],
  ]) {
    answer = given;
    await expect(open()).rejects.toThrow(message);
  }
});

test('a bad request changes nothing', async () => {
  const { open, folder, api } = await setUp();
  runGit(folder, 'branch', 'taken');
  await expect(open({ branch: '--force' })).rejects.toThrow(/not a valid branch/);
  await expect(open({ branch: 'main' })).rejects.toThrow(/default branch/);
  await expect(open({ branch: 'taken' })).rejects.toThrow(/exists already/);
  await expect(open({ token: '' })).rejects.toThrow(/GITHUB_TOKEN/);
  await expect(open({ leaveOut: ['a.txt'] })).rejects.toThrow(/nothing to push/);
  runGit(folder, 'remote', 'remove', 'origin');
  await expect(open()).rejects.toThrow(/no remote/);
  expect(runGit(folder, 'log', '--format=%s %D')).toMatch(/^Start HEAD -> main, taken\n$/);
  expect(api.requests).toEqual([]);
});

test("a push offers the token only to the API's own site", () => {
  const account = { token: 't', apiUrl: 'https://api.github.invalid' };
  expect(pushCredentials('https://github.invalid.other.invalid/o/r.git', account)).toEqual({});
  expect(Object.values(pushCredentials('https://github.invalid/o/r.git', account))).toContain(
    `Authorization: Basic ${btoa('x-access-token:t')}`,
  );
});
