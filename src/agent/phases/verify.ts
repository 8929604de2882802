import type { CheckRun, Verdict } from '../../domain/checks';
import type { Phase, WorkingPhase } from '../../domain/task';
import { judgeDone, suspectedFlakes } from '../../verify/verdict';
import { withApproval } from '../approval/ask';
import type { LoopContext } from '../context';
import { finish } from '../endings';
import { noteAttempt, noteFailure } from '../loop-guard';
import { listOf, noteDone, reportChecks, retractCheckReport } from '../prompt/next-prompt';
import { remember } from '../remember';
import { type JudgedCheck, keyOf, knownFailuresOf, runOf } from '../verifier';
import { weakenedChecks } from '../work';

type Judging = Pick<LoopContext, 'task' | 'services'>;
type Verifying = Extract<WorkingPhase, { kind: 'verifying' }>;

async function runChecks({ task, verifier, signal }: LoopContext, checks: JudgedCheck[], done: CheckRun[]) {
  const fresh = await verifier.run(
    checks.filter(({ check }) => !runOf(done, check)),
    signal,
  );
  const runs = checks.flatMap(({ check }) => runOf([...done, ...fresh], check) ?? []);
  const flakes = suspectedFlakes(task.work.baseline, runs);
  const reruns = await verifier.run(await Promise.all(flakes.map((check) => verifier.judge(check))), signal);
  return runs.map((run) => runOf(reruns, run.check) ?? run);
}

export async function judge({ task, services }: Judging): Promise<Verdict> {
  const { work } = task;
  const verdict = judgeDone({
    changedPaths: work.changed,
    before: work.baseline,
    after: work.latest,
    knownFailures: await knownFailuresOf(services),
    earlierReported: work.earlierReported,
    weakened: await weakenedChecks(work, services.workspace),
    leaks: services.leaks,
  });
  if (verdict.kind === 'retry' || work.skipped.length === 0) return verdict;
  return {
    ...verdict,
    verified: false,
    reason: `Not verified: ${listOf(work.skipped)} was not allowed to run.`,
  };
}

/** Commands that proved to work, and what mended a failure, are worth knowing in the next task. */
async function rememberWhatWorked({ task, services }: Judging): Promise<void> {
  const { baseline, latest, changed } = task.work;
  const fixed = baseline
    .flatMap((run) => run.failures)
    .filter((name) => !latest.some((run) => run.failures.includes(name)));
  const passed = latest.filter((run) => run.outcome === 'passed' && run.check.kind === 'test');
  const facts = [
    ...passed.map(({ check }) => ({
      kind: 'command' as const,
      text: `\`${check.command}\` runs the tests${check.folder && ` in ${check.folder}`}.`,
    })),
    ...(fixed.length > 0
      ? [
          {
            kind: 'fix' as const,
            text: `${listOf(fixed, 3)} failed, and changing ${listOf(changed, 5)} fixed it.`,
          },
        ]
      : []),
  ];
  for (const fact of facts) await remember(services, { ...fact, source: 'check' });
}

export async function close(context: Judging, verdict: Verdict & { kind: 'end' }): Promise<Phase> {
  const { verified, reason, offer, remaining } = verdict;
  retractCheckReport(context.task);
  if (verified) await rememberWhatWorked(context);
  return finish(context, { status: 'done', verified, reason }, { offers: offer ? [offer] : [], remaining });
}

/** Checks the model's claim that it is done. */
export async function verify(context: LoopContext, phase: Verifying): Promise<Phase> {
  const { task, services, verifier } = context;
  const checks = task.work.changed.length > 0 ? await verifier.judged() : [];
  const next = await withApproval(services, 'Run the checks?', phase, checks);
  if (next.kind === 'approving') return next;

  const refused = checks.filter(({ verdict }) => verdict === 'deny').map(({ check }) => check.command);
  task.work.latest = await runChecks(
    context,
    checks.filter(({ verdict }) => verdict === 'allow'),
    phase.checkRuns,
  );
  task.work.skipped = refused;
  const verdict = await judge(context);
  if (verdict.kind === 'end') return close(context, verdict);

  task.work.earlierReported ||= verdict.cause === 'earlier-failures';
  noteAttempt(
    task.turn,
    task.work.latest.map((run) => [keyOf(run.check), run.failures]),
  );
  noteFailure(task.turn, verdict.failures);
  noteDone(task, `Checks failed: ${listOf(verdict.failures, 3)}`);
  reportChecks(task, verdict.evidence);
  return { kind: 'ready', cause: 'checks-failed' };
}
