import type { FileChange } from '../../domain/changes';
import { listOf } from '../../domain/phrases';
import type { Task } from '../../domain/task';
import { type MemberReport, newPlanRun, type Phase, type Team, type WorkingPhase } from '../../domain/task';
import { hashOf } from '../../platform/hash';
import { withVersion } from '../../platform/stored-json';
import { withApproval } from '../approval/ask';
import type { LoopContext, TaskContext } from '../context';
import { awaitUser, finish } from '../endings';
import { ruleOutDoomedSteps } from '../phases/rule-out';
import { maskedDiff } from '../prompt/masked-diff';
import { keepTelling, noteDone, retract } from '../prompt/next-prompt';
import { TOLD } from '../prompt/wording';
import { remember } from '../remember';
import type { TeamContext } from './members';
import { changesOf, diffOf } from './members';
import { mostRequests } from './roster';

const WAITING_RESULT = 'team-result';

/** The loop writes these changes and checks them, as if a reply had proposed them with `done`. */
export async function landing(
  context: TaskContext<'roster' | 'verification' | 'emit'>,
  files: FileChange[],
): Promise<WorkingPhase> {
  const run = newPlanRun('done', 'checks-failed');
  await ruleOutDoomedSteps(context, run, [await context.services.roster.stepFor(files)]);
  return { kind: 'running', run };
}

async function recordOutcome({ task, services }: TeamContext, outcome: string): Promise<void> {
  const text = `A team run on "${task.title}" used ${task.turn.spend.requests} requests. ${outcome}`;
  noteDone(task, text);
  await remember(services, [{ kind: 'team-run', text, source: 'check' }]);
}

/** The sandboxes go, but the best attempt cost requests, so it is kept as a patch. */
export async function giveUp(
  context: TeamContext,
  team: Team,
  why: string,
  best?: MemberReport,
): Promise<Phase> {
  const patch =
    best &&
    (await context.services.roster.publish(
      team,
      `${best.name}.patch`,
      await diffOf(context, team, best.name),
    ));
  await recordOutcome(context, why);
  const reason = [why, 'Your files are untouched.', patch && `The nearest attempt is kept in ${patch}`];
  return finish(context, { status: 'failed', verified: false, reason: reason.filter(Boolean).join(' ') });
}

function manifestOf(team: Team, winner: MemberReport, final: MemberReport, files: FileChange[]): string {
  const hash = (content: string | Uint8Array | null) => (content === null ? null : hashOf(content));
  const members = team.reports.map(({ name, standing, reason }) => ({
    name,
    standing,
    reason,
    requests: team.spent[name]?.requests ?? 0,
  }));
  const manifest = {
    winner: winner.name,
    files: files.map(({ path, before, after, binary }) => ({
      path,
      before: binary?.beforeHash ?? hash(before),
      after: hash(typeof binary?.after === 'string' ? Buffer.from(binary.after, 'base64') : after),
    })),
    checks: final.checks,
    requests: Object.values(team.spent).reduce((sum, { requests }) => sum + requests, 0),
    members,
  };
  return `${JSON.stringify(withVersion(manifest), null, 2)}\n`;
}

/** Keeps the winner's work, as `final` checked it, for the user to decide on. */
export async function handOver(
  context: TeamContext,
  team: Team,
  winner: MemberReport,
  final: MemberReport,
): Promise<Phase> {
  const { task, services } = context;
  const files = await changesOf(context, team, final.name);
  const paths = files.map(({ path }) => path);
  const manifest = await services.roster.publish(
    team,
    'manifest.json',
    manifestOf(team, winner, final, files),
  );
  task.modelMessages = [...task.modelMessages, { to: task.messages.length, text: winner.message }];
  // The members have seen the older failures, and whatever fails in the project is mended within the stated cost.
  services.verification.settle();
  task.turn.mostRequests = mostRequests(team.candidates);
  await recordOutcome(context, `${winner.name} won, changing ${listOf(paths)}.`);
  services.emit({ type: 'team-won', teamId: team.id, winner: winner.name, manifest });
  const diff = await maskedDiff(services.redactor, files);
  const patch = await services.roster.publish(team, `${winner.name}.patch`, diff);
  task.teamResult = {
    teamId: team.id,
    winner: winner.name,
    reason: final.reason,
    files,
    facts: winner.facts,
    patch,
  };
  keepTelling(task, TOLD.teamResultWaits(diff), WAITING_RESULT);
  return { kind: 'offering' };
}

export async function offerTeamResult(
  context: LoopContext<'roster' | 'verification' | 'permits' | 'emit'>,
): Promise<Phase> {
  const { task, services, signal } = context;
  if (!task.teamResult) return awaitUser('There is no result of a team to apply.');
  const { teamId, winner, reason, files } = task.teamResult;
  const question = {
    id: teamId,
    title: `The work of ${winner}`,
    detail: reason,
    reason: 'It was checked in a sandbox.',
  };
  const checks = await services.verification.checks(
    signal,
    files.map(({ path }) => path),
  );
  return withApproval(services, "Apply the team's result?", await landing(context, files), checks, question);
}

export function offersTeamResult({ teamResult }: Task, phase: Phase): boolean {
  return phase.kind === 'approving' && phase.approval.items.some(({ id }) => id === teamResult?.teamId);
}

export function settleTeamResult({ task, services }: TaskContext<'emit'>, accepted: boolean): void {
  const { facts = [], patch } = task.teamResult ?? {};
  task.teamResult = undefined;
  retract(task, WAITING_RESULT);
  if (accepted) task.heldFacts = facts;
  else if (patch) services.emit({ type: 'team-result-declined', patch });
}
