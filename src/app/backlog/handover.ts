import { cp } from 'node:fs/promises';
import path from 'node:path';
import { remember } from '../../agent/remember';
import type { BacklogItem } from '../../domain/backlog';
import { FreeCodeError, hasCode, messageOf } from '../../domain/errors';
import { listOf } from '../../domain/phrases';
import type { Task } from '../../domain/task';
import { newId } from '../../platform/hash';
import type { BacklogStore } from '../../storage/backlog-store';
import { deleteTask } from '../intents/history';
import { commit } from '../intents/publish';
import { judgeLanding, noteLanded, retireChangeCards } from '../intents/sandbox';
import type { AnyAsking } from '../services';
import type { OpenTask } from '../tasks/open-task';
import { afterNewerTests } from './new-tests';
import { restore, type Workshop } from './workshop';

interface Parts {
  store: BacklogStore;
  workshop: Workshop;
}

/** Makes it a task of the user's, with its conversation. What the run was allowed does not come along. */
async function adopt(
  { taskStore }: AnyAsking,
  { workshop }: Parts,
  id: string,
  sandboxId?: string,
): Promise<void> {
  const stored = await workshop.tasks.load(id);
  if (!stored) throw new FreeCodeError('not-found', 'That task has not run yet.');
  const folder = workshop.tasks.folderOf(id);
  const skipped = ['sandbox', 'owner', 'task.db'].map((name) => path.join(folder, name));
  await cp(folder, taskStore.folderOf(id), {
    recursive: true,
    filter: (source) => !skipped.includes(source),
  });
  const task: Task = { ...stored, sandboxId, mode: undefined };
  task.verification.work = { ...task.verification.work, earlierSets: [], findings: [], consent: [] };
  await taskStore.makeNewest(task);
  await taskStore.save(task);
  await taskStore.updateListing(task);
}

/** The new sandbox starts from the project as it is now, of which the earlier checks say nothing. */
async function judgeAnew({ task, chat, runner }: OpenTask): Promise<void> {
  const result = {
    status: 'done',
    verified: false,
    reason: 'The checks of the backlog ran on an earlier copy of the project.',
  } as const;
  for (const item of chat.items())
    if (item.kind === 'result')
      chat.put(item.id, { ...item, result, basis: { setIds: [], result }, offers: [] });
  if (task.phase.kind !== 'ended' || task.phase.result.status !== 'done') return;
  task.phase.result = result;
  await runner.rejudge();
}

/** Shows the task in the chat, with its changes in a new sandbox. */
export async function continueInChat(asking: AnyAsking, parts: Parts, item: BacklogItem): Promise<void> {
  const { tasks } = asking;
  await adopt(asking, parts, item.id, newId());
  try {
    await tasks.using(item.id, async (open) => {
      const files = await parts.store.shelf(item.id);
      await restore(open, files);
      retireChangeCards(open);
      await tasks.show(open);
      if (files.length > 0) await judgeAnew(open);
    });
  } catch (error) {
    await deleteTask(asking, item.id);
    if (!hasCode(error, 'conflict')) throw error;
    throw new FreeCodeError('conflict', `${messageOf(error)} Run it again, and continue from that.`);
  }
}

/** Writes the task's changes as its own, so that its Undo and Commit work. Says what is left to know. */
export async function land(asking: AnyAsking, parts: Parts, { id }: BacklogItem, commits: boolean) {
  const { workingCopy, tasks, memory, settings, log } = asking;
  const files = await afterNewerTests(workingCopy.workspace, await parts.store.shelf(id));
  const { set, denied } = await judgeLanding(asking, id, files);
  const [denial] = denied;
  if (denial) throw new FreeCodeError('conflict', `${denial[0]}: ${denial[1].reason}`);
  const outcome = await workingCopy.changesOf(id).apply(set);
  if (outcome.kind === 'failed') throw new FreeCodeError('storage', `It was not written: ${outcome.reason}`);
  if (outcome.kind === 'conflict')
    throw new FreeCodeError(
      'conflict',
      `${listOf(outcome.paths)} has changed in the same place since it ran.`,
    );
  workingCopy.compiler.filesChanged(set.files.map((file) => file.path));
  await adopt(asking, parts, id);
  return tasks.using(id, async (open) => {
    // The combination was checked after the same merges.
    noteLanded(open, set.id, { ...outcome, merged: [] });
    await remember({ memory, settings: () => settings.current, log }, open.task.heldFacts.splice(0));
    await open.save();
    if (!commits) return undefined;
    const failure = await commit({
      ...asking,
      open,
      notify: (...notice) => open.chat.notify(...notice),
    }).then(
      () => open.confirmation.approval && 'Its lines cannot be told from yours.',
      (error: Error) => error.message,
    );
    return failure && `Not committed. ${failure} Commit it from History.`;
  });
}
