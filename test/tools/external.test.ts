import { spawn } from 'node:child_process';
import path from 'node:path';
import { createInterface } from 'node:readline';
import { countTokens } from 'gpt-tokenizer/encoding/cl100k_base';
import { expect, onTestFinished, test, vi } from 'vitest';
import { describeTools } from '../../src/tools/disclosure';
import { setUp } from './harness';
import { loopback } from './loopback';
import { protectedServer } from './protected-server';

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

const prompter = (more = {}) => ({
  reachable: async (url) => url,
  openInBrowser: async (url) => void (await fetch(url)),
  ...more,
});

test('a server gets its folder, its env file and what the user typed, and a restart asks again', async () => {
  const report =
    'console.error(require("path").basename(process.cwd()), process.env.A, process.env.B, process.env.KEY, process.env.C)';
  const env = {
    B: variable('input:region'),
    KEY: variable('input:key'),
    C: variable('env:FREECODE_TEST_UNSET:-none'),
  };
  const inputs = { region: { password: false } };
  const { services } = await setUp(
    { 'api/server.vars': '\uFEFFA="a b" # Why\r\nB=lost\r\n' },
    { mcpServers: { db: { ...node('-e', report), cwd: 'api', envFile: 'api/server.vars', env, inputs } } },
  );
  const { external } = services;
  await external.catalogs();
  expect(external.status()).toMatchObject([
    { state: 'failed', needs: 'input', error: 'it needs a value for "region"' },
  ]);
  await external.restart(
    'db',
    prompter({ ask: async ({ id }) => (id === 'key' ? 'typed-4711-value' : 'north') }),
  );
  expect(external.status()[0].error).toMatch(/output: api a b north \[SECRET_\d+\] none$/);
  await external.restart(
    'db',
    prompter({ ask: async ({ id, isKnown }) => (id === 'key' && isKnown ? '' : 'south') }),
  );
  expect(external.status()[0].error).toMatch(/api a b south \[SECRET_\d+\] none$/);
});

test("the secrets that a server's entry spells out are masked wherever they turn up", async () => {
  const secrets = [
    'zq81mmPlk20vvAa7',
    'hunter2plum77',
    'Vb72kkQw09zzRt',
    'Hn45ttYu18xxLp',
    'plum-9-orchard',
    'Jd63ppWe27ccMn',
    'Kf90ssZx36bbQr',
  ];
  const [token, password, flag, joined, inUrl, header, query] = secrets;
  const report = `console.error('saw', ...${JSON.stringify(secrets)}, 'in production')`;
  const { url } = await loopback(() => [503, '']);
  const mcpServers = {
    remote: { url: `${url}/?api_key=${query}`, headers: { Authorization: `Bearer ${header}` } },
    local: {
      ...node(
        'report.js',
        '--token',
        flag,
        `--api-key=${joined}`,
        `postgres://me:${inUrl}@db/shop`,
        '--stage',
        'production',
      ),
      env: { TICKET_TOKEN: token, DB_PASSWORD: password, STAGE: 'production' },
    },
  };
  const { services } = await setUp({ 'report.js': report }, { mcpServers });
  await services.external.catalogs();
  expect(services.external.status()[1].error).toMatch(/saw( \[SECRET_\d+\]){7} in production$/);
});

const REFUSES_THE_REVISION = `process.stdin.on('data', (line) => {
  const error = { code: -32022, message: 'Unsupported protocol version: 2025-11-25' };
  console.log(JSON.stringify({ jsonrpc: '2.0', id: JSON.parse(line).id, error }));
})`;

test('each failure names its cause', async () => {
  const { url } = await loopback((request) => [Number(request.url.slice(1)), '<html>A long page</html>']);
  const mcpServers = {
    folder: { ...node('-e', ''), cwd: 'gone' },
    file: { ...node('-e', ''), envFile: 'gone.env' },
    old: { url: `${url}/405` },
    token: { url: `${url}/401`, headers: { Authorization: 'Bearer old' } },
    down: { url: `${url}/503` },
    newer: node('-e', REFUSES_THE_REVISION),
  };
  const { services } = await setUp({}, { mcpServers });
  expect((await services.external.catalogs()).map(({ problem }) => problem)).toEqual(
    [
      /cwd .*gone is not a folder$/,
      /gone.env does not exist$/,
      /no Streamable HTTP endpoint/,
      /Check its token/,
      /\(HTTP 503\)$/,
      /speaks only a revision of MCP/,
    ].map((cause) => expect.stringMatching(cause)),
  );
});

test('a sign-in happens only when asked for, is renewed by itself, and its token is masked', async () => {
  const { url, provider, paths } = await protectedServer();
  const { services, text } = await setUp({}, { mcpServers: { remote: { url } } });
  const { external } = services;
  await external.catalogs();
  expect([external.status(), paths]).toMatchObject([[{ state: 'failed', needs: 'sign-in' }], ['/mcp']]);
  await external.restart('remote', prompter());
  expect(await text('remote.whoami')).toMatch(/^You are \[SECRET_\d+\]$/);
  provider.access.clear();
  await external.restart('remote');
  expect(await text('remote.whoami')).toMatch(/^You are \[SECRET_\d+\]$/);
  provider.access.clear();
  provider.refresh.clear();
  expect(await text('remote.whoami')).toMatch(/needs you to sign in/);
  await external.restart('remote', prompter());
  expect(external.status()).toEqual([{ name: 'remote', state: 'ready', tools: 1 }]);
});

test.each([
  ['error=access_denied', 'the sign-in was refused (access_denied)'],
  ['code=1&iss=other', 'the sign-in was answered by another service than the one that was asked'],
])('a sign-in that comes back with %s fails, and an answer to another is ignored', async (answer, error) => {
  const { services } = await setUp({}, { mcpServers: { remote: { url: (await protectedServer()).url } } });
  const openInBrowser = async ({ searchParams }) => {
    const back = searchParams.get('redirect_uri');
    expect((await fetch(`${back}?code=1&state=other`)).status).toBe(400);
    await fetch(`${back}?${answer}&state=${searchParams.get('state')}`);
  };
  await services.external.restart('remote', prompter({ openInBrowser }));
  expect(services.external.status()).toMatchObject([{ state: 'failed', error }]);
});
