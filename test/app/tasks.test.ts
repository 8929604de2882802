import { describe, expect, it } from 'vitest';
import { BUG, done, edit, FIX, GOAL } from '../support/date-range';
import { initRepository, runGit, writeFiles } from '../support/project';
import { command, create, NO_CHECKS, project, slowly, step, until } from './harness';

const fix = edit(BUG, FIX);
const answerOnly = { status: 'done', message: 'It compares the days.' };

describe("a task's own choices", () => {
  it('keep it in Plan mode while another task is automatic, and after a reload', async () => {
    const acting = done(fix, step('a'));
    const first = slowly(acting);
    const { dispatch, write, task, session, reopen, prompts, read, ran } = await project({
      mode: 'ask',
      replies: [first, acting],
    });
    await dispatch('setMode', { mode: 'plan' });
    await write(GOAL);
    const { id } = task();
    await until(() => prompts.length === 1);
    await dispatch('newTask');
    await dispatch('setMode', { mode: 'auto' });
    first.release();
    await until(() => session.state().openTasks.every(({ activity }) => /idle|paused/.test(activity.kind)));
    await session.dispose();

    const again = await reopen();
    await again.dispatch('openTask', { id });
    expect(again.session.state().mode).toBe('plan');
    await again.ask('Go on.');
    expect([read('src/range.js').includes(BUG), ran()]).toEqual([true, []]);
  });

  it("are stored with it, and are not the next task's", async () => {
    const { dispatch, ask, task, session, reopen } = await project({ replies: [answerOnly] });
    const marks = ({ pinned, excluded }) => ({ pinned, excluded });
    await dispatch('markFile', { path: 'src/range.js', mark: 'pinned' });
    await ask('What does it do?');
    await dispatch('markFile', { path: 'src/price.js', mark: 'excluded' });
    const { id } = task();
    await dispatch('newTask');
    expect(marks(session.state())).toEqual({ pinned: [], excluded: [] });
    await session.dispose();
    const again = await reopen();
    await again.dispatch('openTask', { id });
    expect(marks(again.session.state())).toEqual({ pinned: ['src/range.js'], excluded: ['src/price.js'] });
  });
});

it('a task that ends in the background is let go, so another window can open it', async () => {
  const reply = slowly(answerOnly);
  const { write, dispatch, task, session, reopen, prompts } = await project({ replies: [reply] });
  await write('What does it do?');
  const { id } = task();
  await until(() => prompts.length === 1);
  await dispatch('newTask');
  const other = await reopen();
  await expect(other.dispatch('openTask', { id })).rejects.toMatchObject({ code: 'busy' });
  reply.release();
  await until(() =>
    other.dispatch('openTask', { id }).then(
      () => true,
      () => false,
    ),
  );
  expect(session.state().openTasks).toMatchObject([{ id, activity: { result: { status: 'done' } } }]);
});

describe('undo and redo', () => {
  it("cover a command's files, and the closing card follows", async () => {
    const { ask, dispatch, rest, cards, exists, read } = await project({
      replies: [done(fix, command("node -e \"fs.writeFileSync('made.txt', 'a')\""))],
    });
    const shown = async () => {
      await rest();
      const { result, files } = cards('result').at(-1);
      return [result.verified, files.map(({ path }) => path), exists('made.txt')];
    };
    await ask(GOAL);
    expect(await shown()).toEqual([true, ['src/range.js', 'made.txt'], true]);
    await dispatch('undo');
    expect([await shown(), read('src/range.js').includes(BUG)]).toEqual([[false, [], false], true]);
    await dispatch('redo');
    expect(await shown()).toEqual([true, ['src/range.js', 'made.txt'], true]);
  });

  it.each([
    ['returns to the earlier verdict', {}, true],
    ['does not, on files that have changed since', { 'src/price.js': 'broken(' }, false],
  ])('of a follow-up %s', async (_, later, verified) => {
    const { ask, dispatch, rest, cards, folder } = await project({
      replies: [done(fix), done(create('notes.txt'))],
    });
    await ask(GOAL);
    await ask('Write some notes.');
    writeFiles(folder, later);
    await dispatch('undo', { changeSetId: cards('changes')[1].changeSetId });
    await rest();
    const { result, files } = cards('result').at(-1);
    expect([result.verified, files.map(({ path }) => path)]).toEqual([verified, ['src/range.js']]);
  });

  it('do not bring the verdict back onto files that have changed since', async () => {
    const { ask, dispatch, rest, cards, folder } = await project({ replies: [done(fix)] });
    await ask(GOAL);
    await dispatch('undo');
    writeFiles(folder, { 'src/price.js': 'broken(' });
    await dispatch('redo');
    await rest();
    expect(cards('result').at(-1).result).toMatchObject({ verified: false });
  });
});

