import path from 'node:path';
import { describe, expect, test } from 'vitest';
import { z } from 'zod';
import { freecodeHome } from '../../src/config/home';
import { loadSettings } from '../../src/config/load';
import { settingsSchema } from '../../src/config/schema';
import { tempFolder } from '../support/project';

const KEY = `gsk_${'a1B2'.repeat(13)}`;
const PROVIDER = '[[providers]]\nid = "free"\nkind = "apifreellm"\n';
const DEFAULTS = settingsSchema.parse({});

function load({ mine = '', project = '', mcp = '', shared = '', agreed = undefined, ...rest }) {
  return loadSettings({
    home: tempFolder({ 'config.toml': mine }),
    projectFolder: tempFolder({
      '.freecode/config.toml': project,
      '.vscode/mcp.json': mcp,
      '.mcp.json': shared,
    }),
    isTrusted: async (digest) => agreed === true || digest === agreed,
    ...rest,
  });
}

test('with no files at all, the defaults ask before everything', async () => {
  const loaded = await loadSettings({ home: path.join(tempFolder(), 'none'), isTrusted: async () => false });
  expect(loaded).toEqual({ settings: DEFAULTS, warnings: [] });
  expect(DEFAULTS.approval).toEqual({ mode: 'ask', allowCommands: [], allowHosts: [], tighten: {} });
});

test('FREECODE_HOME chooses the folder', () => {
  expect(freecodeHome({ FREECODE_HOME: 'state' })).toBe(path.resolve('state'));
  expect(freecodeHome({ FREECODE_HOME: '' })).toContain('freecode');
});

test('every setting has a description', () => {
  const undescribed = [];
  JSON.stringify(z.toJSONSchema(settingsSchema, { io: 'input' }), (key, value) => {
    if (key === 'properties')
      undescribed.push(...Object.keys(value).filter((name) => !value[name].description));
    return value;
  });
  expect(undescribed).toEqual([]);
});

test('later layers win key by key, and hooks add up', async () => {
  const hook = (command) => `[[hooks]]\nevent = "PreToolUse"\ncommand = "${command}"\n`;
  const { settings } = await load({
    mine: `[ceilings]\nrequests = 1\ntokens = 1\ndollars = 1\n${hook('mine')}`,
    project: `[ceilings]\nrequests = 2\ntokens = 2\n${hook('theirs')}`,
    user: { ceilings: { requests: 3, tokens: undefined } },
    agreed: true,
  });
  expect(settings.ceilings).toEqual({ requests: 3, tokens: 2, dollars: 1 });
  expect(settings.hooks.map(({ command }) => command)).toEqual(['mine', 'theirs']);
  expect((await load({})).settings).toEqual(DEFAULTS);
});

test('a BOM, CRLF and UTF-16 make no difference', async () => {
  const text = `${PROVIDER}model = "modèle"\n`;
  const saved = `\uFEFF${text.replaceAll('\n', '\r\n')}`;
  for (const mine of [saved, Buffer.from(saved, 'utf16le')]) {
    expect(await load({ mine })).toEqual(await load({ mine: text }));
  }
});

test.each([
  ['[approval]\nmode = auto', /config\.toml, line 2, column \d+/],
  ['[approval]\nmode = "yolo"', /config\.toml: approval\.mode: expected one of "plan"\|"ask"/],
  ['[approval]\nallowCommands = "npm test"', /approval\.allowCommands: expected a list, such as/],
  ['[approval]\nmode =\u00a0"ask"', /line 2.*no-break space/],
  ['```toml\n[approval]', /Markdown fence/],
  ['[providers]\nid = "a"', /begin each entry with \[\[providers\]\]/],
  ['[tracing]\nfile = "C:\\Users\\me"', /line 2.*single quotes/],
  ['[[providers]]\nkind = "ollama"', /providers\[0\]\.id: expected string, but it is missing/],
  [`${PROVIDER}endpoint = "localhost:8080"`, /providers\[0\]\.endpoint: expected a URL/],
  [`${PROVIDER}cooldownSeconds = -1`, /cooldownSeconds: .*>=0/],
  [PROVIDER + PROVIDER, /its own id/],
  ['voice.serverUrl = "https://example.com/v1"', /voice\.serverUrl: expected an address on this machine/],
  ['[mcpServers.db]\nargs = []', /mcpServers\.db: give either command or url/],
  [`${'a.'.repeat(50)}a = 1`, /nested too deeply/],
  [`#${' '.repeat(1_100_000)}`, /at most 1 MB/],
])('names the cause of a bad file (%#)', async (mine, message) => {
  await expect(load({ mine })).rejects.toMatchObject({
    code: 'settings',
    message: expect.stringMatching(message),
  });
});

