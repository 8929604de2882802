import { type MemberReport, newPlanRun, type Phase, type Team, type WorkingPhase } from '../../domain/task';
import type { ChangeStep } from '../../domain/tools';
import { hashOf, newId } from '../../platform/hash';
import { withVersion } from '../../platform/stored-json';
import { withApproval } from '../approval';
import { listOf, record } from '../coalescer';
import type { LoopContext } from '../context';
import { awaitUser, finish } from '../endings';
import { remember } from '../remember';
import { screen } from '../screening';
import { candidateBrief, maskedDiff, mergeBrief, plannerBrief } from './briefs';
import { candidateName, type Member, mostRequests } from './crew';
import { type Assignment, freshMember, runMembers } from './members';

const ATTEMPTS_MERGED = 2;

export function newTeam(candidates: number, tryAll: boolean): WorkingPhase {
  return { kind: 'team', team: { id: newId(), candidates, tryAll, agreed: false, reports: [], spent: {} } };
}

/** Without checks that can pass in a sandbox, a run would spend all its requests and find no winner. */
function refuse(context: LoopContext, why: string): Promise<Phase> {
  const reason = `Checks decide a team run. ${why} No request was sent.`;
  return finish(context, { status: 'failed', verified: false, reason });
}

async function propose(context: LoopContext, team: Team): Promise<Phase> {
  const { services, verifier } = context;
  if (team.answer && !team.answer.accept) return awaitUser('You declined the team run. No request was sent.');
  const checks = await verifier.judged();
  if (checks.length === 0) return refuse(context, 'This project has none: name one in checks.commands.');
  const refused = checks.find(({ verdict }) => verdict === 'deny');
  if (refused) return refuse(context, `${refused.check.command} is not allowed to run.`);
  const detail = `At most ${mostRequests(team.candidates)} requests: a plan, up to ${team.candidates} candidates in sandboxes, and a merge if none passes.`;
  if (team.answer) {
    const leaks = await withMember(context, team, candidateName(1), async (member) => member.leaks);
    if (leaks.length > 0) return refuse(context, leaks.join(' '));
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
  return withApproval(services, 'Start a team run?', { kind: 'team', team }, checks, cost);
}

async function withMember<T>(
  { task, services }: LoopContext,
  team: Team,
  name: string,
  look: (member: Member) => Promise<T>,
): Promise<T> {
  const fresh = freshMember(task, team, { name, sandboxed: true });
  const member = await services.crew.open(team, { name, fresh, ceilings: { requests: 0 } });
  return look(member).finally(() => member.dispose());
}

const changesOf = (context: LoopContext, team: Team, name: string) =>
  withMember(context, team, name, (member) => member.changes());

const diffOf = async (context: LoopContext, team: Team, name: string) =>
  maskedDiff(context.services.redactor, await changesOf(context, team, name));

/** The attempts that changed something, the fewest failures first. */
const nearest = (attempts: MemberReport[]) =>
  attempts.filter(({ changedFiles }) => changedFiles > 0).toSorted((a, b) => a.failures - b.failures);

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

/** The sandboxes go, but the best attempt cost requests, so it is kept as a patch. */
async function giveUp(context: LoopContext, team: Team, why: string, best?: MemberReport): Promise<Phase> {
  const patch =
    best &&
    (await context.services.crew.publish(team, `${best.name}.patch`, await diffOf(context, team, best.name)));
  await conclude(context, why);
  const reason = [why, 'Your files are untouched.', patch && `The nearest attempt is kept in ${patch}`];
  return finish(context, { status: 'failed', verified: false, reason: reason.filter(Boolean).join(' ') });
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
  const hash = (content: string | Uint8Array | null) => (content === null ? null : hashOf(content));
  const contents = {
    winner: winner.name,
    files: files.map(({ path, before, after, binary }) => ({
      path,
      before: binary?.beforeHash ?? hash(before),
      after: hash(typeof binary?.after === 'string' ? Buffer.from(binary.after, 'base64') : after),
    })),
    checks: final.checks,
    requests: task.turn.spend.requests,
    members: team.reports.map(({ name, passed, reason }) => ({
      name,
      passed,
      reason,
      requests: team.spent[name]?.requests ?? 0,
    })),
  };
  const manifest = await services.crew.publish(
    team,
    'manifest.json',
    `${JSON.stringify(withVersion(contents), null, 2)}\n`,
  );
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

async function mergeAssignment(
  context: LoopContext,
  team: Team,
  notes: string,
  tried: MemberReport[],
): Promise<Assignment> {
  const attempts = [];
  for (const report of nearest(tried).slice(0, ATTEMPTS_MERGED))
    attempts.push({ report, diff: await diffOf(context, team, report.name) });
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
    return giveUp(
      context,
      team,
      'No candidate passed the checks, and neither did their merge.',
      nearest(attempts)[0],
    );
  if (!winner)
    return runMembers(context, team, [await mergeAssignment(context, team, planner.answer, attempts)]);

  const final = reportOf('final');
  if (final?.passed) return handOver(context, team, winner, final);
  if (final)
    return giveUp(
      context,
      team,
      `${winner.name} passed, but not on the project as it is now. ${final.evidence}`,
      winner,
    );
  // The project may have moved on since the candidates began, so the winner is checked again on a new copy.
  const start = landing(
    context,
    await context.services.crew.stepFor(await changesOf(context, team, winner.name)),
  );
  return runMembers(context, team, [{ name: 'final', sandboxed: true, start, requests: 0 }]);
}