it("a commit after a follow-up question holds the earlier files, and none of the user's lines", async () => {
  const { ask, dispatch, task, folder, read } = await project({
    settings: NO_CHECKS,
    replies: [done(fix, command("node -e \"fs.writeFileSync('made.txt', 'a')\"")), answerOnly],
  });
  initRepository(folder);
  writeFiles(folder, { 'src/range.js': `${read('src/range.js')}// mine\n` });
  await ask(GOAL);
  await ask('Why?');
  expect(task().changes.any).toBe(true);
  await dispatch('commit');
  expect(runGit(folder, 'show', '--name-only', '--format=')).toBe('made.txt\nsrc/range.js\n');
  expect(runGit(folder, 'diff', '-U0').match(/^[+-](?![+-]).*/gm)).toEqual(['+// mine']);
});

it('Commit is on offer only for what is new, and an undo names the commits that remain', async () => {
  const { ask, dispatch, rest, task, cards, folder } = await project({
    settings: NO_CHECKS,
    files: { '.gitignore': 'local.txt\n' },
    replies: [done(create('a.txt'), create('local.txt')), done(create('b.txt'))],
  });
  initRepository(folder);
  const after = (type) => dispatch(type).then(rest);
  await ask('Make a file.');
  await after('commit');
  expect(task().changes).toMatchObject({ any: true, canCommit: false });
  const first = runGit(folder, 'rev-parse', '--short', 'HEAD').trim();
  await ask('Make another.');
  expect(task().changes.canCommit).toBe(true);
  await after('commit');
  runGit(folder, 'reset', '--quiet', 'HEAD~');
  await after('undo');
  expect(cards('notice').at(-1).text).toContain(`still in the git history (${first})`);
});

it('a sandbox says what it applied, and its task never leaves the view', async () => {
  const { dispatch, rest, take, cards, task, folder, session } = await project({
    settings: NO_CHECKS,
    replies: [done(fix)],
  });
  initRepository(folder);
  await dispatch('start', { text: GOAL, sandbox: true }).then(rest);
  const seen = new Set();
  const watching = setInterval(() => seen.add(cards('user').length).add(session.shownTask()?.id), 1);
  await take('apply-sandbox').finally(() => clearInterval(watching));
  expect([...seen]).toEqual([1, task().id]);
  expect([cards('notice').at(-1).text, task().changes.canCommit]).toEqual([
    'Applied to the project: src/range.js.',
    true,
  ]);
});

it('text typed into a proposal outlives a new message, and can still be written', async () => {
  const { ask, dispatch, task, cards, read, prompts } = await project({
    mode: 'ask',
    settings: NO_CHECKS,
    replies: [done(create('a.txt')), answerOnly],
  });
  await ask('Make a file.');
  const { id, items } = task().approval;
  await dispatch('reviseProposals', { approvalId: id, typed: { [items[0].id]: 'my own words\n' } });
  await ask('Wait, why?');
  expect(prompts[1]).toContain('my own words');
  const { changeSetId } = cards('changes').find(({ state }) => state === 'kept');
  await dispatch('applyTyped', { changeSetId });
  expect(read('a.txt')).toBe('my own words\n');
});

it('a sandbox is discarded only after a yes, and its facts go with it', async () => {
  const { dispatch, rest, take, answer, task, folder, session } = await project({
    settings: NO_CHECKS,
    replies: [{ ...done(fix), context_update: { facts: ['Ranges include their last day.'] } }],
  });
  initRepository(folder);
  await dispatch('start', { text: GOAL, sandbox: true });
  await rest();
  await take('discard-sandbox');
  expect(task().approval.items[0].detail).toContain('src/range.js');
  await answer({ accept: false });
  expect(await session.changes()).toHaveLength(1);
  await take('discard-sandbox');
  await answer();
  expect([task().sandboxed, (await session.facts('')).facts]).toEqual([false, []]);
});

describe("a team's result", { timeout: 240_000 }, () => {
  async function offered() {
    const plan = { status: 'done', message: '1. Compare inclusively.' };
    const world = await project({ mode: 'ask', replies: [plan, done(fix), answerOnly] });
    initRepository(world.folder);
    await world.dispatch('start', { text: GOAL, team: { candidates: 1, tryAll: false } });
    await world.rest();
    while (!world.task().approval.title.startsWith("Apply the team's")) await world.answer();
    return world;
  }

  it('is still on offer after a question', async () => {
    const { ask, answer, task, read } = await offered();
    await ask('What does it change?');
    expect(task().approval.title).toBe("Apply the team's result?");
    await answer();
    expect(read('src/range.js')).toContain(FIX);
  });

  it('is not written when it is unticked', async () => {
    const { answer, task, read } = await offered();
    await answer({ revisions: Object.fromEntries(task().approval.items.map(({ id }) => [id, null])) });
    expect(read('src/range.js')).toContain(BUG);
  });
});
