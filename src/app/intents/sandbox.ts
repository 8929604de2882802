import { rm } from 'node:fs/promises';
import path from 'node:path';
import { withoutFiles } from '../../agent/approval/answer';
import { noteDone, tell } from '../../agent/prompt/next-prompt';
import { DONE, TOLD } from '../../agent/prompt/wording';
import { remember } from '../../agent/remember';
import type { ApplyOutcome, FileChange, FileSummary } from '../../domain/changes';
import { stands } from '../../domain/changes';
import type { TaskResult } from '../../domain/chat';
import { FreeCodeError } from '../../domain/errors';
import { listOf } from '../../domain/phrases';
import type { Sandbox, SandboxComparison } from '../../domain/sandbox';
import { isIdle } from '../../domain/task';
import { summarize } from '../../edits/summary';
import type { Asking } from '../services';
import { taskOf } from '../services';
import { closingCard, type OpenTask } from '../tasks/open-task';
import { landingStep, stopCommands } from '../tasks/sandbox-copy';
import type { Tooling } from '../tasks/tooling';
import { guardFor } from '../tasks/tooling';

type Landing = Asking<Tooling | 'tasks' | 'workingCopy'>;

function sandboxOf({ copy }: OpenTask): Sandbox {
  if (!copy.sandbox)
    throw new FreeCodeError('usage', 'This task has no sandbox. Start one with /sandbox TASK.');
  return copy.sandbox;
}

const linesOf = (files: FileSummary[]) =>
  files
    .map(
      ({ kind, movedFrom, path, added, removed }) =>
        `${kind} ${movedFrom ? `${movedFrom} -> ` : ''}${path} +${added} -${removed}`,
    )
    .join('\n');

/** From here on the task works in the real folder. */
async function leaveSandbox(asking: Landing, open: OpenTask): Promise<void> {
  const { tasks, taskStore } = asking;
  const { task } = open;
  const sandbox = sandboxOf(open);
  await stopCommands(asking, task.id);
  // These steps needed no approval in the sandbox, so they must not be resumed on the real files.
  if (task.phase.kind === 'paused' && task.phase.next.kind === 'running')
    task.phase.next = { kind: 'ready', cause: 'user' };
  task.sandboxId = undefined;
  task.heldFacts = [];
  await open.save();
  await tasks.reopen(open, async () => {
    await sandbox.discard();
    await rm(path.join(taskStore.folderOf(task.id), 'sandbox'), { recursive: true, force: true });
  });
}

/** For when the record of the sandbox that they were written in no longer counts. */
export function retireChangeCards({ chat }: OpenTask): void {
  for (const item of chat.items())
    if (item.kind === 'changes' && item.state === 'ok') chat.put(item.id, { ...item, isPast: true });
}

/** The closing card speaks of the applied set from now on, in place of the sandbox's own. */
export function noteLanded(
  open: OpenTask,
  changeSetId: string,
  { files, merged }: Extract<ApplyOutcome, { kind: 'applied' }>,
): void {
  const { task, chat } = open;
  const problems = merged.map(
    (file) => `${file} was merged with your edits, and the checks have not run on the result.`,
  );
  retireChangeCards(open);
  chat.put(changeSetId, { kind: 'changes', changeSetId, state: 'ok', files: summarize(files), problems });
  const paths = summarize(files).map((file) => file.path);
  chat.notify(paths.length > 0 ? `Applied to the project: ${listOf(paths)}.` : 'There was nothing to apply.');
  noteDone(task, DONE.sandboxApplied);
  const asLanded = (result: TaskResult) =>
    problems.length > 0 ? { status: result.status, verified: false, reason: problems.join(' ') } : result;
  if (task.phase.kind === 'ended') task.phase.result = asLanded(task.phase.result);
  for (const item of chat.items()) {
    if (item.kind !== 'result' || item.result.undone) continue;
    const result = asLanded(item.result);
    const basis = { setIds: [changeSetId], tree: item.basis?.tree, result };
    chat.put(item.id, {
      ...item,
      result,
      basis,
      inSandbox: false,
      offers: item.offers.filter((offer) => !offer.endsWith('-sandbox')),
    });
  }
}

