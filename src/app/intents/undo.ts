import { noteChanged, tell } from '../../agent/prompt/next-prompt';
import { TOLD } from '../../agent/prompt/wording';
import type { RevertOutcome } from '../../domain/changes';
import { FreeCodeError } from '../../domain/errors';
import { listOf } from '../../domain/phrases';
import { isIdle, isResting } from '../../domain/task';
import { reopenConflicts } from '../../edits/publish/reopen-conflicts';
import type { Asking } from '../services';
import { taskOf } from '../services';
import type { OpenTask } from '../tasks/open-task';

export type Direction = 'undo' | 'redo';

const WORDS = {
  undo: {
    done: 'Took back',
    nothing: 'There are no changes to take back.',
    blocked: 'undone',
    opposite: 'a redo',
  },
  redo: {
    done: 'Brought back',
    nothing: 'There is no undo to take back.',
    blocked: 'redone',
    opposite: 'an undo',
  },
};

export function describeRevert(direction: Direction, outcome: RevertOutcome): string {
  const { done, nothing, blocked, opposite } = WORDS[direction];
  switch (outcome.kind) {
    case 'reverted': {
      const written =
        outcome.paths.length > 0
          ? `${done} the changes to ${listOf(outcome.paths)}.`
          : 'No file had to change.';
      const committed = outcome.commits
        ? ` They are still in the git history (${listOf(outcome.commits)}), so git shows the undo as an uncommitted change.`
        : '';
      const left = outcome.left.length > 0 ? ` Left as they are:\n- ${outcome.left.join('\n- ')}` : '';
      return written + committed + left;
    }
    case 'nothing':
      return nothing;
    case 'conflict':
      return `Nothing was ${blocked}: ${listOf(outcome.paths)} changed in the same place since. Forcing the ${direction} overwrites those later edits, yours or another task's; ${opposite} brings them back.`;
  }
}

/** The record announces the change, and the cards and the model's notes follow from that. */
export async function revertIn(
  open: OpenTask,
  direction: Direction,
  options: { changeSetId?: string; force?: boolean },
): Promise<RevertOutcome> {
  if (!isIdle(open.task.phase))
    throw new FreeCodeError('busy', `Stop the task before you ${direction} its changes.`);
  open.confirmation.withdraw();
  const outcome = await open.changes[direction](options);
  if (outcome.kind === 'reverted') open.copy.compiler.filesChanged(outcome.paths);
  if (outcome.kind === 'reverted') await reopenConflicts(open.copy.workspace, outcome.paths);
  await open.save();
  return outcome;
}

export async function revert(
  asking: Asking,
  direction: Direction,
  options: { changeSetId?: string; force?: boolean } = {},
): Promise<void> {
  const open = taskOf(asking);
  const outcome = await revertIn(open, direction, options);
  const isBlocked = outcome.kind === 'conflict';
  if (direction === 'undo') open.blockedUndo = isBlocked ? options : undefined;
  asking.notify(
    describeRevert(direction, outcome),
    isBlocked ? 'warning' : 'info',
    isBlocked ? [`force-${direction}`] : [],
  );
}

export async function tickFile(
  asking: Asking,
  path: string,
  ticked: boolean,
  changeSetId?: string,
): Promise<void> {
  const { changes, confirmation } = taskOf(asking);
  if (!path) throw new FreeCodeError('usage', 'Name the file after the command.');
  confirmation.withdraw();
  await changes.tick(path, ticked, changeSetId);
}

/** Writes what the user had typed into a proposal. */
export async function applyTyped(asking: Asking, changeSetId: string): Promise<void> {
  const { task, changes, copy, save } = taskOf(asking);
  const set = task.typedVersions.find(({ id }) => id === changeSetId);
  if (!set) throw new FreeCodeError('not-found', 'That text is no longer kept.');
  if (!isResting(task.phase))
    throw new FreeCodeError('busy', 'The task is under way. Let it finish, or stop it.');
  const outcome = await changes.apply(set);
  if (outcome.kind === 'failed') throw new FreeCodeError('storage', `Nothing was written: ${outcome.reason}`);
  if (outcome.kind === 'conflict')
    throw new FreeCodeError(
      'conflict',
      `Nothing was written: ${listOf(outcome.paths)} changed in the same place. Open your version from its card, and copy from there.`,
    );
  const paths = outcome.files.map(({ path }) => path);
  copy.compiler.filesChanged(paths);
  noteChanged(task, paths);
  tell(task, TOLD.typedTextWritten(paths));
  await save();
}
