import type { FileChange } from '../../domain/changes';
import { type MemberReport, newPlanRun, type Phase, type Team, type WorkingPhase } from '../../domain/task';
import { hashOf } from '../../platform/hash';
import { withVersion } from '../../platform/stored-json';
import { withApproval } from '../approval/ask';
import type { LoopContext } from '../context';
import { finish } from '../endings';
import { ruleOutDoomedSteps } from '../phases/rule-out';
import { listOf, noteDone } from '../prompt/next-prompt';
import { remember } from '../remember';
import { changesOf, diffOf } from './members';
import { mostRequests } from './roster';

/** The loop writes these changes and checks them, as if a reply had proposed them with `done`. */
export async function landing({ task, services }: LoopContext, files: FileChange[]): Promise<WorkingPhase> {
  const run = newPlanRun('done', 'checks-failed');
  ruleOutDoomedSteps(task, services.chat, run, [await services.crew.stepFor(files)]);
  return { kind: 'running', run };
}

async function recordOutcome({ task, services }: LoopContext, outcome: string): Promise<void> {
  const text = `A team run on "${task.title}" used ${task.turn.spend.requests} requests. ${outcome}`;
  noteDone(task, text);
  await remember(services, { kind: 'team-run', text, source: 'check' });
}

/** The sandboxes go, but the best attempt cost requests, so it is kept as a patch. */
export async function giveUp(
  context: LoopContext,
  team: Team,
  why: string,
  best?: MemberReport,
): Promise<Phase> {
  const patch =
    best &&
    (await context.services.crew.publish(team, `${best.name}.patch`, await diffOf(context, team, best.name)));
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

/** Asks whether to write the winner's work, as `final` checked it, into the project. */
export async function handOver(
  context: LoopContext,
  team: Team,
  winner: MemberReport,
  final: MemberReport,
): Promise<Phase> {
  const { task, services, verifier } = context;
  const files = await changesOf(context, team, final.name);
  const paths = files.map(({ path }) => path);
  const manifest = await services.crew.publish(team, 'manifest.json', manifestOf(team, winner, final, files));
  task.answers = [...task.answers, { to: task.messages.length, text: winner.answer }];
  // The members have seen the older failures, and whatever fails in the project is mended within the stated cost.
  task.work.earlierReported = true;
  task.turn.mostRequests = mostRequests(team.candidates);
  await recordOutcome(context, `${winner.name} won, changing ${listOf(paths)}.`);
  services.chat.put(`${team.id}-manifest`, {
    kind: 'notice',
    level: 'info',
    text: `${winner.name} won. Manifest: \`${manifest}\``,
    offers: [],
  });
  const item = {
    id: team.id,
    kind: 'other',
    title: `The work of ${winner.name}`,
    detail: final.reason,
    reason: 'It was checked in a sandbox.',
  } as const;
  const next = await landing(context, files);
  return withApproval(services, "Apply the team's result?", next, await verifier.judged(paths), item);
}
