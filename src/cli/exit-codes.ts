import { hasCode } from '../domain/errors';
import type { PauseCause, RestingPhase } from '../domain/task';

export const EXIT = { done: 0, failed: 1, usage: 2, waiting: 3 } as const;

const WRONG_SETTINGS: PauseCause[] = ['no-provider', 'key', 'model'];

export function exitCodeOfError(error: unknown): number {
  return hasCode(error, 'usage', 'settings') ? EXIT.usage : EXIT.failed;
}

export function exitCodeOfPhase(phase: RestingPhase): number {
  if (phase.kind === 'approving') return EXIT.waiting;
  if (phase.kind === 'paused' && WRONG_SETTINGS.includes(phase.cause)) return EXIT.usage;
  const { status } = phase.result;
  return status === 'done' ? EXIT.done : status === 'failed' ? EXIT.failed : EXIT.waiting;
}
