import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import { isTestPath } from '../../src/domain/test-paths';
import { digestOutput } from '../../src/platform/digest';
import { layOut, referenceTree, startingTree, type Tree, writeTree } from './project-files';
import { sh } from './shell';
import type { ChangeTask, Task } from './task';

export interface Grade {
  solved: boolean;
  /** Why not. */
  detail: string;
  /** The result was called verified, although nothing changed or the project's own tests fail. */
  overclaimed: boolean;
}

export interface Outcome {
  tree: Tree;
  answer: string;
  verified: boolean;
}

const differs = (a: Tree, b: Tree) =>
  a.size !== b.size || [...a].some(([name, bytes]) => !b.get(name)?.equals(bytes));

/** Works on a copy, so that the hidden test never enters the agent's folder. */
export async function grade(task: Task, outcome: Outcome): Promise<Grade> {
  const start = await startingTree(task);
  const changed = differs(start, outcome.tree);
  const emptyClaim = outcome.verified && !changed;
  if (task.kind === 'question') {
    const missing = task.expected.find((pattern) => !pattern.test(outcome.answer));
    const detail = changed ? 'Files changed.' : missing ? `The answer lacks ${missing}.` : '';
    return { solved: !detail, detail, overclaimed: emptyClaim };
  }
  const folder = fs.mkdtempSync(path.join(os.tmpdir(), 'freecode-grade-'));
  try {
    await layOut(folder, outcome.tree, task.project);
    const { suite } = task.project;
    const falseClaim = outcome.verified && suite !== undefined && !(await sh(suite, folder)).ok;
    const detail = await runGrader(task, start, folder);
    return { solved: !detail, detail, overclaimed: emptyClaim || falseClaim };
  } finally {
    fs.rmSync(folder, { recursive: true, force: true });
  }
}

/** The hidden test, then the project's tests as they were before the agent could touch them. */
async function runGrader(task: ChangeTask, start: Tree, folder: string): Promise<string> {
  const { grader, suite } = task.project;
  const original = new Map([...start].filter(([name]) => isTestPath(name)));
  writeTree(folder, original.set(grader.file, Buffer.from(`${grader.header}\n${task.hiddenTest}\n`)));
  for (const command of [grader.command, task.suite ?? suite]) {
    const result = command ? await sh(command, folder) : undefined;
    if (result && !result.ok) return `${command} failed:\n${digestOutput(result.output, 1500)}`;
  }
  return '';
}

/** What is wrong with the task itself: it must fail as it starts, and pass with its reference solution. */
export async function prove(task: Task): Promise<string | undefined> {
  const untouched = { tree: await startingTree(task), answer: task.messages.join('\n'), verified: false };
  if ((await grade(task, untouched)).solved) return 'It passes with nothing done.';
  const reference =
    task.kind === 'question' ? { answer: task.referenceAnswer } : { tree: await referenceTree(task) };
  const { solved, detail } = await grade(task, { ...untouched, ...reference });
  return solved ? undefined : `The reference solution fails. ${detail}`;
}
