import { execFileSync, spawn } from 'node:child_process';
import { text } from 'node:stream/consumers';
import { describe, expect, onTestFinished, test, vi } from 'vitest';
import { END_OF_INPUT } from '../../src/domain/commands';
import { systemClock } from '../../src/platform/clock';
import { commandEnvironment, killTree } from '../../src/platform/commands/process';
import { createCommands } from '../../src/platform/commands/runner';
import { initRepository, tempFolder, writeFiles } from '../support/project';

const eventually = (check) => vi.waitFor(check, { timeout: 30_000, interval: 25 });
const until = (skip, check) => eventually(() => skip(4).then(check));

/** Time stands still until the test skips it, so a slow machine trips no limit. */
function setUp(files = {}) {
  let now = 0;
  const clock = { now: () => now, sleep: systemClock.sleep };
  const env = commandEnvironment({ ...process.env, PROVIDER_KEY: 'hush' }, ['PROVIDER_KEY']);
  const commands = createCommands({ env: () => env, clock });
  const cwd = tempFolder(files);
  onTestFinished(() => commands.dispose());
  const start = (command, options = {}, signal = new AbortController().signal) => {
    const defaults = { id: 'c', taskId: 't', background: false, timeoutSeconds: 120, interactive: false };
    const result = commands.run({ ...defaults, command, cwd, ...options }, signal);
    const live = commands.running().at(-1);
    return { result, live, printed: (text) => eventually(() => expect(live.output()).toContain(text)) };
  };
  const skip = async (seconds) => {
    now += seconds * 1000;
    await systemClock.sleep(250, new AbortController().signal);
  };
  return { commands, cwd, start, skip, run: (...args) => start(...args).result };
}

function isAlive(pid) {
  try {
    return !execFileSync('ps', ['-o', 'stat=', '-p', String(pid)], { encoding: 'utf8' }).includes('Z');
  } catch {
    return false;
  }
}

const pidIn = (output) => Number(/pid (\d+)/.exec(output)[1]);
const SERVER = `const server = require('node:http').createServer((_, out) => out.end('hello'));
server.listen(0, '127.0.0.1', () => console.log('Listening on http://127.0.0.1:' + server.address().port));`;

