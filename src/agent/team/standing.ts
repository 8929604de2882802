import type { MemberReport, Task } from '../../domain/task';
import type { Member } from './roster';

/** Its last word was `done`, so its latest check runs are on its files as they are now. */
function claimsDone({ phase }: Task): boolean {
  if (phase.kind === 'ended') return phase.result.status === 'done';
  return phase.kind === 'paused' && phase.next.kind === 'ready' && phase.next.cause === 'checks-failed';
}

/** A fix passes only with a proof. Work that needs none, such as a refactoring, passes if it breaks nothing. */
export async function standingOf({ task, verification }: Member): Promise<MemberReport['standing']> {
  const verdict = claimsDone(task) ? await verification.standingVerdict() : undefined;
  if (!verdict?.isSound) return 'failed';
  const needsNoProof = task.phase.kind === 'ended' && task.phase.result.needsNoProof;
  return verdict.proof === 'proved' || needsNoProof ? 'passed' : 'improved';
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
