import { ceilingsFor, spendUnderCeilings } from '../../agent/ceilings';
import type { ProviderProfile } from '../../domain/providers';
import type { Activity, TaskSummary, TaskView } from '../../domain/session';
import type { WorkingPhase } from '../../domain/task';
import type { SessionParts } from '../parts';
import type { OpenTask } from '../tasks/open-task';

const DOING: Record<WorkingPhase['kind'], string> = {
  team: 'Team run',
  preparing: 'Finding the code',
  ready: 'Preparing the request',
  replied: 'Reading the reply',
  running: 'Carrying out the plan',
  verifying: 'Checking the result',
};

function activityOf({ core, confirmations }: SessionParts, { task, runner }: OpenTask): Activity {
  const { phase } = task;
  const { wait, doing, release } = runner.progress.current;
  if (phase.kind === 'approving' || confirmations.of(task.id)) return { kind: 'needs-you', what: 'approval' };
  if (phase.kind === 'ended') return { kind: 'idle', result: phase.result };
  if (phase.kind === 'paused') return { kind: 'paused', reason: phase.result.reason };
  if (core.paste.promptOf(task.id) !== undefined) return { kind: 'needs-you', what: 'paste' };
  for (const command of core.commands.running()) {
    const state = command.state();
    if (command.request.taskId === task.id && state.kind === 'asking') {
      return { kind: 'asking', commandId: command.request.id, question: state.question };
    }
  }
  if (wait) return { kind: 'waiting', wait, meanwhile: doing };
  return { kind: 'working', doing: doing ?? DOING[phase.kind], canSendNow: release !== undefined };
}

export function summaryOf(parts: SessionParts, open: OpenTask): TaskSummary {
  const { id, title, updatedAt, sandboxId } = open.task;
  return { id, title, updatedAt, activity: activityOf(parts, open), sandboxed: sandboxId !== undefined };
}

export function viewOf(parts: SessionParts, open: OpenTask, profile: ProviderProfile | undefined): TaskView {
  const { task, runner } = open;
  return {
    ...summaryOf(parts, open),
    plan: task.plan,
    approval:
      parts.confirmations.of(task.id)?.approval ??
      (task.phase.kind === 'approving' ? task.phase.approval : undefined),
    queued: task.inbox,
    streaming: runner.progress.current.streaming,
    spend: spendUnderCeilings(task.turn),
    ceilings: ceilingsFor(parts.core.settings.current.ceilings, profile),
  };
}
