import fs from 'node:fs';
import path from 'node:path';
import { expect, test } from 'vitest';
import { commitFiles } from '../../src/platform/commit';
import { git } from '../../src/platform/git';
import { openPullRequest, pushCredentials } from '../../src/platform/pull-request';
import { initRepository, runGit, tempFolder, writeFiles } from '../support/project';
import { loopback } from './loopback';

const PULL = { html_url: 'https://github.invalid/owner/repo/pull/1' };
const json = (status, body, headers) => [status, JSON.stringify(body), headers];
const invalid = (error) => json(422, { message: 'Validation Failed', errors: [error] });

async function setUp(answerPost) {
  const remote = path.join(tempFolder(), 'owner', 'repo.git');
  const folder = initRepository(tempFolder({ 'a.txt': 'a\n', 'mine.txt': 'mine\n' }));
  runGit(folder, 'init', '-q', '--bare', remote);
  runGit(folder, 'remote', 'add', 'origin', remote);
  runGit(folder, 'push', '-q', 'origin', 'main');
  writeFiles(folder, { 'a.txt': 'fixed\n', 'mine.txt': 'unfinished\n' });
  const api = await loopback(({ method, url }) => {
    if (method === 'POST') return answerPost();
    return json(200, url.includes('/pulls') ? [PULL] : { default_branch: 'trunk' });
  });
  const details = { branch: 'freecode/fix', title: '--Fix it', body: 'Plan', token: 'test-token' };
  const open = (changes = {}) =>
    openPullRequest({ folder, files: ['a.txt'], apiUrl: api.url, ...details, ...changes });
  return { folder, remote, api, open };
}

test('a commit holds only the named files, and other staged work stays staged', async () => {
  const root = initRepository(tempFolder({ 'app/old.txt': '1', 'app/[id].txt': '1', 'app/i.txt': '1' }));
  writeFiles(root, { 'app/[id].txt': '2', 'app/i.txt': '2', 'app/-né w.txt': '1', 'app/brief.txt': '1' });
  runGit(root, 'add', 'app/i.txt', 'app/brief.txt');
  runGit(root, 'rm', '-q', 'app/old.txt');
  fs.rmSync(path.join(root, 'app/brief.txt'));
  const files = ['[id].txt', '-né w.txt', 'old.txt', 'brief.txt', 'never.txt'];
  const request = { folder: path.join(root, 'app'), files, message: 'Change' };
  expect(await commitFiles(request)).toMatch(/^[\da-f]{7,}$/);
  expect(await git(root, ['show', '--name-status', '--no-renames', '--format=%s'])).toBe(
    'Change\n\nA\tapp/-né w.txt\nM\tapp/[id].txt\nD\tapp/old.txt\n',
  );
  expect(await commitFiles(request)).toBeUndefined();
  expect(await commitFiles({ ...request, files: [] })).toBeUndefined();
  expect(runGit(root, 'status', '--porcelain')).toBe('M  app/i.txt\n');
});

test("a pull request pushes a branch with the task's files", async () => {
  const { open, api, remote, folder } = await setUp(() => json(201, PULL));
  expect(await open()).toEqual({ url: PULL.html_url });
  expect(runGit(remote, 'diff', '--name-only', 'main', 'freecode/fix')).toBe('a.txt\n');
  expect(runGit(folder, 'status', '--porcelain')).toBe(' M mine.txt\n');
  const [{ url, headers, body }] = api.requests;
  expect([url, headers.authorization]).toEqual(['/repos/owner/repo/pulls', 'Bearer test-token']);
  expect(JSON.parse(body)).toEqual({ title: '--Fix it', body: 'Plan', head: 'freecode/fix', base: 'main' });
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

test('from a branch that was never pushed, it goes to the default branch', async () => {
  const { open, api, folder } = await setUp(() => json(201, PULL));
  runGit(folder, 'switch', '-q', '-c', 'local-only');
  await open();
  expect(JSON.parse(api.requests.at(-1).body).base).toBe('trunk');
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
  const { open, folder, api } = await setUp(() => json(201, PULL));
  runGit(folder, 'branch', 'taken');
  await expect(open({ branch: '--force' })).rejects.toThrow(/not a valid branch/);
  await expect(open({ branch: 'main' })).rejects.toThrow(/default branch/);
  await expect(open({ branch: 'taken' })).rejects.toThrow(/exists already/);
  await expect(open({ token: '' })).rejects.toThrow(/GITHUB_TOKEN/);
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
