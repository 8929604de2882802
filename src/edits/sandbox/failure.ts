import { FreeCodeError, hasCode, messageOf } from '../../domain/errors';
import type { Layout } from './layout';

/** `work` completes "The sandbox could not". */
export function explainFailure(cause: unknown, { home }: Layout, work: string): FreeCodeError {
  // git and Python report it only in words.
  if (hasCode(cause, 'ENOSPC', 'EDQUOT') || messageOf(cause).includes('No space left on device')) {
    const advice = 'Free some space, or move FREECODE_HOME, and try again.';
    const message = `The sandbox could not ${work}: the disk that holds ${home} is full. ${advice}`;
    return new FreeCodeError('storage', message, { cause });
  }
  if (cause instanceof FreeCodeError) return cause;
  return new FreeCodeError('storage', `The sandbox could not ${work}: ${messageOf(cause)}`, { cause });
}
