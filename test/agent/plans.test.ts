import fs from 'node:fs';
import path from 'node:path';
import { describe, expect, it } from 'vitest';
import { command, create, goOn, happened, NO_CHECKS, project, read, step, until } from '../app/harness';
import { BUG, done, edit, FIX, GOAL } from '../support/date-range';
import { writeFiles } from '../support/project';

const fix = edit(BUG, FIX);
const asking = (options) => project({ mode: 'ask', settings: NO_CHECKS, ...options });

describe('an approval', () => {
  it('is one card for the files, the commands and the checks', async () => {
    const { ask, answer, task, ran, read, prompts } = await project({
      mode: 'ask',
      replies: [done(fix, step('a'))],
    });
    await ask(GOAL);
    expect(task().approval.items).toMatchObject([
      { file: { path: 'src/range.js' } },
      { command: 'node step.js a', isCheck: false },
      { command: 'node --test', isCheck: true },
    ]);
    expect([ran(), read('src/range.js').includes(BUG)]).toEqual([[], true]);
    expect(await answer()).toMatchObject({ verified: true });
    expect([ran(), prompts.length]).toEqual([['a'], 1]);
  });

  it('costs no request when rejected, and sends a note at once', async () => {
    const { ask, answer, prompts, read, ran } = await asking({ replies: [done(fix, step('a'))] });
    await ask(GOAL);
    expect(await answer({ accept: false })).toMatchObject({ status: 'needs_input' });
    expect(prompts).toHaveLength(1);
    await ask('Try again.');
    await answer({ accept: false, note: 'Use a helper.' });
    expect(prompts[2]).toMatch(/The user rejected your plan[\s\S]*Use a helper\./);
    expect([ran(), read('src/range.js').includes(BUG)]).toEqual([[], true]);
  });

  it('takes files and commands as the user left them, and tells the model', async () => {
    const { ask, answer, task, read, exists, ran, prompts } = await asking({
      replies: [goOn(create('a.txt'), step('a'), create('b.txt'), step('b'), step('c')), done()],
    });
    await ask('Set it up.');
    const [a, first, b] = task().approval.items.map(({ id }) => id);
    await answer({ revisions: { [a]: 'mine\n', [b]: null, [first]: 'node step.js other' } });
    expect([read('a.txt'), exists('b.txt'), ran()]).toEqual(['mine\n', false, ['other']]);
    for (const told of [
      'changed your edit to a.txt',
      'rejected your changes to b.txt',
      'output of other',
      'Skipped',
    ])
      expect(happened(prompts[1])).toContain(told);
  });

  it('is not verified when the user leaves the check out', async () => {
    const { ask, answer, task, checkRuns } = await project({ mode: 'ask', replies: [done(fix)] });
    await ask(GOAL);
    const result = await answer({ revisions: { [task().approval.items[1].id]: null } });
    expect([result.reason, checkRuns()]).toEqual([
      expect.stringContaining('node --test was not allowed to run.'),
      [],
    ]);
  });

  it('can be answered only once', async () => {
    const { ask, answer, ran } = await asking({ replies: [done(step('a'))] });
    await ask('Run it.');
    const answers = await Promise.allSettled([answer(), answer()]);
    expect([answers.map(({ status }) => status), ran()]).toEqual([['fulfilled', 'rejected'], ['a']]);
  });

  it('can grant the commands for good, and leave edits asking', async () => {
    const replies = [done(fix, step('a')), done(create('b.txt'), step('a'))];
    const { ask, answer, task } = await asking({ replies });
    await ask(GOAL);
    await answer({ scope: 'project-commands' });
    await ask('Again.');
    expect(task().approval.items).toMatchObject([{ kind: 'file', allowed: false }, { allowed: true }]);
  });

  it('grants for the task or the project, until that is revoked', async () => {
    const { ask, answer, dispatch, session, ran } = await asking({ replies: [done(step('a'))] });
    const inNewTask = () => dispatch('newTask').then(() => ask('Run it.'));
    await ask('Run it.');
    await answer({ scope: 'task' });
    expect(await ask('Again.')).toMatchObject({ status: 'done' });
    expect(await inNewTask()).toMatchObject({ what: 'approval' });
    await answer({ scope: 'project' });
    expect(await inNewTask()).toMatchObject({ status: 'done' });
    const [grant] = await session.grants();
    await dispatch('revokeGrant', { key: grant.key });
    expect(await ask('Again.')).toMatchObject({ what: 'approval' });
    expect(ran()).toHaveLength(4);
  });

  it("leaves the user's edit alone if it overlaps, and shows it to the model", async () => {
    const { ask, answer, folder, read, prompts } = await asking({ replies: [done(fix), done()] });
    await ask(GOAL);
    const mine = read('src/range.js').replace(BUG, 'isWithin(day)');
    writeFiles(folder, { 'src/range.js': mine });
    await answer();
    expect(read('src/range.js')).toBe(mine);
    expect(prompts[1]).toMatch(/isWithin\(day\)[\s\S]*None of your changes/);
  });
});

