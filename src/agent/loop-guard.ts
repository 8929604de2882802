import { listOf } from '../domain/phrases';
import type { Turn } from '../domain/task';
import { hashOf } from '../platform/hash';
import { spoken } from '../verify/checks/failure-names';

const PATIENCE = 3;
const REMEMBERED_ATTEMPTS = 100;
const DURATION = /\d+(\.\d+)?\s?(ms|s)\b|duration_ms:? [\d.]+/g;

/** A call or a change counts as progress the first time only. */
export function noteAttempt(turn: Turn, attempt: unknown): void {
  const digest = hashOf(JSON.stringify(attempt));
  if (turn.tried.includes(digest)) return;
  turn.tried = [...turn.tried, digest].slice(-REMEMBERED_ATTEMPTS);
  turn.requestsWithoutProgress = 0;
}

export function noteFailure(turn: Turn, failures: string[], { ofChecks = false } = {}): void {
  const signature = hashOf(failures.toSorted().join('\n').replace(DURATION, ''));
  const times = turn.lastFailure?.signature === signature ? turn.lastFailure.times + 1 : 1;
  turn.lastFailure = { signature, times, ...(ofChecks && { checks: listOf(failures.map(spoken), 3) }) };
  turn.failures += 1;
}

export function whyStuck(turn: Turn): string | undefined {
  const { times = 0, checks } = turn.lastFailure ?? {};
  const standing = checks ? ` The change is kept, and is not verified. Failing: ${checks}.` : '';
  if (times >= PATIENCE) return `The same failure happened three times.${standing}`;
  if (turn.requestsWithoutProgress >= PATIENCE)
    return 'Three requests in a row read, changed and fixed nothing new.';
  return undefined;
}

/** Resuming gives the task its ceilings and its patience again. */
export function renewAllowance(turn: Turn): void {
  turn.spentAtResume = turn.spend;
  turn.requestsWithoutProgress = 0;
  if (turn.lastFailure) turn.lastFailure.times = Math.min(turn.lastFailure.times, PATIENCE - 1);
}
