import path from 'node:path';
import type { Edits, FileChange } from '../../domain/changes';
import { FreeCodeError } from '../../domain/errors';
import type { Guard } from '../../domain/policy';
import type { Task } from '../../domain/task';
import type { ChangeStep } from '../../domain/tools';
import { hashOf } from '../../platform/hash';
import { openNodeWorkspace } from '../../platform/workspace/node-workspace';
import type { Core } from '../project/project';
import { openWorkingCopy, type WorkingCopy } from '../project/working-copy';

/** The workbench of a task's sandbox, which is made now unless work has been done in it. `folder` holds its index and undo copies. */
export async function openSandboxCopy(
  core: Core,
  task: Task,
  id: string,
  folder: string,
): Promise<WorkingCopy> {
  if (core.bench.workspace.roots.length > 1)
    throw new FreeCodeError('usage', 'A sandbox needs a window with one folder.');
  const existing = await core.sandboxes.open(id);
  if (!existing && task.work.changed.length > 0) {
    throw new FreeCodeError(
      'not-found',
      "This task's sandbox has been removed, and its changes with it. Start a new task.",
    );
  }
  const sandbox = existing ?? (await core.sandboxes.create(id));
  const bench = openWorkingCopy({
    workspace: await openNodeWorkspace([sandbox.folder]),
    folders: { index: path.join(folder, 'index'), edits: path.join(folder, 'edits') },
    // A sandbox is often opened only to read or check its changes.
    indexOnDemand: true,
    redactor: core.redactor,
    clock: core.host.clock,
    log: core.log,
  });
  await bench.edits.recover();
  // A sandbox that is kept after an apply must not stand in the way of undoing that apply.
  const undo: Edits['undo'] = async (taskId, options) => {
    const outcome = await core.bench.edits.undo(taskId, options);
    return outcome.kind === 'nothing' ? bench.edits.undo(taskId, options) : outcome;
  };
  return { ...bench, edits: { ...bench.edits, undo }, sandbox };
}

/** Nothing may go on running in a sandbox that is about to be removed. */
export async function stopCommands({ commands }: Core, taskId: string): Promise<void> {
  const own = commands.running().filter(({ request }) => request.taskId === taskId);
  await Promise.all(own.map((command) => command.stop()));
}

/** A sandbox's changes as a step for the real folder, judged file by file. The same changes give the same step. */
export async function landingStep(guard: Guard, files: FileChange[]): Promise<ChangeStep> {
  const decisions = [];
  for (const { path: file, after } of files) {
    const operation = { class: after === null ? 'delete' : 'write', path: file } as const;
    decisions.push([file, await guard.decide({ name: 'apply', arguments: { file } }, operation)] as const);
  }
  const id = hashOf(JSON.stringify(files)).slice(0, 16);
  return {
    kind: 'changes',
    id,
    actions: [],
    set: { id, files, failures: [], notes: [] },
    decisions: Object.fromEntries(decisions),
  };
}
