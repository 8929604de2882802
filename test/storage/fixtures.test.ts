import fs from 'node:fs';
import path from 'node:path';
import { describe, expect, it } from 'vitest';
import { readManifest } from '../../src/edits/sandbox/manifest';
import { systemClock } from '../../src/platform/clock';
import { openProviderDatabase } from '../../src/storage/provider-database';
import { SavedProgress } from '../../src/vscode/review/saved-progress';
import { WindowState } from '../../src/vscode/window-state';
import { CHECKS, openWindow, PROJECT } from '../app/harness';
import { modules, source as sourceOf, standings } from '../backlog/support';
import { done, FIX, GOAL } from '../support/date-range';
import { initRepository, runGit, tempFolder } from '../support/project';
import { scenario } from '../support/scenario';
import { copyReplacing, editDatabase, FIXTURES, filesBelow, placeholders } from './fixture-files';

const recorded = (pattern) => fs.readdirSync(FIXTURES).filter((name) => pattern.test(name));

const YEAR = 365 * 24 * 60 * 60_000;

/** A project and a home folder as `version` left them. */
async function unpack(version, { interrupted = false, files = PROJECT as object, replies = [] } = {}) {
  const world = await scenario({ replies, files, settings: `${CHECKS}[memory]\nshare = true` });
  initRepository(world.folder);
  for (const [part, target] of Object.entries({ home: world.home, project: world.folder })) {
    const source = path.join(FIXTURES, version, part);
    if (!fs.existsSync(source)) continue;
    const names = filesBelow(source).filter((name) => interrupted || !name.endsWith('journal.json'));
    await copyReplacing(source, target, names, placeholders(world));
  }
  const all = [world.home, world.folder].flatMap((top) => filesBelow(top).map((name) => `${top}/${name}`));
  const stored = (pattern) => all.filter((file) => pattern.test(file));
  const { at } = JSON.parse(fs.readFileSync(stored(/audit\.jsonl/)[0], 'utf8').split('\n')[0]);
  const started = Date.now();
  // Stored tasks expire, so the clock goes on from the day when they were recorded.
  const clock = { ...systemClock, now: () => Date.parse(at) + 60 * 60_000 + Date.now() - started };
  const env = { CONTROL: tempFolder() };
  async function open() {
    const window = await openWindow({ ...world, mode: 'ask', env, host: { clock } });
    const show = (title) => window.ask(`/load ${title}`);
    return { ...window, show };
  }
  return { ...world, stored, open };
}

// A released fixture is never recorded again: it is what that version left on a user's disk.
describe.each(recorded(/^v\d+$/))('what %s stored', (version) => {
  it('resumes a task at its pending approval, with its chat, outputs and undo copies', async () => {
    const { open, read, model, folder } = await unpack(version);
    const { show, session, task, cards, answer, ask } = await open();
    await show('Write notes.');
    expect(task()).toMatchObject({ plan: [{ step: 'Compare inclusively' }], spend: { requests: 1 } });
    expect(cards('user')).toMatchObject([{ text: 'Write notes.' }, { text: GOAL }]);
    expect(await session.output(cards('reply')[0].id)).toContain('notes.txt');
    expect(await answer()).toMatchObject({ status: 'done', verified: true });
    expect([read('src/range.js').includes(FIX), model.prompts]).toEqual([true, []]);
    await ask('/undo');
    expect(fs.existsSync(path.join(folder, 'notes.txt'))).toBe(false);
  });

  it("resumes a team run at a member's approval, in its sandbox", async () => {
    const { open, stored, read, model, folder } = await unpack(version);
    const [manifest] = stored(/sandboxes.*manifest\.json/);
    runGit(folder, 'worktree', 'add', '-q', '--detach', path.join(manifest, '../tree'));
    const { show, answer } = await open();
    await show('A run under way.');
    await answer();
    expect(await answer()).toMatchObject({ status: 'done', verified: true });
    expect([read('src/range.js').includes(FIX), model.prompts]).toEqual([true, []]);
  });

  it('rolls back an interrupted write', async () => {
    const { open, folder } = await unpack(version, { interrupted: true });
    await open();
    expect(fs.existsSync(path.join(folder, 'notes.txt'))).toBe(false);
  });

  it('keeps memory, grants, trust, known failures, providers and slots', async () => {
    const { open, folder } = await unpack(version);
    const { session, stores } = await open();
    const project = await stores();
    const { grants, trust, knownFailures } = project.database;
    expect((await session.facts('')).facts.map(({ text }) => text)).toEqual(
      expect.arrayContaining(['Dates are whole days.', 'Prices are in cents.']),
    );
    expect([await grants.get(folder), await trust.get(folder), await knownFailures.get('known')]).toEqual([
      [{ class: 'command', subject: 'node --test' }],
      'digest',
      ['includes the last day'],
    ]);
    expect(session.state().providers.map(({ profile }) => profile.id)).toEqual(['free', 'by-hand']);
    expect((await openProviderDatabase(project.home).slots.all()).size).toBeGreaterThan(0);
  });

  it("gives a window its draft and its review's progress", async () => {
    const { home, folder, stored } = await unpack(version);
    expect(new WindowState({ home, workspace: folder }).current.draft).toBe('Half a thought');
    const [review] = stored(/review\.json/);
    const { approvalId } = JSON.parse(fs.readFileSync(review, 'utf8'));
    expect(new SavedProgress().read(path.dirname(review), approvalId)).toEqual({
      item: { base: 'a', text: 'b', verdict: 'accepted' },
    });
  });
});

