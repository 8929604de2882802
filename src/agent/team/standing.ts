import type { CheckRun } from '../../domain/checks';
import type { MemberReport, Task } from '../../domain/task';
import { runOf } from '../../verify/checks/runs';
import type { Member } from './roster';

/** Its last word was `done`, so its latest check runs are on its files as they are now. */
function claimsDone({ phase }: Task): boolean {
  if (phase.kind === 'ended') return phase.result.status === 'done';
  return phase.kind === 'paused' && phase.next.kind === 'ready' && phase.next.cause === 'checks-failed';
}

const hasMorePassing = (after: CheckRun, before: CheckRun | undefined) =>
  before !== undefined &&
  (after.failures.length < before.failures.length || (after.ran ?? 0) > (before.ran ?? Infinity));

/**
 * Tests that failed before the run may be the task, or have nothing to do with it. So they stand in nobody's way,
 * but unless the user has marked them as known, a member must show a test that passes and did not before.
 */
export async function standingOf({ task, verification }: Member): Promise<MemberReport['standing']> {
  if (!claimsDone(task)) return 'failed';
  const [runs, knownFailures] = [await verification.currentRuns(), await verification.knownFailures()];
  const baselineOf = (run: CheckRun) => runOf(verification.baseline, run.check);
  const onlyNewFailures = runs.map((run) => ({
    ...run,
    failures: run.failures.filter((name) => !baselineOf(run)?.failures.includes(name)),
  }));
  const verdict = await verification.verdictOn(onlyNewFailures);
  if (verdict.kind === 'retry' || !verdict.verified) return 'failed';
  if (runs.every((run) => run.failures.every((name) => knownFailures.includes(name)))) return 'passed';
  return runs.some((run) => hasMorePassing(run, baselineOf(run))) ? 'improved' : 'failed';
}

/** Among those that could be landed: the fewest failures left, then the fewest files changed. */
export function bestOf(attempts: MemberReport[]): MemberReport | undefined {
  const rank = ({ standing }: MemberReport) => Number(standing !== 'passed');
  return attempts
    .filter(({ standing }) => standing !== 'failed')
    .toSorted((a, b) => rank(a) - rank(b) || a.failures - b.failures || a.changedFiles - b.changedFiles)[0];
}

/** The attempts that changed something, the fewest failures first. */
export const nearest = (attempts: MemberReport[]) =>
  attempts.filter(({ changedFiles }) => changedFiles > 0).toSorted((a, b) => a.failures - b.failures);