describe.skipIf(process.platform === 'win32')('commands', () => {
  test('give both streams in order, and the exit code', async () => {
    const result = await setUp().run('echo é1; echo 2 >&2; echo 3; exit 7');
    expect(result).toMatchObject({ state: { kind: 'exited', exitCode: 7 }, output: 'é1\n2\n3\n' });
  });

  test('see added variables and no provider key', async () => {
    const { output } = await setUp().run('echo "[$PROVIDER_KEY][$EXTRA]"', { env: { EXTRA: 'x' } });
    expect(output).toBe('[][x]\n');
  });

  test('end unattended when they page or read their input', async () => {
    const { run, cwd } = setUp({ 'a.txt': '' });
    writeFiles(initRepository(cwd), { 'a.txt': 'line\n'.repeat(5000) });
    expect((await run('git --paginate diff && cat')).state).toEqual({ kind: 'exited', exitCode: 0 });
  });

  test("that wait for input without a word are shown as waiting, and get no answer but the user's", async () => {
    const { start, skip } = setUp();
    const { result, live } = start('echo start; read -p "Your name? " name; echo "got $name"; cat', {
      interactive: true,
    });
    await until(skip, () => expect(live.state()).toEqual({ kind: 'asking', question: 'Your name?' }));
    await skip(1000);
    live.type('Ada\n');
    await eventually(() => expect(live.output()).toContain('got Ada'));
    live.type(END_OF_INPUT);
    expect(await result).toMatchObject({ state: { exitCode: 0 }, output: 'start\ngot Ada\n' });
  });

  test('that are only guessed to wait keep their time limit', async () => {
    const { start, skip } = setUp({ 'ask.js': "process.stdin.on('data', () => {});" });
    const { result, live } = start('node ask.js', { interactive: true, timeoutSeconds: 5000 });
    await until(skip, () => expect(live.state().question).toContain('may be waiting'));
    await skip(5000);
    expect((await result).state.kind).toBe('timed-out');
  });

  test('put a question to the user, with the time limit suspended', async () => {
    const { start, skip } = setUp();
    const { result, live, printed } = start('printf "Go on? [y/N] "; read a; echo "got $a"', {
      interactive: true,
    });
    await printed('Go on');
    await skip(2);
    await skip(1000);
    expect(live.state()).toEqual({ kind: 'asking', question: 'Go on? [y/N]' });
    live.type('y\n');
    expect(await result).toMatchObject({ state: { exitCode: 0 }, output: 'Go on? [y/N] got y\n' });
  });

  test('report what they have at the time limit, which can be extended', async () => {
    const { start, skip } = setUp();
    const { result, live, printed } = start('echo early; sleep 300');
    await printed('early');
    live.extend();
    await skip(200);
    expect(live.state().kind).toBe('running');
    await skip(50);
    expect(await result).toMatchObject({ state: { kind: 'timed-out' }, output: 'early\n' });
  });

  test('that are checks report no failure that their ending caused', async () => {
    const { start, skip } = setUp({
      'runner.js': `process.on('SIGTERM', () => { console.log('not ok 2 - slow'); process.exit(1); });
console.log('not ok 1 - wrong'); setTimeout(() => {}, 60000);`,
    });
    const { result, live, printed } = start('node runner.js', { foreground: true });
    await printed('wrong');
    await skip(200);
    expect(await result).toMatchObject({ state: { kind: 'timed-out' }, output: 'not ok 1 - wrong\n' });
    expect(live.output()).toContain('not ok 2 - slow');
  });

  test('are stopped with a descendant that left the group and ignores SIGTERM', async () => {
    const { start } = setUp({
      'child.js': `process.on('SIGTERM', () => {}); console.log('pid', process.pid); setTimeout(() => {}, 60000);`,
      'parent.js': `require('node:child_process').spawn(process.execPath, ['child.js'], { detached: true, stdio: 'inherit' });`,
    });
    const abort = new AbortController();
    const { result, printed } = start('node parent.js; echo after', {}, abort.signal);
    await printed('pid');
    abort.abort();
    const { state, output } = await result;
    expect(state).toEqual({ kind: 'stopped' });
    await eventually(() => expect(isAlive(pidIn(output))).toBe(false));
  });

  test('that are checks return when the shell exits although a child holds the pipe, and dispose ends that child', async () => {
    const { run, commands } = setUp();
    const { state, output } = await run('sleep 300 & echo pid $!', { foreground: true });
    expect(state).toEqual({ kind: 'exited', exitCode: 0 });
    expect(isAlive(pidIn(output))).toBe(true);
    await commands.dispose();
    await eventually(() => expect(isAlive(pidIn(output))).toBe(false));
  });

  test.each([
    ['keep logging', 'node server.js', `${SERVER} setInterval(() => console.log('tick'), 20);`],
    ['are started with &', 'node server.js &', SERVER],
    ['are started with & and print elsewhere', 'nohup node server.js > log 2>&1 &', SERVER],
  ])('that are servers and %s become jobs with a URL and a stop', async (_, command, server) => {
    const { start, skip, commands } = setUp({ 'server.js': server });
    const { live } = start(command, { timeoutSeconds: 5000 });
    await until(skip, () => expect(live.state().url).toBeDefined());
    const { url } = live.state();
    expect([commands.running(), await (await fetch(url)).text()]).toEqual([[live], 'hello']);
    await live.stop();
    await expect(fetch(url)).rejects.toThrow();
  });

  test('that left a job with & end when it does', async () => {
    const { start, skip, cwd } = setUp();
    const { result, live } = start('(until [ -e over ]; do sleep 0.05; done) & exit 3');
    expect((await result).state).toEqual({ kind: 'background', exitCode: 3 });
    writeFiles(cwd, { over: '' });
    await until(skip, () => expect(live.state()).toEqual({ kind: 'exited', exitCode: 3 }));
  });

  test('that are dev servers move to the background with their URL, and outlive the task', async () => {
    const { start, skip, commands } = setUp({ 'server.js': SERVER });
    const task = new AbortController();
    const { result, live, printed } = start('node server.js', {}, task.signal);
    await printed('Listening');
    await skip(1);
    const { state } = await result;
    task.abort();
    await skip(1000);
    expect(await (await fetch(state.url)).text()).toBe('hello');
    await live.stop();
    expect(commands.running()).toEqual([]);
    await expect(fetch(state.url)).rejects.toThrow();
  });

  test('that are tests or checks stay in the foreground when they start a server', async () => {
    const { start, skip } = setUp({ 'server.test.js': SERVER, 'ci.js': SERVER });
    const both = [start('node server.test.js'), start('node ci.js', { foreground: true })];
    for (const { printed } of both) await printed('Listening');
    await skip(30);
    expect(both.map(({ live }) => live.state().kind)).toEqual(['running', 'running']);
  });

  test('in the background return their early output, or their early failure', async () => {
    const { start, skip, run } = setUp();
    expect((await run('exit 3', { background: true })).state).toEqual({ kind: 'exited', exitCode: 3 });
    const { result, printed } = start('echo watching; sleep 300', { background: true });
    await printed('watching');
    await skip(2);
    expect(await result).toMatchObject({ state: { kind: 'background' }, output: 'watching\n' });
  });

  test('keep the head and tail of a flood', async () => {
    const { output } = await setUp().run('echo first; yes 0123456789 | head -n 1000000; echo last');
    expect(output.length).toBeLessThan(2_100_000);
    expect(output).toMatch(/^first\n.*characters left out.*last\n$/s);
  });

  test('that cannot start are results, not errors', async () => {
    const { run, cwd, commands } = setUp();
    for (const result of [await run('true', { cwd: `${cwd}/gone` }), await run('echo \0')]) {
      expect(result).toMatchObject({
        state: { exitCode: 127 },
        output: expect.stringContaining('could not start'),
      });
    }
    expect((await run('echo no', {}, AbortSignal.abort())).state.kind).toBe('stopped');
    expect(commands.running()).toEqual([]);
  });
});

test("a process that took over an ended command's id is left alone", async () => {
  const bystander = spawn(process.execPath, ['-e', 'process.stdin.pipe(process.stdout)']);
  onTestFinished(() => void bystander.kill());
  await killTree({ pid: bystander.pid, exitCode: 0 });
  bystander.stdin.end('still here');
  expect(await text(bystander.stdout)).toBe('still here');
});