/** The user has asked for these files, so only a denial stands in their way. */
export async function judgeLanding(
  asking: Pick<Landing, Tooling | 'workingCopy'>,
  id: string,
  files: FileChange[],
) {
  const caller = { id, mode: () => 'ask' as const, grants: () => [], excluded: () => [] };
  const { set, decisions } = await landingStep(guardFor(asking, asking.workingCopy, caller), files);
  return { set, denied: Object.entries(decisions).filter(([, { verdict }]) => verdict === 'deny') };
}

async function land(asking: Landing, open: OpenTask, { changes, leftOut }: SandboxComparison): Promise<void> {
  const { workingCopy, taskStore, memory, settings, log } = asking;
  const { task } = open;
  const { set, denied } = await judgeLanding(asking, task.id, changes);
  const files = withoutFiles(
    set.files,
    denied.map(([file]) => file),
  );
  await taskStore.makeNewest(task);
  await open.save();
  const outcome = await workingCopy.changesOf(task.id).apply({ ...set, files });
  if (outcome.kind === 'conflict')
    throw new FreeCodeError(
      'conflict',
      `Nothing was written: you and the sandbox changed the same place in ${listOf(outcome.paths)}. The sandbox is kept.`,
    );
  if (outcome.kind === 'failed') throw new FreeCodeError('storage', `Nothing was written: ${outcome.reason}`);
  workingCopy.compiler.filesChanged(files.map((file) => file.path));
  await open.chat.flushed();
  noteLanded(open, set.id, outcome);
  open.verification.noteSandboxApplied(set.id);
  await remember({ memory, settings: () => settings.current, log }, task.heldFacts.splice(0));
  const kept = [...denied.map(([file, { reason }]) => `${file}: ${reason}`), ...leftOut];
  if (kept.length === 0) return leaveSandbox(asking, open);
  await open.save();
  open.chat.notify(
    `Not carried over, so the sandbox is kept at \`${sandboxOf(open).folder}\`:\n- ${kept.join('\n- ')}`,
    'warning',
    ['discard-sandbox'],
  );
}

/** Writes what the closing card listed. If the sandbox holds anything else by now, the user sees that first. */
export async function applySandbox(asking: Landing): Promise<void> {
  const open = taskOf(asking);
  const sandbox = sandboxOf(open);
  if (!isIdle(open.task.phase))
    throw new FreeCodeError('busy', 'The task is still under way. Let it finish, or stop it.');
  await open.chat.flushed();
  const comparison = await sandbox.compare();
  const detail = linesOf(summarize(comparison.changes));
  if (detail === linesOf(closingCard(open)?.files ?? [])) return land(asking, open, comparison);
  const about = {
    title: 'This is all that would be written',
    detail,
    reason: 'No closing card has listed these changes, so they are not verified.',
  };
  open.confirmation.ask({ title: 'Apply the sandbox?', about }, () => land(asking, open, comparison));
}

async function discard(asking: Landing, open: OpenTask): Promise<void> {
  const { task, chat } = open;
  await open.runner.stop();
  const wasApplied = (await asking.workingCopy.changesOf(task.id).sets()).some(stands);
  const result = { status: 'stopped', verified: false, reason: 'The sandbox was discarded.' } as const;
  task.phase = { kind: 'ended', result };
  await open.verification.beginWork();
  tell(task, TOLD.sandboxDiscarded);
  for (const item of chat.items()) {
    if (item.kind === 'changes' && item.state === 'ok' && !wasApplied)
      chat.put(item.id, { ...item, state: 'undone' });
    if (item.kind === 'result' && !wasApplied)
      chat.put(item.id, { ...item, result, basis: undefined, files: [], inSandbox: false, offers: [] });
  }
  chat.notify(result.reason);
  await leaveSandbox(asking, open);
}

export async function discardSandbox(asking: Landing): Promise<void> {
  const open = taskOf(asking);
  const { changes, leftOut } = await sandboxOf(open).compare();
  const detail = [linesOf(summarize(changes)), ...leftOut].filter(Boolean).join('\n');
  if (!detail) return discard(asking, open);
  const about = { title: 'What is not in the project is lost', detail, reason: 'This cannot be undone.' };
  open.confirmation.ask({ title: 'Discard the sandbox?', about }, () => discard(asking, open));
}
