import { describe, expect, it, onTestFinished } from 'vitest';
import { isAlive } from '../../src/platform/lock';
import { command, goOn, NO_CHECKS, read, until } from '../app/harness';
import { providerToml } from '../support/cli';
import { BUG, DATE_RANGE, done, fixIfShown, GOAL } from '../support/date-range';
import { sendJson, serve } from '../support/model-server';
import { writeFiles } from '../support/project';
import { scenario } from '../support/scenario';

const NO_KEY = { env: { APIFREELLM_API_KEY: '' } };

describe('freecode exec exits with', () => {
  it.each([
    ['an empty task', [' '], /task is empty/],
    ['a bad number', [GOAL, '--max-requests', '0'], /whole number/],
    ['a folder that is not there', [GOAL, '--cwd', 'nowhere'], /nowhere is not a folder/],
    ['an unknown provider', [GOAL, '--provider', 'other'], /no provider "other"\. Configured: free/],
    ['--all without a team', [GOAL, '--all'], /needs --team/],
    ['nothing to resume', ['--resume', 'last'], /no task yet/],
  ])('2 for %s', async (_, args, message) => {
    const { exec, model } = await scenario({ replies: [] });
    expect(await exec(...args)).toMatchObject({ code: 2, stderr: expect.stringMatching(message) });
    expect(model.prompts).toEqual([]);
  });

  it('2 for a bad setting, naming the file and the setting', async () => {
    const { exec } = await scenario({ replies: [], settings: 'promptTokens = "many"' });
    const { code, result } = await exec(GOAL);
    expect([code, result.status]).toEqual([2, 'failed']);
    expect(result.reason).toMatch(/config\.toml[\s\S]*promptTokens/);
  });

  it('2 without a key, and keeps the task', async () => {
    const { start, exec } = await scenario({ replies: [fixIfShown], settings: NO_CHECKS });
    const { code, stderr } = await start(['exec', '--json', GOAL], NO_KEY).finished;
    expect([code, stderr]).toEqual([2, expect.stringContaining('APIFREELLM_API_KEY')]);
    expect((await exec('--resume', 'last', '--yes')).result).toMatchObject({ status: 'done', requests: 1 });
  });

  it('2 for --sandbox on a stored task that has none', async () => {
    const { exec, read } = await scenario({ replies: [fixIfShown] });
    await exec(GOAL);
    const { code, stderr } = await exec('--resume', 'last', '--sandbox', '--yes');
    expect([code, stderr]).toEqual([2, expect.stringContaining('works in the project itself')]);
    expect(read('src/range.js')).toContain(BUG);
  });

  it('1 when the endpoint cannot be reached', async () => {
    const { exec, model } = await scenario({ replies: [] });
    await model.close();
    const { code, result } = await exec(GOAL);
    expect([code, result.status, result.requests]).toEqual([1, 'failed', 0]);
    expect(result.reason).toContain(new URL(model.endpoint).host);
  });

  it('3 when the daily quota is spent', async () => {
    const error = 'Community daily request limit (50 requests / 24h) exceeded.';
    const server = await serve((_, response) => sendJson(response, 429, { success: false, error }));
    onTestFinished(server.close);
    const { exec, home } = await scenario({ replies: [] });
    writeFiles(home, { 'config.toml': providerToml(server.url) });
    expect(await exec(GOAL)).toMatchObject({
      code: 3,
      result: { status: 'stopped', reason: expect.stringMatching(/quota/) },
    });
  });

  it('3 at the ceiling', async () => {
    const { exec } = await scenario({ replies: [goOn(read('src/price.js'))] });
    expect(await exec(GOAL, '--max-requests', '1')).toMatchObject({
      code: 3,
      result: { status: 'stopped', requests: 1 },
    });
  });

  it.skipIf(process.platform === 'win32')('3 when it is interrupted, having ended its command', async () => {
    const { start, read } = await scenario({
      files: {
        pid: '',
        'wait.js': "require('node:fs').writeFileSync('pid', '' + process.pid); setInterval(() => {}, 1000);",
      },
      replies: [done(command('node wait.js'))],
    });
    const { child, finished } = start(['exec', '--json', '--yes', 'Wait.']);
    const pid = await until(() => Number(read('pid')));
    child.kill('SIGINT');
    expect(await finished).toMatchObject({ code: 3, result: { status: 'stopped' } });
    await expect.poll(() => isAlive(pid), { timeout: 30_000 }).toBe(false);
  });
});

it("a project's own settings count with --trust-project, and not with --yes", async () => {
  const { exec, read } = await scenario({
    files: {
      ...DATE_RANGE,
      'mark.txt': '',
      'hook.js': "require('node:fs').writeFileSync('mark.txt', 'ran');",
      '.freecode/config.toml': '[[hooks]]\nevent = "SessionStart"\ncommand = "node hook.js"\n',
    },
    settings: NO_CHECKS,
    replies: [done()],
  });
  expect((await exec(GOAL, '--yes')).stderr).toMatch(/ignored without --trust-project[\s\S]*node hook\.js/);
  expect(read('mark.txt')).toBe('');
  await exec(GOAL, '--trust-project');
  expect(read('mark.txt')).toBe('ran');
});

it('a dry run shows the diff and changes nothing, even with --yes', async () => {
  const { run, read } = await scenario({ replies: [fixIfShown] });
  const { code, stdout } = await run('exec', GOAL, '--dry-run', '--yes');
  expect([code, stdout, read('src/range.js')]).toEqual([
    0,
    expect.stringContaining(`-  return ${BUG}`),
    DATE_RANGE['src/range.js'],
  ]);
});
