import { newTurn, type Task } from '../domain/task';
import type { TaskContext } from './context';
import type { PromptSources } from './ports';
import { attachMentions } from './prompt/mentions';
import { isFetched, markRelevant } from './prompt/next-prompt';
import { wantPage } from './prompt/page';

const MAX_TITLE = 60;

function titleOf(message: string): string {
  const line = message.trim().split('\n', 1)[0] ?? '';
  const characters = [...line.slice(0, 2 * MAX_TITLE + 2)];
  return characters.length > MAX_TITLE
    ? `${characters
        .slice(0, MAX_TITLE - 1)
        .join('')
        .trimEnd()}…`
    : line.trim();
}

/** A message after `done` opens a new piece of work, which inherits the files of the last, what it fetched, and a plan that it only made. */
export async function beginWork(task: Task, { changes }: Pick<PromptSources, 'changes'>): Promise<void> {
  const changed = await changes.files({ afterSets: task.verification.work.earlierSets });
  const isStillToDo = changed.length === 0 && task.plan.some(({ state }) => state !== 'done');
  markRelevant(task, task.views);
  task.views = [];
  task.looked = task.looked?.filter(isFetched);
  task.example = undefined;
  if (!isStillToDo) task.plan = [];
  task.held = [];
  task.turn.firstMessage = task.messages.length;
}

/** Makes a message part of the conversation, which restarts the ceilings. */
export async function deliver(
  task: Task,
  sources: PromptSources,
  message: string,
  now: number,
): Promise<void> {
  const { firstMessage, spend, startedAt } = task.turn;
  // The closing card counts all that the work took, also before a message that steered it.
  const carried = task.phase.kind === 'ended' ? {} : { spend, spentAtResume: spend, startedAt };
  task.turn = { ...newTurn(now, firstMessage), ...carried };
  task.messages.push(message);
  task.title ||= await sources.redactor.mask(message).then(titleOf);
  await attachMentions(task, sources, message);
}

/** One at a time, so that a save meanwhile finds each message in the inbox or in the conversation. */
export async function deliverInbox({
  task,
  services,
}: TaskContext<keyof PromptSources | 'pages' | 'emit' | 'clock'>): Promise<void> {
  for (let next = task.inbox.shift(); next; next = task.inbox.shift()) {
    services.emit({ type: 'message', ...next });
    await deliver(task, services, next.text, services.clock.now());
    await wantPage({ task, services }, next.text);
  }
}
