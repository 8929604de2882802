import fs from 'node:fs';
import path from 'node:path';
import { isTestPath } from '../../src/domain/test-paths';
import { digestOutput } from '../../src/platform/digest';
import { git, gitBytes } from '../../src/platform/git';
import { checkOut, snapshot, takeSteps } from './checkout';
import { sh } from './shell';
import type { Task } from './task';

export interface Grade {
  solved: boolean;
  /** Why not. */
  detail: string;
  /** What the agent changed. */
  diff: string;
}

export interface Outcome {
  folder: string;
  /** The snapshot from before the agent's work. */
  start: string;
  answer: string;
}

async function restoreTests({ folder, start }: Outcome, end: string): Promise<void> {
  const changes = await git(folder, ['diff', '--name-status', '--no-renames', '-z', start, end]);
  for (const [, status, name = ''] of changes.matchAll(/(\w)\0([^\0]+)\0/g)) {
    if (!isTestPath(name)) continue;
    const file = path.join(folder, name);
    fs.mkdirSync(path.dirname(file), { recursive: true });
    if (status === 'A') fs.rmSync(file);
    else fs.writeFileSync(file, await gitBytes(folder, ['show', `${start}:${name}`]));
  }
}

async function firstFailure(commands: string[], folder: string): Promise<string> {
  for (const command of commands) {
    const { ok, output } = await sh(command, folder);
    if (!ok) return `${command} failed:\n${digestOutput(output, 1500)}`;
  }
  return '';
}

/** The hidden test, with the project's tests as they were before the agent could touch them. */
export async function grade(task: Task, outcome: Outcome): Promise<Grade> {
  const { folder, start, answer } = outcome;
  const end = await snapshot(folder);
  const diff = await git(folder, ['diff', start, end]);
  const graded = (detail: string) => ({ solved: !detail, detail, diff });
  if (task.answer) {
    const missing = task.answer.expected.find((pattern) => !new RegExp(pattern, 'i').test(answer));
    return graded(diff ? 'Files changed.' : missing ? `The answer lacks ${missing}.` : '');
  }
  await restoreTests(outcome, end);
  await takeSteps(folder, task.test);
  return graded(await firstFailure(task.commands, folder));
}

/** The task must fail as it starts, and pass with its reference solution. Says how it failed at first. */
export async function prove(task: Task, checkouts?: string): Promise<string> {
  const gradeAfter = async (steps: Task['fix'], answer: string, commands: string[]) => {
    const folder = await checkOut(task, checkouts);
    const start = await snapshot(folder);
    await takeSteps(folder, steps);
    return grade({ ...task, commands }, { folder, start, answer });
  };
  const before = await gradeAfter([], task.messages.join('\n'), task.commands.slice(0, 1));
  if (before.solved) throw new Error('It passes with nothing done.');
  const after = await gradeAfter(task.fix, task.answer?.reference ?? '', task.commands);
  if (!after.solved) throw new Error(`The reference solution fails. ${after.detail}`);
  return before.detail;
}