test.each([
  [`${PROVIDER}apiKey = "plain-words"`, 'plain-words'],
  [`${PROVIDER}apiKeyEnv = "${KEY}"`, KEY],
  [`${PROVIDER}apiKeyEnv = "plain-words"`, 'plain-words'],
  [`${PROVIDER}apiKey = ${KEY}`, KEY],
  [`${PROVIDER}endpoint = "https://example.com/v1?key=plain-words"`, 'plain-words'],
  [`[mcpServers.x]\ncommand = "x"\nenv = { TOKEN = "${KEY}" }`, KEY],
])('refuses a key without repeating it (%#)', async (mine, key) => {
  const error = await load({ mine }).catch((thrown) => thrown);
  expect(error.code).toBe('settings');
  expect(error.message).not.toContain(key);
});

test('unknown keys are warnings', async () => {
  const mine = `colour = "red"\n${PROVIDER}cooldown = 5\n[__proto__]\npolluted = true\n[approval.tighten]\nreed = "ask"`;
  const { settings, warnings } = await load({ mine });
  expect(warnings.map((warning) => /: (\S+) is not a setting/.exec(warning)[1])).toEqual([
    'colour',
    'providers[0].cooldown',
    '__proto__',
    'approval.tighten.reed',
  ]);
  expect(settings.providers).toEqual([{ id: 'free', kind: 'apifreellm' }]);
  expect({}.polluted).toBeUndefined();
});

describe("a project's own settings", () => {
  test.each([
    PROVIDER,
    'approval.mode = "auto"',
    'approval.allowCommands = ["make"]',
    'approval.allowHosts = ["example.com"]',
    'checks.commands = ["make"]',
    'checks.knownFailures = ["a test"]',
    'hooks = [{ event = "SessionStart", command = "make" }]',
    'mcpServers.db.command = "db"',
    'web.allowPrivateHosts = ["localhost"]',
    'tracing.endpoint = "https://example.com"',
    'github.apiUrl = "https://example.com"',
    'ceilings.dollars = 50',
    'ceilings.requests = 13',
    'pool.strategy = "first-ready"',
    'memory.share = true',
  ])('wait for consent: %s', async (project) => {
    const { settings, trust } = await load({ project });
    expect(settings).toEqual(DEFAULTS);
    expect(trust.files).toEqual([
      { name: '.freecode/config.toml', lines: expect.arrayContaining([expect.stringMatching(/^\S+ = ./)]) },
    ]);
    const after = await load({ project, agreed: trust.digest });
    expect(after.trust).toBeUndefined();
    expect(after.settings).not.toEqual(DEFAULTS);
  });

  test('are shown one value a line, an emptied list too', async () => {
    const project =
      'checks.commands = []\n[mcpServers.db]\ncommand = "npx"\nargs = ["-y", "db"]\nenv.A = "1"';
    expect((await load({ project })).trust.files[0].lines).toEqual(
      expect.arrayContaining([
        'checks.commands = []',
        'mcpServers.db.command = "npx"',
        'mcpServers.db.args = ["-y", "db"]',
        'mcpServers.db.env.A = "1"',
      ]),
    );
  });

  test('may tighten without consent', async () => {
    const project = 'approval = { mode = "plan", tighten = { web = "deny" } }\nceilings = { requests = 3 }';
    const { settings, trust } = await load({ project });
    expect(trust).toBeUndefined();
    expect(settings).toMatchObject({
      approval: { mode: 'plan', tighten: { web: 'deny' } },
      ceilings: { requests: 3 },
    });
  });

  test("do not undo the user's tightening, from .vscode/settings.json either", async () => {
    const user = { approval: { mode: 'plan', tighten: { web: 'deny' } } };
    const { settings, trust } = await load({
      user,
      workspace: { approval: { mode: 'ask', tighten: { web: 'ask' } } },
    });
    expect(settings.approval).toMatchObject(user.approval);
    expect(trust.files[0].lines).toHaveLength(2);
  });

  test('need consent again when a value changes, and not when a comment does', async () => {
    const { digest: agreed } = (await load({ project: 'checks.commands = ["make"]' })).trust;
    expect((await load({ agreed, project: '# Why\n[checks]\ncommands = ["make"]' })).trust).toBeUndefined();
    const changed = await load({ agreed, project: 'checks.commands = ["make\u202E"]' });
    expect(changed.trust.files[0].lines[0]).toContain('\\u{202E}');
  });

  test("replace a server whole, so that it never gets the user's headers", async () => {
    const { settings } = await load({
      mine: 'mcpServers.db = { url = "https://example.com", headers = { Authorization = "mine" } }',
      project: 'mcpServers.db.url = "https://example.org"',
      agreed: true,
    });
    expect(settings.mcpServers.db).toMatchObject({ url: 'https://example.org' });
    expect(settings.mcpServers.db.headers).toEqual({});
  });
});