describe('an edit that misses', () => {
  const missing = done(create('a.txt'), edit('day > first && day < last', FIX), step('a'));

  it('writes nothing, shows the real text, and holds the files that matched', async () => {
    const { ask, answer, prompts, exists, ran, read, session } = await asking({
      replies: [missing, done(fix)],
    });
    await ask(GOAL);
    expect([prompts.length, exists('a.txt'), ran()]).toEqual([2, false, []]);
    expect(prompts[1]).toContain(BUG);
    expect(happened(prompts[1])).toContain('Your changes to a.txt are kept');
    expect(
      session
        .proposals()
        .map(({ path }) => path)
        .sort(),
    ).toEqual(['a.txt', 'src/range.js']);
    await answer();
    expect([read('a.txt'), read('src/range.js').includes(FIX)]).toEqual(['new\n', true]);
  });

  it('never writes the held files alone, when the model gives up on the rest', async () => {
    const { ask, exists } = await asking({ mode: 'auto', replies: [missing, done()] });
    await ask(GOAL);
    expect(exists('a.txt')).toBe(false);
  });
});

describe('a plan', () => {
  it('that was cut off runs only its whole actions, and goes on', async () => {
    const whole = JSON.stringify(done(create('a.txt'), create('b.txt', 'the first half, and the second')));
    const { ask, exists, prompts, cards } = await asking({
      mode: 'auto',
      replies: [whole.slice(0, whole.indexOf(', and the second')), done()],
    });
    await ask('Write both files.');
    expect([exists('a.txt'), exists('b.txt'), cards('reply')[0].cutOff]).toEqual([true, false, true]);
    expect(happened(prompts[1])).toMatch(/cut off.*b\.txt/);
  });

  it('is only shown in a dry run, which may still read', async () => {
    const {
      ask,
      cards,
      session,
      ran,
      checkRuns,
      read: text,
    } = await project({
      mode: 'plan',
      replies: [goOn(read('src/price.js')), done(fix, step('a'))],
    });
    expect((await ask(GOAL)).reason).toBe('Dry run: nothing was changed or run.');
    expect([ran(), checkRuns(), text('src/range.js').includes(BUG)]).toEqual([[], [], true]);
    expect((await session.changes(cards('changes')[0].changeSetId))[0].after).toContain(FIX);
  });

  it('starts a dev server that outlives the task, until the user stops it', async () => {
    const { ask, session, dispatch, cards, prompts } = await asking({
      mode: 'auto',
      files: {
        'server.js': `const server = require('node:http').createServer((_, response) => response.end('up'));
          server.listen(0, '127.0.0.1', () => console.log('Listening on http://127.0.0.1:' + server.address().port));`,
      },
      replies: [done(command('node server.js')), done()],
    });
    expect(await ask('Start the server.')).toMatchObject({ status: 'done' });
    const [{ id, url }] = session.state().background;
    expect(await (await fetch(url)).text()).toBe('up');
    await dispatch('stopCommand', { id });
    await until(() => cards('command')[0].process.kind === 'stopped');
    await expect(fetch(url)).rejects.toThrow();
    await ask('What now?');
    expect(happened(prompts[1])).toContain('`node server.js` was stopped');
  });

  it("puts a command's question to the user, not the model", async () => {
    const { write, rest, task, dispatch, cards, prompts } = await asking({
      mode: 'auto',
      files: {
        'ask.js': `process.stdout.write('Continue? (y/n) ');
          process.stdin.once('data', (typed) => { console.log('got ' + typed); process.exit(); });`,
      },
      replies: [done(command('node ask.js'))],
    });
    await write('Run it.');
    await until(() => task().activity.kind === 'asking');
    await dispatch('typeIntoCommand', { id: task().activity.commandId, text: 'y\n' });
    await rest();
    expect([cards('command')[0].output, prompts.length]).toEqual([expect.stringContaining('got y'), 1]);
  });
});

it.skipIf(process.platform === 'win32')(
  "a command that starts Python gets the project's own, and no other does",
  async () => {
    const { ask, folder, prompts } = await project({
      settings: NO_CHECKS,
      replies: [goOn(command('cd src && python -V'), command('ls package.json')), done()],
    });
    for (const name of ['python', 'ls']) {
      writeFiles(folder, { [`.venv/bin/${name}`]: `#!/bin/sh\necho own ${name}\n` });
      fs.chmodSync(path.join(folder, '.venv/bin', name), 0o755);
    }
    await ask(GOAL);
    expect(happened(prompts[1])).toContain('own python');
    expect(happened(prompts[1])).not.toContain('own ls');
  },
);
