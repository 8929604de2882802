import { expect, test } from 'vitest';
import { MODES } from '../../src/domain/policy';
import { grantWarning } from '../../src/policy/grants';
import { judge, verdict } from './judge';

const write = (path, risk?) => ({ class: 'write', path, risk });
const web = (url) => ({ class: 'web', url });
const allEdits = { class: 'write', subject: '*' };
const inEveryMode = async (operation, options = {}) =>
  (await Promise.all(MODES.map((mode) => verdict(operation, { mode, ...options })))).join(' ');

test.each([
  [{ class: 'read', path: 'src/a.ts' }, 'allow allow allow allow'],
  [{ class: 'read' }, 'allow allow allow allow'],
  [write('src/a.ts'), 'deny ask allow allow'],
  [write('src/a.ts', 'It shrinks sharply.'), 'deny ask ask ask'],
  [{ class: 'delete', path: 'src/a.ts' }, 'deny ask ask allow'],
  ['npm test', 'deny ask ask allow'],
  [{ class: 'commit', summary: 'Fix' }, 'deny ask ask allow'],
  [web('https://example.com/a'), 'deny ask ask allow'],
  [web('file:///notes.txt'), 'deny deny deny deny'],
  [{ class: 'mcp', server: 'db', tool: 'query' }, 'deny ask ask allow'],
  [{ class: 'memory' }, 'deny allow allow allow'],
])('%j in plan, ask, accept-edits and automatic mode', async (operation, expected) => {
  expect(await inEveryMode(operation)).toBe(expected);
});

test.each([
  '.git/config',
  '.git',
  'vendor/lib/.GIT/hooks/pre-commit',
  '.git./config',
  'GIT~1/config',
  '.env',
  'api/.env.prod',
  '.ENV ',
  '.env::$DATA',
  'certs/server.key',
  '.freecode/config.toml',
  '.freecodeignore',
])('%s is never written or deleted', async (path) => {
  const options = { sandboxed: true, grants: [allEdits] };
  expect(await inEveryMode(write(path), options)).toBe('deny deny deny deny');
  expect(await inEveryMode({ class: 'delete', path }, options)).toBe('deny deny deny deny');
});

test.each(['.vscode/tasks.json', '.github/workflows/ci.yml', '.gitlab-ci.yml', 'web/.husky/pre-commit'])(
  '%s always asks, and offers no grant',
  async (path) => {
    expect(await inEveryMode(write(path), { grants: [allEdits] })).toBe('deny ask ask ask');
    expect((await judge(write(path))).grants).toEqual([]);
  },
);

test.each(['.gitignore', '.env.example', 'src/git/keys.ts', '.github/CODEOWNERS'])(
  '%s is an ordinary file',
  async (path) => {
    expect(await verdict(write(path), { grants: [allEdits] })).toBe('allow');
  },
);

test('secret files are not read', async () => {
  for (const path of ['.env.prod', '.ssh/config', '.git/config', '.git/modules/lib/config']) {
    expect(await inEveryMode({ class: 'read', path })).toBe('deny deny deny deny');
  }
});

test('a tightened class overrides modes and grants', async () => {
  expect(await inEveryMode({ class: 'read' }, { tighten: { read: 'ask' } })).toBe('ask ask ask ask');
  const options = { allowCommands: ['ls'], tighten: { command: 'deny' } };
  expect(await inEveryMode('ls', options)).toBe('deny deny deny deny');
});

test('a sandbox frees edits and not commands', async () => {
  expect(await verdict({ class: 'delete', path: 'a.ts' }, { sandboxed: true })).toBe('allow');
  expect(await verdict('ls', { sandboxed: true })).toBe('ask');
});

test('a host is allowed by its whole name', async () => {
  const options = { allowHosts: ['Docs.example.com', '*.example.org'] };
  const urls = {
    'https://docs.example.com/a?b': 'allow',
    'https://a.example.org/': 'allow',
    'https://docs.example.com.example.net/': 'ask',
    'https://docs.example.com@example.net/': 'ask',
    'https://notexample.org/': 'ask',
    'https://*.com/': 'deny',
  };
  for (const [url, expected] of Object.entries(urls))
    expect(await verdict(web(url), options), url).toBe(expected);
});

test('a grant covers one tool of one server', async () => {
  const { grants } = await judge({ class: 'mcp', server: 'db', tool: 'query' });
  expect(await verdict({ class: 'mcp', server: 'db', tool: 'query' }, { grants })).toBe('allow');
  expect(await verdict({ class: 'mcp', server: 'db', tool: 'drop' }, { grants })).toBe('ask');
});

test('warns when edits and commands would both go unreviewed', () => {
  const tests = { class: 'command', subject: 'npm test' };
  const holding = (mode, ...grants) => ({ mode, grants, sandboxed: false });
  expect(grantWarning(holding('ask'), [tests])).toBeUndefined();
  expect(grantWarning(holding('ask'), [allEdits])).toBeUndefined();
  expect(grantWarning(holding('ask'), [allEdits, tests])).toMatch(/any code/);
  expect(grantWarning(holding('ask', tests), [allEdits])).toMatch(/any code/);
  expect(grantWarning(holding('accept-edits'), [tests])).toMatch(/any code/);
  expect(grantWarning(holding('ask'), [allEdits], ['npm test'])).toMatch(/any code/);
});
