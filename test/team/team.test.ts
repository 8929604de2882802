import fs from 'node:fs';
import path from 'node:path';
import { describe, expect, it } from 'vitest';
import { workspaceLayout } from '../../src/storage/layout';
import { BUG, DATE_RANGE, done, edit, FIX, GOAL } from '../support/date-range';
import { initRepository, runGit } from '../support/project';
import { scenario } from '../support/scenario';

const SLOW = { timeout: 240_000 };
const FAILING_TEST = "test('includes the last day', () => assert.ok(inRange(5, 1, 5)));\n";
const PLAN = { status: 'done', message: '1. Drop the end. 2. Drop the test. 3. Compare inclusively.' };
const wrong = (prompt) => (prompt.includes(BUG) ? done(edit(BUG, 'day >= start')) : done());
const cheat = () => done(edit(FAILING_TEST, '', 'test/range.test.js'));
const right = () => done(edit(BUG, FIX));

const stageOf = (prompt) =>
  prompt.includes('Combine what is right')
    ? 'merge'
    : (/Carry out approach (\d)/.exec(prompt)?.[1] ?? 'planner');

async function team(answers, onRequest = (_stage) => {}) {
  const stages: string[] = [];
  const project = await scenario({
    settings: '[checks]\ncommands = ["node --test"]',
    replies: [
      async (prompt) => {
        const stage = stageOf(prompt);
        stages.push(stage);
        await onRequest(stage);
        return stage === 'planner' ? PLAN : answers[stage](prompt);
      },
    ],
  });
  initRepository(project.folder);
  return { ...project, stages };
}

function expectOnlyTheFix({ folder, home, read }) {
  expect(read('src/range.js')).toContain(FIX);
  expect(runGit(folder, 'status', '--porcelain')).toBe(' M src/range.js\n');
  expect(fs.readdirSync(workspaceLayout(home, folder).sandboxes)).toEqual([]);
}

describe('a team run', SLOW, () => {
  it('lands the right candidate, not the wrong one or the one that deletes a test', async () => {
    const project = await team({ 1: wrong, 2: cheat, 3: right });
    const { result } = await project.exec(GOAL, '--team', '4', '--yes');
    expect(result).toMatchObject({ status: 'done', verified: true, requests: 5 });
    expect(project.stages).toEqual(['planner', '1', '1', '2', '3']);
    expectOnlyTheFix(project);
    const file = fs
      .readdirSync(project.home, { recursive: true })
      .find((name) => /teams.*manifest/.test(String(name)));
    expect(JSON.parse(fs.readFileSync(path.join(project.home, String(file)), 'utf8'))).toMatchObject({
      winner: 'candidate-3',
      requests: 5,
      files: [{ path: 'src/range.js' }],
      checks: [{ command: 'node --test', outcome: 'passed', ran: 3 }],
    });
  });

  it('shows its greatest cost and sends nothing before it is approved', async () => {
    const { exec, stages } = await team({});
    const { code, stderr } = await exec(GOAL, '--team', '3');
    expect([code, stages]).toEqual([3, []]);
    expect(stderr).toContain('At most 10 requests');
  });

  it('touches nothing when neither a candidate nor the merge passes', async () => {
    const { exec, read, model } = await team({ 1: wrong, merge: cheat });
    const { code, result } = await exec(GOAL, '--team', '1', '--yes');
    expect([code, result.status, read('src/range.js')]).toEqual([1, 'failed', DATE_RANGE['src/range.js']]);
    expect(model.prompts.at(-1)).toMatch(/\+ {2}return day >= start;[\s\S]*excludes the day after/);
  });

  it('resumes after a kill at each stage, and asks for no finished stage again', async () => {
    const killedAt = new Set<string>();
    let running: ReturnType<typeof project.start>;
    const project = await team({ 1: cheat, merge: right }, async (stage) => {
      if (killedAt.has(stage)) return;
      killedAt.add(stage);
      running.child.kill('SIGKILL');
      await running.finished;
    });
    running = project.start(['exec', GOAL, '--team', '1', '--yes']);
    for (let kills = 0; kills < 3; kills++) {
      await running.finished;
      running = project.start(['exec', '--resume', 'last', '--yes', '--json']);
    }
    expect((await running.finished).result).toMatchObject({ status: 'done', verified: true });
    expect(project.stages).toEqual(['planner', 'planner', '1', '1', 'merge', 'merge']);
    expectOnlyTheFix(project);
  });
});
