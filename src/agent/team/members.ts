import { type MemberReport, newTask, type Task, type Team, type WorkingPhase } from '../../domain/task';
import type { LoopContext } from '../context';
import { knownFailuresOf } from '../verifier';
import { maskedDiff } from './assignments';
import { type Member, REQUESTS_A_MEMBER } from './roster';
import { standingOf } from './standing';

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
  task.brief = brief || undefined;
  return task;
}

/** One that met the lead's ceiling before the end of its own share has not finished: it goes on after a resume. */
export function hasFinished({ phase, turn }: Task, { requests = REQUESTS_A_MEMBER }: Assignment): boolean {
  if (phase.kind !== 'paused') return phase.kind === 'ended';
  return phase.cause === 'stuck' || (phase.cause === 'ceiling' && turn.spend.requests >= requests);
}

/** Undefined while the member waits for the user or for a provider. */
export async function reportOf(
  { services }: LoopContext,
  assignment: Assignment,
  member: Member,
): Promise<MemberReport | undefined> {
  const { task } = member;
  const { phase, work } = task;
  if (!('result' in phase) || !hasFinished(task, assignment)) return undefined;
  const failed = work.latest.filter(({ outcome }) => outcome === 'failed');
  // What it would have been told next says more than that its requests ran out.
  const untold = phase.kind === 'paused' ? task.events : [];
  const standing = await standingOf(member, await knownFailuresOf(services));
  const ranOut = standing !== 'failed' && phase.kind === 'paused';
  return {
    name: assignment.name,
    standing,
    reason: ranOut ? 'Nothing new fails, but earlier failures remain.' : phase.result.reason,
    answer: task.answers.at(-1)?.text ?? '',
    plan: task.plan,
    evidence:
      untold.map(({ text }) => text).join('\n') ||
      [phase.result.reason, ...failed.map(({ digest }) => digest)].join('\n'),
    failures: failed.flatMap(({ failures }) => failures).length,
    changedFiles: work.changed.length,
    checks: work.latest.map(({ check, outcome, ran }) => ({ command: check.command, outcome, ran })),
  };
}

/** Opens a member only to look at it. */
export async function withMember<T>(
  { task, services }: LoopContext,
  team: Team,
  name: string,
  look: (member: Member) => Promise<T>,
): Promise<T> {
  const fresh = freshMember(task, team, { name, sandboxed: true });
  const member = await services.crew.open(team, { name, fresh, ceilings: { requests: 0 } });
  return look(member).finally(() => member.dispose());
}

export const changesOf = (context: LoopContext, team: Team, name: string) =>
  withMember(context, team, name, (member) => member.changes());

export const diffOf = async (context: LoopContext, team: Team, name: string) =>
  maskedDiff(context.services.redactor, await changesOf(context, team, name));
