import type { FileChange } from '../../domain/changes';
import { type MemberReport, newPlanRun, type Phase, type Team, type WorkingPhase } from '../../domain/task';
import type { ChangeStep } from '../../domain/tools';
import { hashOf, newId } from '../../platform/hash';
import { withApproval } from '../approval';
import { listOf, record } from '../coalescer';
import type { LoopContext } from '../context';
import { awaitUser, finish } from '../endings';
import { remember } from '../remember';
import { screen } from '../screening';
import { candidateBrief, mergeBrief, plannerBrief } from './briefs';
import { candidateName, mostRequests } from './crew';
import { type Assignment, freshMember, runMembers } from './members';

const ATTEMPTS_MERGED = 2;

export function newTeam(candidates: number, tryAll: boolean): WorkingPhase {
  return { kind: 'team', team: { id: newId(), candidates, tryAll, agreed: false, reports: [], spent: {} } };
}

async function propose(context: LoopContext, team: Team): Promise<Phase> {
  const { services, verifier } = context;
  if (team.answer && !team.answer.accept) return awaitUser('You declined the team run. No request was sent.');
  const detail = `At most ${mostRequests(team.candidates)} requests: a plan, up to ${team.candidates} candidates in sandboxes, and a merge if none passes.`;
  if (team.answer) {
    services.chat.put(team.id, { kind: 'notice', level: 'info', text: `Team run. ${detail}`, offers: [] });
    return { kind: 'team', team: { ...team, agreed: true, answer: undefined } };
  }
  const cost = {
    id: team.id,
    kind: 'other',
    title: 'Team run',
    detail,
    reason: 'It can use many requests.',
  } as const;
  return withApproval(services, 'Start a team run?', { kind: 'team', team }, await verifier.judged(), cost);
}

async function changesOf({ task, services }: LoopContext, team: Team, name: string): Promise<FileChange[]> {
  const fresh = freshMember(task, team, { name, sandboxed: true });
  const member = await services.crew.open(team, { name, fresh, requests: 0 });
  return member.changes().finally(() => member.dispose());
}

/** The loop writes these changes and checks them, as if a reply had proposed them with `done`. */
function landing({ task, services }: LoopContext, step: ChangeStep): WorkingPhase {
  const run = newPlanRun('done', 'checks-failed');
  screen(task, services.chat, run, [step]);
  return { kind: 'running', run };
}

async function conclude({ task, services }: LoopContext, outcome: string): Promise<void> {
  const text = `A team run on "${task.title}" used ${task.turn.spend.requests} requests. ${outcome}`;
  record(task, text);
  await remember(services, { kind: 'team-run', text, source: 'check' });
}

async function giveUp(context: LoopContext, why: string): Promise<Phase> {
  await conclude(context, why);
  return finish(context, { status: 'failed', verified: false, reason: `${why} Your files are untouched.` });
}

async function handOver(
  context: LoopContext,
  team: Team,
  winner: MemberReport,
  final: MemberReport,
): Promise<Phase> {
  const { task, services, verifier } = context;
  const files = await changesOf(context, team, 'final');
  const paths = files.map(({ path }) => path);
  const hash = (text: string | null) => (text === null ? null : hashOf(text));
  const manifest = await services.crew.publish(team, {
    winner: winner.name,
    files: files.map(({ path, before, after, binary }) => ({
      path,
      before: binary?.beforeHash ?? hash(before),
      after: hash(binary?.after ?? after),
    })),
    checks: final.checks,
    requests: task.turn.spend.requests,
    members: team.reports.map(({ name, passed, reason }) => ({
      name,
      passed,
      reason,
      requests: team.spent[name]?.requests ?? 0,
    })),
  });
  task.answers = [...task.answers, { to: task.messages.length, text: winner.answer }];
  await conclude(context, `${winner.name} passed, changing ${listOf(paths)}.`);
  const detail = `${final.reason}\nManifest: ${manifest}`;
  services.chat.put(`${team.id}-manifest`, {
    kind: 'notice',
    level: 'info',
    text: `${winner.name} passed. Manifest: \`${manifest}\``,
    offers: [],
  });
  const item = {
    id: team.id,
    kind: 'other',
    title: `The work of ${winner.name}`,
    detail,
    reason: 'It passed the checks in a sandbox.',
  } as const;
  const next = landing(context, await services.crew.stepFor(files));
  return withApproval(services, "Apply the team's result?", next, await verifier.judged(paths), item);
}

/** The attempts that came nearest: those that changed something, the fewest failures first. */
async function mergeAssignment(
  context: LoopContext,
  team: Team,
  notes: string,
  tried: MemberReport[],
): Promise<Assignment> {
  const best = tried
    .filter(({ changedFiles }) => changedFiles > 0)
    .toSorted((a, b) => a.failures - b.failures);
  const attempts = [];
  for (const report of best.slice(0, ATTEMPTS_MERGED))
    attempts.push({ report, files: await changesOf(context, team, report.name) });
  return { name: 'merge', sandboxed: true, brief: mergeBrief(notes, attempts) };
}

/** One stage of a team run. Which one follows from the reports so far, so a saved run resumes where it was. */
export async function advanceTeam(context: LoopContext, team: Team): Promise<Phase> {
  if (!team.agreed) return propose(context, team);
  const reportOf = (name: string) => team.reports.find((report) => report.name === name);
  const planner = reportOf('planner');
  if (!planner)
    return runMembers(context, team, [
      { name: 'planner', sandboxed: false, brief: plannerBrief(team.candidates) },
    ]);

  context.task.plan = planner.plan;
  const candidates = Array.from({ length: team.candidates }, (_, index) => ({
    name: candidateName(index + 1),
    sandboxed: true,
    brief: candidateBrief(planner.answer, index + 1),
  }));
  const untried = candidates.filter(({ name }) => !reportOf(name));
  const attempts = team.reports.filter(({ name }) => name !== 'planner' && name !== 'final');
  const [winner] = attempts
    .filter(({ passed }) => passed)
    .toSorted((a, b) => a.changedFiles - b.changedFiles);
  if (untried.length > 0 && (team.tryAll || !winner)) return runMembers(context, team, untried);
  if (!winner && reportOf('merge'))
    return giveUp(context, 'No candidate passed the checks, and neither did their merge.');
  if (!winner)
    return runMembers(context, team, [await mergeAssignment(context, team, planner.answer, attempts)]);

  const final = reportOf('final');
  if (final?.passed) return handOver(context, team, winner, final);
  if (final)
    return giveUp(context, `${winner.name} passed, but not on the project as it is now. ${final.evidence}`);
  // The project may have moved on since the candidates began, so the winner is checked again on a new copy.
  const start = landing(
    context,
    await context.services.crew.stepFor(await changesOf(context, team, winner.name)),
  );
  return runMembers(context, team, [{ name: 'final', sandboxed: true, start, requests: 0 }]);
}
