import type { Spend } from '../../domain/chat';
import {
  type MemberReport,
  newTask,
  type Phase,
  type Task,
  type Team,
  type WorkingPhase,
} from '../../domain/task';
import { ceilingReached, ceilingsFor } from '../ceilings';
import { tell } from '../coalescer';
import type { LoopContext } from '../context';
import { pause } from '../endings';
import { type Member, REQUESTS_A_MEMBER } from './crew';

export interface Assignment {
  name: string;
  brief?: string;
  sandboxed: boolean;
  start?: WorkingPhase;
  requests?: number;
}

/** A member knows all that the lead knows, and has the user's consent to the same checks. */
export function freshMember(lead: Task, team: Team, { name, brief, sandboxed, start }: Assignment): Task {
  const { messages, answers, ledger, views, touched, events, plan, title } = structuredClone(lead);
  const task = {
    ...newTask(lead.id, lead.folder, lead.updatedAt),
    messages,
    answers,
    ledger,
    views,
    touched,
    events,
    plan,
    title,
  };
  task.turn.firstMessage = lead.turn.firstMessage;
  task.work.consent = structuredClone(lead.work.consent);
  task.phase = start ?? (sandboxed ? { kind: 'preparing' } : { kind: 'ready', cause: 'user' });
  if (sandboxed) task.sandboxId = `${team.id}-${name}`;
  if (brief) tell(task, brief, 'brief');
  return task;
}

const hasPassed = ({ phase }: Task) => phase.kind === 'ended' && phase.result.verified;

/** Undefined while the member waits for the user or for a provider. */
function reportOf(name: string, task: Task): MemberReport | undefined {
  const { phase, work } = task;
  const isSpent = phase.kind === 'paused' && (phase.cause === 'ceiling' || phase.cause === 'stuck');
  if (phase.kind !== 'ended' && !isSpent) return undefined;
  const failed = work.latest.filter(({ outcome }) => outcome === 'failed');
  return {
    name,
    passed: hasPassed(task),
    reason: phase.result.reason,
    answer: task.answers.at(-1)?.text ?? '',
    plan: task.plan,
    evidence: failed.map(({ digest }) => digest).join('\n') || phase.result.reason,
    failures: failed.flatMap(({ failures }) => failures).length,
    changedFiles: work.changed.length,
    checks: work.latest.map(({ check, outcome, ran }) => ({ command: check.command, outcome, ran })),
  };
}

function account({ task }: LoopContext, team: Team, name: string, spend: Spend): void {
  const earlier = team.spent[name];
  const add = (what: keyof Spend) => task.turn.spend[what] + spend[what] - (earlier?.[what] ?? 0);
  task.turn.spend = { requests: add('requests'), tokens: add('tokens'), dollars: add('dollars') };
  team.spent[name] = spend;
}

async function drive(member: Member, team: Team, signal: AbortSignal): Promise<void> {
  const { phase } = member.task;
  const stop = () => void member.dispose();
  signal.throwIfAborted();
  signal.addEventListener('abort', stop);
  try {
    if (phase.kind === 'approving' && phase.approval.id === team.answer?.approvalId)
      await member.answer(team.answer);
    else if (!reportOf('', member.task)) await member.resume();
    await member.settled();
  } finally {
    signal.removeEventListener('abort', stop);
  }
}

async function runMember(
  context: LoopContext,
  team: Team,
  assignment: Assignment,
  requests: number,
  signal: AbortSignal,
) {
  const { task, services, progress } = context;
  const { name } = assignment;
  const member = await services.crew.open(team, {
    name,
    fresh: freshMember(task, team, assignment),
    requests,
  });
  const mirror = member.progress.onChange(() => progress.set(member.progress.current));
  try {
    await drive(member, team, signal).catch((error: unknown) =>
      signal.aborted ? undefined : Promise.reject(error),
    );
  } finally {
    mirror.dispose();
    await member.dispose();
    progress.clear();
    account(context, team, name, member.task.turn.spend);
  }
  const report = reportOf(name, member.task);
  if (report) team.reports.push(report);
  return member.task;
}

/** What the lead must rest in so that a member that is held up can go on. */
function restFor(context: LoopContext, team: Team, { phase }: Task): Phase | undefined {
  const next = { kind: 'team', team } as const;
  if (phase.kind === 'approving') return { ...phase, checks: [], next };
  const isHeldUp = phase.kind === 'paused' && phase.cause !== 'ceiling' && phase.cause !== 'stuck';
  return isHeldUp ? pause(context, phase.cause, phase.result.reason, next) : undefined;
}

/** Runs as many of these at once as there are providers and the ceiling allows, each until it rests. */
export async function runMembers(
  context: LoopContext,
  team: Team,
  assignments: Assignment[],
): Promise<Phase> {
  const { task, services, signal } = context;
  const providers = await services.scheduler.status();
  const ceilings = ceilingsFor(services.settings().ceilings, providers[0]?.profile);
  const left = (ceilings.requests ?? Infinity) - task.turn.spend.requests + task.turn.spentAtResume.requests;
  const reached =
    assignments.some(({ requests }) => requests !== 0) && ceilingReached(task.turn, ceilings, 0);
  if (reached) return pause(context, 'ceiling', reached, { kind: 'team', team });

  const atOnce = Math.max(1, Math.min(providers.length, Math.floor(left / REQUESTS_A_MEMBER)));
  const decided = new AbortController();
  const running = assignments.slice(0, atOnce).map(async (assignment) => {
    const spent = team.spent[assignment.name]?.requests ?? 0;
    const requests = assignment.requests ?? Math.min(REQUESTS_A_MEMBER, spent + left);
    const member = await runMember(
      context,
      team,
      assignment,
      requests,
      AbortSignal.any([signal, decided.signal]),
    );
    if (hasPassed(member) && !team.tryAll) decided.abort();
    return member;
  });
  await Promise.allSettled(running);
  const members = await Promise.all(running);
  signal.throwIfAborted();
  const heldUp = decided.signal.aborted ? undefined : members.find((member) => !reportOf('', member));
  return (heldUp && restFor(context, team, heldUp)) ?? { kind: 'team', team };
}
