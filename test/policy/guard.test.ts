import fs from 'node:fs';
import path from 'node:path';
import { expect, test, vi } from 'vitest';
import { settingsSchema } from '../../src/config/schema';
import { detectShell } from '../../src/platform/commands/process';
import { openNodeWorkspace } from '../../src/platform/workspace/node-workspace';
import { createGuard } from '../../src/policy/guard';
import { createRedactor } from '../../src/policy/redactor';
import { fakeClock } from '../support/clock';
import { silentLog } from '../support/log';
import { readText, tempFolder, writeFiles } from '../support/project';

const shellCall = (command) => ({ name: 'shell', arguments: { command } });

/** Each hook's `script` is JavaScript that sees the event as `input` and may call `answer`. */
async function setUp(hooks = [], { mode = 'auto', folder = tempFolder(), home = tempFolder() } = {}) {
  const prelude = `const input = JSON.parse(require('fs').readFileSync(0, 'utf8'));
    const answer = (value) => console.log(JSON.stringify(value));`;
  writeFiles(folder, { '.env': 'DB_PASSWORD=planted-value' });
  const settings = settingsSchema.parse({
    hooks: hooks.map(({ script, ...hook }, index) => {
      writeFiles(folder, { [`hook${index}.cjs`]: prelude + script });
      return { event: 'PreToolUse', command: `node hook${index}.cjs`, ...hook };
    }),
  });
  const clock = fakeClock();
  const guard = createGuard({
    settings: () => settings,
    permissions: async () => ({ mode, grants: [], sandboxed: false }),
    workspace: await openNodeWorkspace([folder]),
    home,
    shell: detectShell(process.env),
    env: process.env,
    redactor: createRedactor({ projectFolders: [folder], extraSecrets: () => [] }),
    auditFile: path.join(home, 'audit.jsonl'),
    taskId: 'task-1',
    clock,
    log: silentLog,
  });
  const audit = () =>
    readText(home, 'audit.jsonl')
      .trim()
      .split('\n')
      .map((line) => JSON.parse(line));
  return { guard, folder, clock, audit };
}

test('rewrites are chained, and no hook lifts a denial', async () => {
  const { guard } = await setUp([
    { script: `answer({ arguments: { command: 'git' } })` },
    { script: `answer({ decision: 'allow', arguments: { command: input.arguments.command + ' push' } })` },
  ]);
  const { call } = await guard.before(shellCall('ls'));
  expect(call).toEqual(shellCall('git push'));
  expect((await guard.decide(call, { class: 'command', command: 'git push' })).verdict).toBe('deny');
});

test('the first denial wins, and hooks for other tools stay out', async () => {
  const { guard, folder } = await setUp([
    { tools: ['edit'], script: `answer({ decision: 'deny', reason: 'No edits' })` },
    { script: `answer({ decision: 'deny', reason: 'No ' + input.tool })` },
    { script: `require('fs').writeFileSync('ran', '')` },
  ]);
  expect(await guard.before(shellCall('ls'))).toEqual({ kind: 'deny', reason: 'No shell' });
  expect(fs.existsSync(path.join(folder, 'ran'))).toBe(false);
});

test.each([
  [`console.error('broken'); process.exit(3)`, /exit code 3: broken/],
  [`console.log('deny')`, /other than its JSON answer/],
  [`answer({ decision: 'block' })`, /other than its JSON answer/],
  [`console.log('x'.repeat(9e6))`, /printed too much/],
])('a guard that fails denies: %s', async (script, reason) => {
  const { guard } = await setUp([{ script }]);
  expect(await guard.before(shellCall('ls'))).toEqual({
    kind: 'deny',
    reason: expect.stringMatching(reason),
  });
});

test('a guard that hangs is ended at its time limit and denies', async () => {
  const { guard, clock } = await setUp([{ script: 'setInterval(() => {}, 1000)', timeoutSeconds: 2 }]);
  const outcome = guard.before(shellCall('ls'));
  await vi.waitUntil(clock.sleeping, { timeout: 30_000 });
  clock.advance(2_000);
  expect((await outcome).reason).toMatch(/did not finish within 2 s/);
});

test('transforms are chained past one that fails, and the result is masked', async () => {
  const event = 'PostToolUse';
  const { guard, audit } = await setUp([
    { event, script: `answer({ text: input.text + ' é' })` },
    { event, script: 'process.exit(1)' },
    { event, script: `answer({ text: input.text + ' planted-value' })` },
  ]);
  expect(await guard.after(shellCall('ls'), { ok: true, text: 'out' })).toMatch(/^out é \[SECRET_\d+\]$/);
  expect(audit().map((entry) => entry.event)).toEqual(['result', 'hook-failed']);
});

test('session hooks give their output, and do not run in plan mode', async () => {
  const hooks = [{ event: 'SessionStart', script: 'console.log(input.event, input.taskId)' }];
  const { guard } = await setUp(hooks);
  expect(await guard.session('SessionStart')).toBe('SessionStart task-1');
  expect(await guard.session('SessionEnd')).toBe('');
  expect(await (await setUp(hooks, { mode: 'plan' })).guard.session('SessionStart')).toBe('');
});

test('the audit log has every call, decision and answer, and no secret', async () => {
  const { guard, audit } = await setUp([], { mode: 'ask' });
  const call = shellCall('login planted-value\n{"event":"forged"}');
  await guard.before(call);
  await guard.decide(call, { class: 'command', ...call.arguments });
  await guard.answered(call, 'approved');
  await guard.after(call, { ok: false, text: '' });
  expect(audit()).toMatchObject([
    { event: 'call', taskId: 'task-1', tool: 'shell', at: '2030-01-15T12:00:00.000Z' },
    { event: 'decision', verdict: 'ask' },
    { event: 'approved' },
    { event: 'result', ok: false },
  ]);
  expect(JSON.stringify(audit())).not.toContain('planted-value');
});

test("paths outside the project and in FreeCode's folder are denied, but a sandbox's are not", async () => {
  const outer = tempFolder({ 'state/config.toml': '', 'state/sandbox/a.ts': '' });
  const home = path.join(outer, 'state');
  const verdictIn = async (folder, file) => {
    const { guard } = await setUp([], { folder, home });
    return (await guard.decide({ name: 'edit', arguments: {} }, { class: 'write', path: file })).verdict;
  };
  expect(await verdictIn(outer, '../a.ts')).toBe('deny');
  expect(await verdictIn(outer, 'state/config.toml')).toBe('deny');
  expect(await verdictIn(path.join(home, 'sandbox'), 'a.ts')).toBe('allow');
});