it.each(recorded(/-tasks$/))(
  '%s: a paused task goes on, a sandbox lands, and an edit is undone',
  async (version) => {
    const { open, stored, read, model, folder } = await unpack(version, { replies: [done()] });
    const tree = path.join(stored(/sandboxes.*manifest\.json/)[0], '../tree');
    fs.renameSync(tree, `${tree}.changed`);
    runGit(folder, 'worktree', 'add', '-q', '--detach', tree);
    fs.cpSync(`${tree}.changed`, tree, { recursive: true });
    fs.rmSync(`${tree}.changed`, { recursive: true });
    const { show, take, ask, cards, session, task } = await open();

    expect(await show('Look around.')).toMatchObject({ kind: 'paused' });
    expect(await take('resume')).toMatchObject({ status: 'done' });
    expect([cards('reply').length, model.prompts[0]]).toEqual([4, expect.stringContaining('Look around.')]);

    await show((await session.history('date range'))[0].id);
    expect(task().sandboxed).toBe(true);
    await take('apply-sandbox');
    expect(read('src/range.js')).toContain(FIX);

    await show('Replace the prices.');
    await ask('/undo');
    expect([read('src/price.js'), read('src/range.js').includes(FIX)]).toEqual([
      PROJECT['src/price.js'],
      true,
    ]);
  },
);

it.each(recorded(/-backlog$/))('%s: a finished task lands, and the next still waits', async (version) => {
  const { open, read } = await unpack(version, { files: modules(2) });
  const { session, dispatch } = await open();
  const { items } = await session.backlog.view();
  expect(standings(items)).toEqual(['proved', 'waiting']);
  await dispatch('backlog', { action: { do: 'apply', ids: [items[0].id], commit: false } });
  expect(read('src/m1.js')).toBe(sourceOf(1, 1));
});

it('every stored JSON file and line names its version', () => {
  for (const name of filesBelow(FIXTURES).filter((each) => /\.jsonl?$/.test(each))) {
    const text = fs.readFileSync(path.join(FIXTURES, name), 'utf8');
    for (const json of name.endsWith('.jsonl') ? text.trim().split('\n') : [text])
      expect(JSON.parse(json), name).toHaveProperty('version');
  }
});

describe('what a newer version stored is left untouched', () => {
  /** `use` gets a home in which the files that match come from a far later version. */
  async function withNewer(pattern, use) {
    const world = await unpack('v1', { interrupted: pattern.test('journal.json') });
    const files = world.stored(pattern);
    for (const file of files) {
      const bytes = fs.readFileSync(file);
      const newer = file.endsWith('.db')
        ? await editDatabase(bytes, (database) => database.run('PRAGMA user_version = 99'))
        : String(bytes).replace(/"version": ?1/g, '"version":99');
      fs.writeFileSync(file, newer);
    }
    const contents = () => files.map((file) => fs.readFileSync(file, 'base64'));
    const before = contents();
    await use(world);
    expect([files.length > 0, contents()]).toEqual([true, before]);
  }
  const REFUSAL = /written by a newer FreeCode and was left untouched/;
  const load = async ({ open, stored }) => {
    const id = path.basename(path.dirname(stored(/review\.json/)[0]));
    const window = await open();
    await window.dispatch('openTask', { id });
    return window;
  };
  const undo = async (world) => {
    const { dispatch } = await load(world);
    await dispatch('stop');
    await dispatch('undo');
  };

  it.each([
    [/providers\.db/, load],
    [/project\.db/, async ({ open }) => (await open()).session.history('')],
    [/task\.db/, load],
    [/chat\.jsonl/, load],
    [/journal\.json/, load],
    [/ledgers/, undo],
    [/sandboxes.*manifest/, ({ stored }) => readManifest(stored(/sandboxes.*manifest/)[0])],
  ])('and refused: %s', (pattern, use) =>
    withNewer(pattern, (world) => expect(use(world)).rejects.toThrow(REFUSAL)),
  );

  it('by the pruning of tasks and sandboxes', () =>
    withNewer(/task\.db|sandboxes.*manifest/, async ({ open }) => {
      const project = await (await open()).stores();
      await project.sandboxes.prune([]);
      await project.taskStore.prune(await project.taskStore.all(), Date.now() + 100 * YEAR);
    }));

  it('by memory, which names the file', () =>
    withNewer(/memory/, async ({ open }) => {
      expect((await (await open()).session.facts('')).conflicts).toEqual([
        expect.stringContaining('.freecode/memory/'),
      ]);
    }));

  it('by a window, which starts afresh', () =>
    withNewer(/windows/, async ({ home, folder }) => {
      const warnings = [];
      const warn = (error) => warnings.push(error.message);
      const window = new WindowState({ home, workspace: folder, mask: async (text) => text, warn });
      expect(window.current.draft).toBe('');
      window.update({ draft: 'Another' });
      await window.dispose();
      expect(warnings).toEqual([expect.stringMatching(REFUSAL)]);
    }));
});