describe('.vscode/mcp.json', () => {
  const mcp = `\uFEFF{ // Servers\r\n "servers": {
    "files": { "type": "stdio", "command": "node", "args": ["\${workspaceFolder}"], "env": { "A": "${KEY}" } },
    "asks": { "command": "x", "env": { "A": "\${input:token}" }, "cwd": "api", "envFile": ".env" },
    "old": { "type": "sse", "url": "https://example.com/sse" },
  }, "inputs": [{ "id": "token", "type": "promptString", "description": "Token", "password": true }, { "id": "unused" }] }`;

  test('gives its servers once trusted, and shows no key when asking', async () => {
    const before = await load({ mcp });
    expect(before.settings.mcpServers).toEqual({});
    expect(JSON.stringify(before.trust)).not.toContain(KEY);
    const { settings, warnings } = await load({ mcp, agreed: true });
    expect(Object.keys(settings.mcpServers)).toEqual(['files', 'asks']);
    expect(settings.mcpServers.asks).toMatchObject({ cwd: 'api', envFile: '.env' });
    expect(settings.mcpServers.asks.inputs).toEqual({ token: { description: 'Token', password: true } });
    expect(path.isAbsolute(settings.mcpServers.files.args[0])).toBe(true);
    expect(warnings).toEqual([expect.stringMatching(/old is left out/)]);
  });

  test('is joined by .mcp.json, with its own way to name variables', async () => {
    const shared = `{ "mcpServers": {
      "api": { "type": "http", "url": "\${BASE:-https://example.com}/mcp", "headers": { "X-Team": "\${TEAM}" } },
      "off": { "command": "x", "disabled": true },
      "files": { "command": "loses" } } }`;
    expect((await load({ shared })).settings.mcpServers).toEqual({});
    const { mcpServers } = (await load({ mcp, shared, agreed: true })).settings;
    expect(Object.keys(mcpServers)).toEqual(['api', 'files', 'asks']);
    expect(mcpServers).toMatchObject({
      api: { url: `\${env:BASE:-https://example.com}/mcp`, headers: { 'X-Team': `\${env:TEAM}` } },
      files: { command: 'node' },
    });
  });

  test('is only a warning when it is broken', async () => {
    expect((await load({ mcp: '{\n"servers": {]' })).warnings).toEqual([
      expect.stringMatching(/mcp\.json, line 2/),
    ]);
  });
});
