import { describe, expect, it } from 'vitest';
import { BUG, DATE_RANGE, done, edit, FIX, GOAL } from '../support/date-range';
import { command, NO_CHECKS, project, step } from './harness';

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
