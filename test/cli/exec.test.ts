import { describe, expect, it } from 'vitest';
import { BUG, done, edit, FIX, fixIfShown, GOAL } from '../support/date-range';
import { scenario } from '../support/scenario';

describe('freecode exec', () => {
  it('fixes a bug in one request, and verifies it', async () => {
    const { exec, model, read } = await scenario({ replies: [fixIfShown] });
    const { code, result, events } = await exec(GOAL, '--yes');
    expect(result).toMatchObject({ type: 'result', status: 'done', verified: true, requests: 1 });
    expect([result.proof, result.reason]).toEqual([
      'proved',
      expect.stringContaining('passes with it: includes the last day'),
    ]);
    expect(events.find(({ type }) => type === 'reply')).toEqual({
      type: 'reply',
      outcome: 'parsed',
      message: 'Done.',
      actions: [edit(BUG, FIX)],
      status: 'done',
    });
    expect([code, model.prompts.length]).toEqual([0, 1]);
    expect(read('src/range.js')).toContain(FIX);
  });

  it('sends the failure by itself once the cooldown is over', async () => {
    const wrong = 'day >= start';
    const { exec, model } = await scenario({
      delaySeconds: 2,
      replies: [done(edit(BUG, wrong)), done(edit(wrong, FIX))],
    });
    const { result } = await exec(GOAL, '--yes');
    expect(result).toMatchObject({ status: 'done', verified: true, requests: 2 });
    expect(model.prompts[1].split('# What has happened')[1]).toContain('excludes the day after');
    expect(model.prompts[1]).not.toContain(BUG);
    expect(model.refusals).toBe(0);
  });

  it('stops at the first approval when nobody is there, and resumes without a new request', async () => {
    const { exec, model, read } = await scenario({ replies: [fixIfShown] });
    const first = await exec(GOAL);
    expect([first.code, first.result.status]).toEqual([3, 'needs_input']);
    expect(read('src/range.js')).toContain(BUG);
    const second = await exec('--resume', 'last', '--yes');
    expect(second.result).toMatchObject({ status: 'done', verified: true, taskId: first.result.taskId });
    expect(model.prompts).toHaveLength(1);
  });
});

it('the built program reads every format, whose parsers it loads late', async () => {
  const broken = {
    'a.js': 'f(1;',
    'b.py': 'f(1',
    'c.json': '{',
    'd.yaml': 'a: [',
    'e.toml': 'a =',
    'f.xml': '<a>',
  };
  const actions = Object.entries(broken).map(([file, content]) => ({ type: 'create', file, content }));
  const { exec, model } = await scenario({
    files: {},
    replies: [
      { actions, status: 'done' },
      { status: 'done', message: 'No.' },
    ],
  });
  await exec('Add the files.', '--yes');
  expect(
    Object.keys(broken).filter((file) => !new RegExp(`${file}:\\d+: Syntax error`).test(model.prompts[1])),
  ).toEqual([]);
});
