import { spawn } from 'node:child_process';
import path from 'node:path';
import { createInterface } from 'node:readline';
import { countTokens } from 'gpt-tokenizer/encoding/cl100k_base';
import { expect, onTestFinished, test, vi } from 'vitest';
import { describeTools } from '../../src/tools/disclosure';
import { setUp } from './harness';

const fixture = (name) => path.join(__dirname, 'fixtures', name);
const reference = (name) => path.resolve(`node_modules/@modelcontextprotocol/server-${name}/dist/index.js`);
const node = (...args) => ({ command: process.execPath, args });
const variable = (name) => `\${${name}}`;
const withMany = () => setUp({}, { mcpServers: { many: node(fixture('many-tools.mjs')) } });

test('the filesystem server starts on demand, and its read-only tools still ask', async () => {
  const mcpServers = { files: node(reference('filesystem'), variable('workspaceFolder')) };
  const { services, plan, run, call, folder } = await setUp({ 'a.txt': 'hello' }, { mcpServers });
  await call('read', { file: 'a.txt' });
  expect(services.external.status()).toEqual([{ name: 'files', state: 'idle', tools: 0 }]);
  const states = [];
  services.external.onChange(() => states.push(services.external.status()[0].state));

  const step = await plan('files.read_text_file', { path: path.join(folder, 'a.txt') });
  expect(states).toEqual(['starting', 'ready']);
  expect(step).toMatchObject({ effect: 'act', decision: { verdict: 'ask' } });
  expect(await run(step)).toEqual({ ok: true, text: 'hello', changed: [] });
  expect((await call('files.read_text_file', { path: path.join(folder, 'none.txt') })).ok).toBe(false);
  expect((await plan('files.read_text_file', {})).decision.reason).toMatch(
    /missing path.*read_text_file\(path/,
  );
  for (const name of ['mcp__files__read_text_file', 'files/read_text_file', 'read_text_file']) {
    expect((await plan(name, { path: 'a.txt' })).call.name).toBe('files.read_text_file');
  }
});

test('the everything server works over stdio and Streamable HTTP', async () => {
  const child = spawn(process.execPath, [fixture('everything-http.mjs')], {
    stdio: ['ignore', 'pipe', 'ignore'],
  });
  onTestFinished(() => void child.kill());
  const port = await new Promise((resolve) =>
    createInterface(child.stdout).on('line', (line) => line.startsWith('port ') && resolve(line.slice(5))),
  );
  const mcpServers = {
    pipe: node(reference('everything'), 'stdio'),
    http: { url: `http://127.0.0.1:${port}/mcp` },
  };
  const { text, toolbox, plan } = await setUp({}, { mcpServers });
  for (const server of ['pipe', 'http']) {
    expect(await text(`${server}.get-sum`, { a: 2, b: 40 })).toContain('42');
    expect(await text(`${server}.get-tiny-image`)).toContain('[image, image/png: cannot be shown]');
  }
  expect(await toolbox.describe('What is the sum of two numbers?')).toContain(
    'pipe.get-sum(a: number, b: number)',
  );
  expect((await plan('get-sum', { a: 1, b: 1 })).decision.reason).toMatch(/Did you mean: .*http.get-sum/);
});

test('200 tools cost under 800 tokens, show the relevant ones, and can all be found', async () => {
  const { toolbox, text, services } = await withMany();
  expect(await services.external.tools('many')).toHaveLength(200);
  const lines = await toolbox.describe('Export the unpaid invoices of March');
  expect(lines.split('\n')[2]).toMatch(/^many.export_invoice\(owner\?/);
  expect(countTokens(lines)).toBeLessThan(800);
  expect(await toolbox.describe('Fix the date range check')).not.toContain('many.');
  expect(await text('toolbox_search', { query: 'merge alerts' })).toMatch(/^many.merge_alert\(/);
  expect(await text('toolbox_search', { query: 'commit' })).toContain(
    'git_commit(message, files?: string[])',
  );
  expect((await toolbox.list()).map(({ name }) => name)).toEqual(
    expect.arrayContaining(['edit', 'many.flood']),
  );
});

test('many servers with wordy tools cost no more', () => {
  const properties = Object.fromEntries(Array.from({ length: 50 }, (_, n) => [`p${n}`, { type: 'number' }]));
  const tools = [
    {
      name: 'deploy',
      description: '部署服务到集群'.repeat(200),
      inputSchema: { type: 'object', properties },
    },
  ];
  const catalogs = Array.from({ length: 200 }, (_, n) => ({ server: `server${n}`, tools }));
  expect(countTokens(describeTools(catalogs, 'deploy')) - countTokens(describeTools([], ''))).toBeLessThan(
    800,
  );
});

test('a changed list is read again, and a long result is paged', async () => {
  const { text, plan, run } = await withMany();
  await text('many.grow');
  expect(await text('many.newcomer')).toMatch(/^newcomer ran/);
  const step = await plan('many.flood');
  expect((await run(step)).text.length).toBeLessThanOrEqual(8_000);
  expect(await text('output', { id: step.id, find: 'the end' })).toContain('the end');
});

test('a server that hangs times out, one that dies comes back, and one that is removed ends', async () => {
  const { text, services } = await withMany();
  const { mcpServers } = services.settings();
  await services.external.tools('many');
  mcpServers.many.timeoutSeconds = 0.2;
  expect(await text('many.hang')).toMatch(/no answer within 0.2 s/);
  mcpServers.many.timeoutSeconds = 60;

  expect(await text('many.die')).toMatch(/many failed/);
  expect(services.external.status()[0].state).toBe('failed');
  const pid = Number(/ran in (\d+)/.exec(await text('many.get_user'))[1]);
  delete mcpServers.many;
  expect(services.external.status()).toEqual([]);
  await vi.waitFor(() => expect(() => process.kill(pid, 0)).toThrow(), { timeout: 30_000 });
});

test('servers that cannot start say why, and the prompt is still made', async () => {
  const mcpServers = {
    missing: { command: 'freecode-test-no-such-program' },
    crashes: node('-e', 'console.error("bad config"); process.exit(1)'),
    keyless: { ...node('-e', ''), env: { TOKEN: variable('env:FREECODE_TEST_UNSET') } },
  };
  const { toolbox, services } = await setUp({}, { mcpServers });
  expect(await toolbox.describe('anything')).toContain('MCP server missing: unavailable');
  expect(services.external.status().map(({ error }) => error)).toEqual([
    expect.stringContaining('was not found'),
    expect.stringContaining('bad config'),
    expect.stringContaining('FREECODE_TEST_UNSET} is not set'),
  ]);
});
