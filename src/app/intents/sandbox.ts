import { rm } from 'node:fs/promises';
import path from 'node:path';
import { listOf, noteDone, tell } from '../../agent/prompt/next-prompt';
import { FreeCodeError } from '../../domain/errors';
import type { Sandbox } from '../../domain/sandbox';
import { isIdle, newWork } from '../../domain/task';
import { summarize } from '../../edits/summary';
import type { SessionParts } from '../parts';
import type { OpenTask } from '../tasks/open-task';
import { landingStep, stopCommands } from '../tasks/sandbox-copy';
import { toolingFor } from '../tasks/tooling';

function sandboxOf({ bench }: OpenTask): Sandbox {
  if (!bench.sandbox)
    throw new FreeCodeError('usage', 'This task has no sandbox. Start one with /sandbox TASK.');
  return bench.sandbox;
}

/** From here on the task works in the real folder. */
async function leaveSandbox({ core, desk }: SessionParts, open: OpenTask): Promise<void> {
  const { task, runner } = open;
  const sandbox = sandboxOf(open);
  await stopCommands(core, task.id);
  // These steps needed no approval in the sandbox, so they must not be resumed on the real files.
  if (task.phase.kind === 'paused' && task.phase.next.kind === 'running')
    task.phase.next = { kind: 'ready', cause: 'user' };
  task.sandboxId = undefined;
  const closing = open.chat.items().findLast((item) => item.kind === 'result');
  if (closing) {
    const offers = closing.offers.filter((offer) => !offer.endsWith('-sandbox'));
    const files = closing.files.filter((file) => task.work.changed.includes(file.path));
    open.chat.put(closing.id, { ...closing, offers, files });
  }
  await runner.services.save(task);
  await desk.close(task.id);
  await sandbox.discard();
  await rm(path.join(core.tasks.folderOf(task.id), 'sandbox'), { recursive: true, force: true });
  await desk.show(await desk.load(task.id));
}

export async function applySandbox(parts: SessionParts): Promise<void> {
  const { core, desk } = parts;
  const open = desk.require();
  const { task, chat } = open;
  const sandbox = sandboxOf(open);
  if (!isIdle(task.phase))
    throw new FreeCodeError('busy', 'The task is still under way. Let it finish, or stop it.');
  const { guard } = toolingFor({ ...core, mode: () => 'ask' }, core.bench, { id: task.id, grants: [] });
  const comparison = await sandbox.compare();
  const { set, decisions } = await landingStep(guard, comparison.changes);
  const denied = Object.entries(decisions).filter(([, { verdict }]) => verdict === 'deny');
  const files = set.files.filter((file) => decisions[file.path]?.verdict !== 'deny');
  const outcome = await core.bench.edits.apply(task.id, { ...set, files });
  if (outcome.kind === 'conflict') {
    throw new FreeCodeError(
      'conflict',
      `Nothing was written: you and the sandbox changed the same place in ${listOf(outcome.paths)}. The sandbox is kept.`,
    );
  }
  if (outcome.kind === 'failed') throw new FreeCodeError('storage', `Nothing was written: ${outcome.reason}`);
  core.bench.compiler.filesChanged(files.map((file) => file.path));
  const problems = outcome.merged.map(
    (file) => `${file} was merged with your edits, and the checks have not run on the result.`,
  );
  if (problems.length > 0 && task.phase.kind === 'ended')
    task.phase.result = { ...task.phase.result, verified: false, reason: problems.join(' ') };
  chat.put(set.id, {
    kind: 'changes',
    changeSetId: set.id,
    state: 'ok',
    files: summarize(outcome.files),
    problems,
  });
  noteDone(task, "The user applied the sandbox's changes to the project");
  const leftOut = [...denied.map(([file, { reason }]) => `${file}: ${reason}`), ...comparison.leftOut];
  if (leftOut.length === 0) return leaveSandbox(parts, open);
  await open.runner.services.save(task);
  desk.notify(
    `Not carried over, so the sandbox is kept at \`${sandbox.folder}\`:\n- ${leftOut.join('\n- ')}`,
    'warning',
    ['discard-sandbox'],
  );
}

export async function discardSandbox(parts: SessionParts): Promise<void> {
  const open = parts.desk.require();
  sandboxOf(open);
  await open.runner.stop();
  const { task } = open;
  const reason = 'The sandbox was discarded.';
  task.phase = { kind: 'ended', result: { status: 'stopped', verified: false, reason } };
  task.work = newWork();
  tell(task, 'The user discarded the sandbox, and with it your changes that they had not applied.');
  await leaveSandbox(parts, open);
  parts.desk.notify(reason);
}
