import { type MemberReport, newTask, type Task, type Team, type WorkingPhase } from '../../domain/task';
import type { LoopContext } from '../context';
import { maskedDiff } from '../prompt/masked-diff';
import type { Remembering } from '../remember';
import { type Member, REQUESTS_A_MEMBER } from './roster';
import { standingOf } from './standing';

export type TeamContext = LoopContext<
  'roster' | 'verification' | 'permits' | 'scheduler' | 'redactor' | 'emit' | 'clock' | Remembering
>;

export interface Role {
  name: string;
  assignment?: string;
  sandboxed: boolean;
  start?: WorkingPhase;
  requests?: number;
}

/** A member knows all that the lead knows, and has the user's consent to the same checks. */
export function freshMember(
  { task: lead, services }: TeamContext,
  team: Team,
  { name, assignment, sandboxed, start }: Role,
): Task {
  const { messages, modelMessages, doneSoFar, views, relevant, notes, plan, title, pinned } =
    structuredClone(lead);
  const known = { messages, modelMessages, doneSoFar, views, relevant, notes, plan, title, pinned };
  const task = {
    ...newTask(lead.id, lead.folder, lead.updatedAt),
    ...known,
    verification: services.verification.inherited(),
  };
  task.turn.firstMessage = lead.turn.firstMessage;
  task.phase = start ?? (sandboxed ? { kind: 'preparing' } : { kind: 'ready', cause: 'user' });
  if (sandboxed) task.sandboxId = `${team.id}-${name}`;
  task.assignment = assignment || undefined;
  return task;
}

/** One that met the lead's ceiling before the end of its own share has not finished: it goes on after a resume. */
export function hasFinished({ phase, turn }: Task, { requests = REQUESTS_A_MEMBER }: Role): boolean {
  if (phase.kind !== 'paused') return phase.kind === 'ended';
  return phase.cause === 'stuck' || (phase.cause === 'ceiling' && turn.spend.requests >= requests);
}

/** Undefined while the member waits for the user or for a provider. */
export async function reportOf(role: Role, member: Member): Promise<MemberReport | undefined> {
  const { task, verification } = member;
  const { phase } = task;
  if (!('result' in phase) || !hasFinished(task, role)) return undefined;
  const runs = await verification.currentRuns();
  const failed = runs.filter(({ outcome }) => outcome === 'failed');
  // What it would have been told next says more than that its requests ran out.
  const untold = phase.kind === 'paused' ? task.notes : [];
  const standing = await standingOf(member);
  const ranOut = standing !== 'failed' && phase.kind === 'paused';
  return {
    name: role.name,
    standing,
    reason: (ranOut && (await verification.standingVerdict())?.reason) || phase.result.reason,
    message: task.modelMessages.at(-1)?.text ?? '',
    plan: task.plan,
    evidence:
      untold.map(({ text }) => text).join('\n') ||
      [phase.result.reason, ...failed.map(({ digest }) => digest)].join('\n'),
    failures: new Set(failed.flatMap(({ failures }) => failures)).size,
    changedFiles: (await verification.changed()).length,
    facts: task.heldFacts,
    checks: runs.map(({ check, outcome, ran }) => ({ command: check.command, outcome, ran })),
  };
}

/** Opens a member only to look at it. */
export async function withMember<T>(
  context: TeamContext,
  team: Team,
  name: string,
  look: (member: Member) => Promise<T>,
): Promise<T> {
  const fresh = freshMember(context, team, { name, sandboxed: true });
  const member = await context.services.roster.open(team, { name, fresh, ceilings: { requests: 0 } });
  return look(member).finally(() => member.dispose());
}

export const changesOf = (context: TeamContext, team: Team, name: string) =>
  withMember(context, team, name, (member) => member.changes());

export const diffOf = async (context: TeamContext, team: Team, name: string) =>
  maskedDiff(context.services.redactor, await changesOf(context, team, name));
