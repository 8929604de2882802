import path from 'node:path';
import { afterEach, expect, onTestFinished, test, vi } from 'vitest';
import { openNodeWorkspace } from '../../src/platform/workspace/node-workspace';
import { createRedactor } from '../../src/policy/redactor';
import { withhold } from '../../src/policy/withholding';
import { initRepository, runGit, tempFolder, writeFiles } from '../support/project';
import { setUp } from './harness';

afterEach(() => vi.unstubAllEnvs());

const listed = async (folder) => (await openNodeWorkspace([folder])).listFiles();
function madeUpHome(files) {
  const home = tempFolder(files);
  vi.stubEnv('HOME', home);
  for (const name of ['XDG_CONFIG_HOME', 'GIT_CONFIG_GLOBAL']) vi.stubEnv(name, undefined);
}

test.each([
  { '.config/git/ignore': '*.private.md\n' },
  { '.gitconfig': '[core]\nexcludesFile = ~/ignored\n', ignored: '*.private.md\n' },
])("git's global list hides what the project does not track: %j", async (home) => {
  madeUpHome({});
  const folder = initRepository(tempFolder({ 'a.js': '', 'docs/tracked.private.md': '' }));
  madeUpHome(home);
  writeFiles(folder, { 'docs/pay.private.md': '' });
  expect(await listed(folder)).toEqual(['a.js', 'docs/tracked.private.md']);
  expect(await listed(tempFolder({ 'a.js': '', 'pay.private.md': '' }))).toEqual(['a.js']);
});

test('a global list that is set later holds within two seconds', async () => {
  vi.useFakeTimers({ toFake: ['setTimeout'] });
  onTestFinished(() => vi.useRealTimers());
  madeUpHome({});
  const folder = tempFolder({ 'a.js': '', 'pay.md': '' });
  expect(await listed(folder)).toEqual(['a.js', 'pay.md']);
  madeUpHome({ '.gitconfig': '[core]\nexcludesFile = ~/ignored\n', ignored: 'pay.md\n' });
  vi.advanceTimersByTime(2000);
  expect(await listed(folder)).toEqual(['a.js']);
});

test('info/exclude holds in a linked worktree, and in a repository below the folder', async () => {
  madeUpHome({});
  const top = tempFolder({ 'main/a.js': '' });
  initRepository(path.join(top, 'main'));
  runGit(path.join(top, 'main'), 'worktree', 'add', '-q', '../linked');
  writeFiles(top, { 'main/.git/info/exclude': '/notes.md\n', 'main/notes.md': '', 'linked/notes.md': '' });
  expect(await listed(path.join(top, 'linked'))).toEqual(['a.js']);
  expect(await listed(top)).toEqual(['linked/a.js', 'main/a.js']);
});

test('no tool shows the text or the name of an ignored file', async () => {
  const code = (word) => `exports.pay = function pay() { throw new Error(String("${word}".length)); };\n`;
  const { folder, text } = await setUp({
    'lib/.freecodeignore': 'private/\n',
    'lib/private/wages.js': code('CANARY_old'),
    'a.js': "require('./lib/private/wa' + 'ges').pay();\n",
  });
  initRepository(folder);
  writeFiles(folder, { 'lib/private/wages.js': code('CANARY_new'), 'b.js': '' });
  const unnamed = [
    ['git_diff', {}],
    ['git_show', {}],
    ['git_status', {}],
    ['search', { query: 'exports.pay' }],
    ['glob', { pattern: '*.js' }],
    ['list', {}],
    ['symbols', { name: 'pay' }],
    ['context', { task: 'pay' }],
    ['shell', { command: 'node a.js' }],
    ['shell', { command: 'git diff; git status --short; grep -rn exports lib' }],
    ['shell', { command: 'cat lib/private/*' }],
    ['shell', { command: 'cat -n private/wages.js', folder: 'lib' }],
  ] as const;
  for (const [name, args] of unnamed) {
    const answer = await text(name, args);
    expect(answer, name).not.toMatch(/CANARY|wages|Denied/);
  }
  expect(await text('git_status')).toBe('## main\n?? b.js\n');
  const file = 'lib/private/wages.js';
  for (const name of ['read', 'symbols', 'git_diff', 'git_show', 'git_log']) {
    expect(await text(name, name.startsWith('git') ? { path: file } : { file })).toContain('The user keeps');
  }
});

test("takes a private file's lines out of a runner's report, and leaves the rest", async () => {
  const files = {
    '.freecodeignore': '/pay.py\n*.log\nmy notes.txt\n',
    'pay.py': 'def pay():\n    rate = 4711\n    password = "Made7Up4x9Qz"  # of the bank\n',
    'lib/pay.py': 'def other():\n    pass\n',
    'my notes.txt': 'the plan\n',
  };
  const workspace = await openNodeWorkspace([tempFolder(files)]);
  const redactor = createRedactor({ projectFolders: [], extraSecrets: () => [] });
  const report = [
    ['    def pay():', '    [line of a private file]'],
    ['>       rate = 4711', '>       [line of a private file]'],
    ['> 3 |     password = "Made7Up4x9Qz"  # of the bank', '> 3 |     [line of a private file]'],
    ['  File "/some where/pay.py", line 2', '  File "[private file]", line 2'],
    ['lib/pay.py:1: console.log failed', 'lib/pay.py:1: console.log failed'],
    ['cat "my notes.txt"\r\nthe plan\r', 'cat "[private file]"\r\n[line of a private file]\r'],
  ];
  const masked = await redactor.mask(report.map(([line]) => line).join('\n'));
  expect(await withhold({ workspace, redactor }, masked)).toBe(report.map(([, shown]) => shown).join('\n'));
});
