import path from 'node:path';
import { describe, expect, it } from 'vitest';
import { BUG, DATE_RANGE, done, edit, FIX, GOAL } from '../support/date-range';
import { writeFiles } from '../support/project';
import { command, create, NO_CHECKS, project, step, until } from './harness';

describe('a move', () => {
  const replies = [
    done(
      { type: 'move', file: 'src/price.js', to: 'lib/price.js' },
      edit('rate;', 'rate * 2;', 'lib/price.js'),
    ),
  ];
  const moved = { kind: 'move', path: 'lib/price.js', movedFrom: 'src/price.js', added: 1, removed: 1 };

  it('is one row on every card, and its diff starts from the old text', async () => {
    const { ask, answer, task, cards, session } = await project({
      replies,
      mode: 'ask',
      settings: NO_CHECKS,
    });
    await ask('Move the prices.');
    expect(task().approval.items).toMatchObject([{ file: moved }]);
    const diff = { path: 'lib/price.js', movedFrom: 'src/price.js', before: DATE_RANGE['src/price.js'] };
    expect(session.proposals()).toMatchObject([diff]);
    await answer();
    expect([...cards('changes'), ...cards('result')]).toMatchObject([{ files: [moved] }, { files: [moved] }]);
    expect(await session.changes()).toMatchObject([diff]);
  });

  it('that is rejected keeps the file where it was', async () => {
    const { ask, answer, task, exists } = await project({ replies, mode: 'ask', settings: NO_CHECKS });
    await ask('Move the prices.');
    await answer({ revisions: { [task().approval.items[0].id]: null } });
    expect([exists('src/price.js'), exists('lib/price.js')]).toEqual([true, false]);
  });
});

describe('a denied step', () => {
  const replies = [done(edit(BUG, FIX), step('first'), command('git push'), step('last')), done()];
  const states = (session) => session.chat().flatMap((item) => item.state ?? []);

  it('is shown after the steps that stand before it', async () => {
    const { ask, session } = await project({ replies, settings: NO_CHECKS });
    await ask(GOAL);
    expect(states(session)).toEqual(['ok', 'ok', 'denied', 'skipped']);
  });

  it('is still shown when those are rejected', async () => {
    const { ask, answer, session } = await project({ replies, mode: 'ask', settings: NO_CHECKS });
    await ask(GOAL);
    await answer({ accept: false });
    expect(states(session)).toEqual(['rejected', 'rejected', 'denied', 'skipped']);
  });
});

it('the counts on a waiting card follow the hunks that are left', async () => {
  const { ask, dispatch, task } = await project({
    mode: 'ask',
    settings: NO_CHECKS,
    replies: [done(create('a.txt', 'a\nb\nc\n'))],
  });
  await ask('Make a file.');
  const { id, items } = task().approval;
  await dispatch('reviseProposals', { approvalId: id, typed: { [items[0].id]: 'a\n' } });
  expect([items, task().approval.items]).toMatchObject([[{ file: { added: 3 } }], [{ file: { added: 1 } }]]);
});

it("a plan's closing card offers to carry it out", async () => {
  const { ask, cards } = await project({
    mode: 'plan',
    settings: NO_CHECKS,
    replies: [done(edit(BUG, FIX))],
  });
  await ask(GOAL);
  expect(cards('result')).toMatchObject([{ offers: ['ask-for-edits'] }]);
});

it('a plan stays in the prompt until work on it has changed a file', async () => {
  const plan = 'PLAN: [todo] Count the last day\nSTATUS: done\nMESSAGE: That is the plan.\n';
  const { ask, take, dispatch, prompts } = await project({
    mode: 'plan',
    settings: NO_CHECKS,
    replies: [plan, done(edit(BUG, FIX)), done()],
  });
  await ask(GOAL);
  await dispatch('setMode', { mode: 'auto' });
  await take('ask-for-edits');
  await ask('What else is there?');
  expect(prompts.map((prompt) => prompt.includes('[todo] Count the last day'))).toEqual([false, true, false]);
});

it('the edits of a dry run stay in the prompt until one is made', async () => {
  const { ask, dispatch, prompts } = await project({
    mode: 'plan',
    settings: NO_CHECKS,
    replies: [done(edit(BUG, `${FIX} // planned`)), done(), done(edit(BUG, FIX)), done()],
  });
  await ask(GOAL);
  await ask('Why that way?');
  await dispatch('setMode', { mode: 'auto' });
  await ask('Make the edits now.');
  await ask('What else is there?');
  expect(prompts.map((prompt) => prompt.includes('// planned'))).toEqual([false, true, true, false]);
});

it('a reply that is pasted into the message box is taken as the reply, and prose as a message', async () => {
  const { write, rest, session, task, home, read } = await project({ replies: [] });
  writeFiles(home, { 'config.toml': `${NO_CHECKS}[[providers]]\nid = "chat"\nkind = "paste"\n` });
  await write(GOAL);
  await until(() => session.awaitsPaste());
  await write('Mind the leap years.');
  const [{ id, text }] = task().queued;
  expect(text).toBe('Mind the leap years.');
  await session.dispatch({ type: 'editQueued', id, text: '' });
  await write(`Here it is:\n${JSON.stringify(done(edit(BUG, FIX)))}`);
  await rest();
  expect(read('src/range.js')).toContain(FIX);
});

it.each(['--all 9 Fix it.', '9 --all Fix it.'])('/team %s reads its number', async (words) => {
  const { write } = await project({ replies: [] });
  await expect(write(`/team ${words}`)).rejects.toThrow(/A team has 1 to \d candidates/);
});

it('a long commit subject ends at a whole word', async () => {
  const { ask, session, folder } = await project({ settings: NO_CHECKS, replies: [done(create('a.txt'))] });
  await ask('Write down the opening hours of every branch office including the internationalised holidays');
  const message = await session.commitMessage([path.join(folder, 'a.txt')]);
  expect(message.split('\n')[0]).toBe('Write down the opening hours of every branch office including the…');
});
