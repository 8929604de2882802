import type { RevertOutcome, TaskChanges } from '../../domain/changes';
import { stands } from '../../domain/changes';
import { FreeCodeError, hasCode } from '../../domain/errors';
import type { ListedTask } from '../../storage/task-store';
import type { Uses } from '../services';
import { findTaskId } from './history';
import type { Direction } from './undo';
import { revertIn } from './undo';

type Services = Uses<'taskStore' | 'workingCopy' | 'tasks'>;

export type Target =
  | { kind: 'task'; id: string; title: string }
  /** The newest task has nothing to undo, and `older` is the next that has. */
  | { kind: 'barred'; title: string; why: string; older?: { id: string; title: string } }
  | { kind: 'none' };

async function hasChanges({ workingCopy, taskStore }: Services, id: string): Promise<boolean> {
  const sets = await workingCopy.changesOf(id).sets();
  if (sets.length > 0) return sets.some(stands);
  const task = await taskStore.load(id).catch(() => undefined);
  return !task?.sandboxId && Boolean(task?.changedInVersion1?.length);
}

/** Undefined for a task that an undo may pass: one that is undone already, or that only talked. */
async function whyItBars(
  { workingCopy }: Services,
  { id, sandboxId, unfinished }: ListedTask,
): Promise<string | undefined> {
  const changes = workingCopy.changesOf(id);
  if (sandboxId) return 'works in a sandbox and has changed nothing in the project';
  if (unfinished) return 'is unfinished and has changed no files';
  if ((await changes.sets()).some(({ undone }) => undone)) return undefined;
  return (await changes.hasActed()) ? "changed none of the project's files" : undefined;
}

/** The task that `freecode undo` means. */
export async function newestToUndo(services: Services): Promise<Target> {
  let barred: Extract<Target, { kind: 'barred' }> | undefined;
  for (const listed of await services.taskStore.all()) {
    const { id, title } = listed;
    if (await hasChanges(services, id))
      return barred ? { ...barred, older: { id, title } } : { kind: 'task', id, title };
    const why = barred ? undefined : await whyItBars(services, listed);
    if (why) barred = { kind: 'barred', title, why };
  }
  return barred ?? { kind: 'none' };
}

export async function targetOf(
  services: Services,
  direction: Direction,
  name: string | undefined,
): Promise<Target> {
  if (name === undefined && direction === 'undo') return newestToUndo(services);
  const id =
    name === undefined ? await services.workingCopy.edits.lastUndone() : await findTaskId(services, name);
  const listed = (await services.taskStore.all()).find((task) => task.id === id);
  return id ? { kind: 'task', id, title: listed?.title ?? id } : { kind: 'none' };
}

export interface RevertChoices {
  force?: boolean;
  /** Files that commands wrote, to tick or untick first. */
  with?: string[];
  without?: string[];
}

/** Also for a task that a window has open, or whose own database is damaged. Its cards catch up from the record. */
export async function revertTask(
  { tasks, taskStore, workingCopy }: Services,
  id: string,
  direction: Direction,
  choices: RevertChoices,
): Promise<RevertOutcome> {
  const choose = async (changes: TaskChanges) => {
    for (const path of choices.with ?? []) await changes.tick(path, true);
    for (const path of choices.without ?? []) await changes.tick(path, false);
  };
  let isOpen = false;
  try {
    return await tasks.using(id, async (open) => {
      isOpen = true;
      // One that a kill left unfinished must not go on by itself afterwards.
      await open.runner.stop();
      await choose(open.changes);
      return revertIn(open, direction, choices);
    });
  } catch (error) {
    if (isOpen || !hasCode(error, 'busy', 'storage', 'not-found', 'usage')) throw error;
    if (hasCode(error, 'busy') && (await taskStore.all()).find((task) => task.id === id)?.unfinished)
      throw new FreeCodeError(
        'busy',
        'That task is still under way in another window or terminal. Stop it there first.',
      );
    await choose(workingCopy.changesOf(id));
    return workingCopy.changesOf(id)[direction](choices);
  }
}
