import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { stripVTControlCharacters } from 'node:util';
import { describe, expect, it, onTestFinished } from 'vitest';
import { command, goOn, NO_CHECKS, read, slowly, until } from '../app/harness';
import { CLI, cliEnvironment } from '../support/cli';
import { BUG, done, edit, FIX } from '../support/date-range';
import { scenario } from '../support/scenario';

const [CTRL_C, CTRL_D] = ['\x03', '\x04'];

/** Runs the CLI on a pseudo-terminal, which util-linux's `script` provides. */
async function atTerminal(args, replies, files?) {
  const world = await scenario({ replies, files, settings: NO_CHECKS });
  const child = spawn('script', ['-qec', `exec "$NODE" "$CLI" ${args}`, '/dev/null'], {
    cwd: world.folder,
    env: { ...cliEnvironment(world.home), TERM: 'xterm', SHELL: '/bin/sh', NODE: process.execPath, CLI },
  });
  onTestFinished(() => void child.kill());
  const exited = once(child, 'close').then(([code]) => code);
  let screen = '';
  child.stdout.setEncoding('utf8').on('data', (chunk) => (screen += chunk));
  const sees = (text) => until(() => stripVTControlCharacters(screen).match(text));
  /** Types once the screen shows `text`, and forgets the screen so far. */
  async function type(text, keys) {
    await sees(text);
    screen = '';
    child.stdin.write(keys);
  }
  return { ...world, prompts: world.model.prompts, sees, type, exited };
}

describe.runIf(process.platform === 'linux')('at a terminal', () => {
  it('a line entered during a task joins its next request, and one only begun is not sent', async () => {
    const first = slowly(goOn(read('src/price.js')));
    const { type, sees, prompts, exited } = await atTerminal('', [first, done()]);
    await type('>', 'Fix the range.\r');
    await type('Waiting for free', 'Keep the names.\r');
    await type('That joins the next request.', 'Half a thought');
    await sees('Half a thought');
    first.release();
    // The task's own line has its status and a space before the mark.
    await type(/No files changed.*[^ ]> Half a thought/s, CTRL_C);
    await type('> ', CTRL_D);
    expect(await exited).toBe(0);
    expect(prompts).toEqual([
      expect.not.stringContaining('the names'),
      expect.stringContaining('Keep the names.'),
    ]);
    expect(prompts[1]).not.toContain('Half a thought');
  });

  it('a password for a command is not echoed, and another answer is', async () => {
    const login = `const lines = require('node:readline').createInterface({ input: process.stdin });
      const answers = [];
      process.stdout.write('Password: ');
      lines.on('line', (line) => {
        if (answers.push(line) === 1) return process.stdout.write('\\nUser: ');
        require('node:fs').writeFileSync('answers', answers.join());
        process.exit();
      });`;
    const replies = [goOn(command('node login.js')), done()];
    const { type, read, exited } = await atTerminal('exec --yes Log in', replies, { 'login.js': login });
    await type(/Password: $/, 'plum-tree-48\x7f7\r');
    await type(/^(?!.*plum).*User: $/s, 'ann');
    await type('ann', '\r');
    expect([await exited, read('answers')]).toEqual([0, 'plum-tree-47,ann']);
  });

  it('a mention that attaches nothing is asked about each time', async () => {
    const { type, prompts, exited } = await atTerminal('', [done()]);
    await type('>', 'Explain @gone.js\r');
    await type(/no such file.*Send anyway/s, 'n\r');
    await type(/Nothing was sent.*>/s, 'Explain @gone.js\r');
    expect(prompts).toEqual([]);
    await type('Send anyway', 'y\r');
    await type(/No files changed.*(> |\n)> $/s, CTRL_D);
    expect([await exited, prompts.length]).toEqual([0, 1]);
  });

  it('what was typed ahead approves nothing, and Ctrl+C at the question stops the task', async () => {
    const reply = slowly(done(edit(BUG, FIX)));
    const { type, sees, read, exited } = await atTerminal('exec Fix', [reply]);
    await type('Waiting for free', 'y\r');
    await sees('y\r\n');
    reply.release();
    await sees('not taken as an answer');
    await type(/\[y\]es/, CTRL_C);
    expect([await exited, read('src/range.js')]).toEqual([3, expect.stringContaining(BUG)]);
  });
});
