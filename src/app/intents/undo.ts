import { listOf, noteDone, tell } from '../../agent/prompt/next-prompt';
import type { UndoOutcome } from '../../domain/changes';
import { FreeCodeError } from '../../domain/errors';
import { isIdle, newWork } from '../../domain/task';
import { newId } from '../../platform/hash';
import type { SessionParts } from '../parts';
import type { OpenTask } from '../tasks/open-task';

export function describeUndo(outcome: UndoOutcome): string {
  switch (outcome.kind) {
    case 'undone':
      return `Took back the changes to ${listOf(outcome.paths)}. What commands did is not undone.`;
    case 'nothing':
      return 'There are no changes to take back.';
    case 'conflict':
      return `Nothing was undone: ${listOf(outcome.paths)} changed in the same place since. Forcing the undo loses those later edits.`;
  }
}

export async function undo(
  { desk }: SessionParts,
  options: { changeSetId?: string; force?: boolean },
): Promise<void> {
  const open = desk.require();
  const { task, chat, bench } = open;
  if (!isIdle(task.phase)) {
    throw new FreeCodeError('busy', 'Stop the task before you undo its changes.');
  }
  const outcome = await bench.edits.undo(task.id, options);
  open.blockedUndo = outcome.kind === 'conflict' ? options : undefined;
  chat.put(newId(), {
    kind: 'notice',
    level: open.blockedUndo ? 'warning' : 'info',
    text: describeUndo(outcome),
    offers: open.blockedUndo ? ['force-undo'] : [],
  });
  if (outcome.kind === 'undone') await noteUndone(open, outcome, options.changeSetId === undefined);
}

/** Brings the task's cards, and what its model knows, in line with the files. */
export async function noteUndone(
  { task, runner, chat, bench }: OpenTask,
  outcome: Extract<UndoOutcome, { kind: 'undone' }>,
  wholeTask: boolean,
): Promise<void> {
  for (const item of chat.items()) {
    if (item.kind === 'changes' && outcome.changeSetIds.includes(item.changeSetId))
      chat.put(item.id, { ...item, state: 'undone' });
  }
  bench.compiler.filesChanged(outcome.paths);
  tell(task, `The user undid your changes to ${listOf(outcome.paths)}.`);
  noteDone(task, `The user undid the changes to ${listOf(outcome.paths)}`);
  // The checks' last word was about files that are no longer there.
  if (wholeTask) task.work = newWork();
  else task.work.latest = [];
  await runner.services.save(task);
}
