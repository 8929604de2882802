import fs from 'node:fs';
import path from 'node:path';
import { describe, expect, it } from 'vitest';
import { projectFolder, workspaceLayout } from '../../src/storage/layout';
import { openProviderDatabase } from '../../src/storage/provider-database';
import { CHECKS, openWindow } from '../app/harness';
import { FIX, GOAL } from '../support/date-range';
import { writeFiles } from '../support/project';
import { scenario } from '../support/scenario';

const FIXTURES = path.join(__dirname, 'fixtures');
const TASK = '0123456789ab';

// A fixture is never regenerated: it is what that version left on a user's disk.
describe.each(fs.readdirSync(FIXTURES))('what %s stored', (version) => {
  async function opened() {
    const world = await scenario({ replies: [], settings: CHECKS });
    const stored = (...names) =>
      Object.fromEntries(names.map((name) => [name, fs.readFileSync(path.join(FIXTURES, version, name))]));
    writeFiles(world.home, stored('providers.db'));
    writeFiles(await projectFolder(world.home, world.folder), stored('project.db'));
    writeFiles(
      path.join(workspaceLayout(world.home, world.folder).tasks, TASK),
      stored('task.db', 'chat.jsonl'),
    );
    return { ...world, ...(await openWindow({ ...world, mode: 'ask' })) };
  }

  it('resumes the task at its pending approval', async () => {
    const { session, task, cards, answer, read, model } = await opened();
    await session.restore();
    expect(task()).toMatchObject({
      id: TASK,
      plan: [{ step: 'Compare inclusively' }],
      spend: { requests: 1 },
    });
    expect(cards('user')).toMatchObject([{ text: GOAL }]);
    expect(await answer()).toMatchObject({ status: 'done', verified: true });
    expect([read('src/range.js').includes(FIX), model.prompts]).toEqual([true, []]);
  });

  it('keeps memory, grants, trust, known failures, providers and slots', async () => {
    const { session, home } = await opened();
    const { grants, trust, knownFailures } = session.parts.core.database;
    expect((await session.facts('')).facts).toMatchObject([
      { text: 'Dates are whole days.', source: 'user' },
    ]);
    expect(await grants.get('/project')).toEqual([{ class: 'command', subject: 'npm test' }]);
    expect([await trust.get('/project'), await knownFailures.get('known')]).toEqual([
      'digest',
      ['an old test'],
    ]);
    expect(session.state().providers.map(({ profile }) => profile.id)).toEqual(['by-hand', 'free']);
    expect((await openProviderDatabase(home).slots.all()).size).toBeGreaterThan(0);
  });
});
