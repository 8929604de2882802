import { FreeCodeError } from '../../domain/errors';
import type { TaskSummary } from '../../domain/session';
import { readChat } from '../../storage/chat-file';
import { claim } from '../../storage/ownership';
import { transcriptOf } from '../chat/transcript';
import type { SessionParts } from '../parts';
import { summaryOf } from '../views/task-view';

export async function exportTask({ core }: SessionParts, id: string): Promise<string> {
  const listed = (await core.tasks.all()).find((task) => task.id === id);
  return transcriptOf(listed?.title ?? id, await readChat(core.tasks.folderOf(id)));
}

/** Tasks whose title or conversation holds every word of the query, the newest first. */
export async function searchHistory(parts: SessionParts, query: string): Promise<TaskSummary[]> {
  const { core, desk } = parts;
  const words = query.toLowerCase().split(/\s+/).filter(Boolean);
  const found: TaskSummary[] = [];
  for (const { id, title, updatedAt, sandboxId } of await core.tasks.all()) {
    // A conversation that cannot be read is still found by its title.
    const items = words.length > 0 ? await readChat(core.tasks.folderOf(id)).catch(() => []) : [];
    const text = transcriptOf(title, items).toLowerCase();
    if (!words.every((word) => text.includes(word))) continue;
    const open = desk.open.find(({ task }) => task.id === id);
    found.push(
      open
        ? summaryOf(parts, open)
        : { id, title, updatedAt, activity: { kind: 'idle' }, sandboxed: sandboxId !== undefined },
    );
  }
  return found;
}

/** A task by its id or title, or `last`. */
export async function findTaskId({ core }: Pick<SessionParts, 'core'>, name: string): Promise<string> {
  const tasks = await core.tasks.all();
  const task = name === 'last' ? tasks[0] : tasks.find(({ id, title }) => id === name || title === name);
  if (task) return task.id;
  // A task that the list could not read says why when it is loaded.
  if (/^[0-9a-f]{12}$/.test(name) && (await core.tasks.load(name))) return name;
  throw new FreeCodeError(
    'usage',
    name === 'last' ? 'This folder has no task yet.' : `There is no task "${name}" in this folder.`,
  );
}

export async function showTask({ desk }: SessionParts, id: string): Promise<void> {
  (await desk.show(await desk.load(id))).runner.start();
}

export async function renameTask({ core, desk }: SessionParts, id: string, title: string): Promise<void> {
  if (!title.trim()) throw new FreeCodeError('usage', 'A title cannot be empty.');
  const wasOpen = desk.open.some(({ task }) => task.id === id);
  const { task, runner } = await desk.load(id);
  task.title = await core.redactor.mask(title.trim().slice(0, 200));
  await runner.services.save(task);
  if (!wasOpen) await desk.close(id);
}

export async function deleteTask({ core, desk }: SessionParts, id: string): Promise<void> {
  await desk.close(id);
  // The claim proves that no other window has it. It is not loaded, so that a damaged task can go too.
  const claimed = await claim(core.tasks.folderOf(id));
  await core.tasks.remove(id).finally(() => claimed.dispose());
}
