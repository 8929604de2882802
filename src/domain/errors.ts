export type ErrorCode =
  | 'usage'
  | 'settings'
  | 'outside-workspace'
  | 'private'
  | 'not-found'
  | 'not-text'
  | 'too-large'
  | 'conflict'
  | 'storage'
  | 'newer-version'
  | 'busy'
  | 'unavailable';

/** A failure that people are meant to read: the message names the cause and what to do. */
export class FreeCodeError extends Error {
  constructor(
    readonly code: ErrorCode,
    message: string,
    options?: ErrorOptions,
  ) {
    super(message, options);
    this.name = 'FreeCodeError';
  }
}

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}

/** Matches FreeCode's own codes and Node's, such as ENOENT. */
export function hasCode(error: unknown, ...codes: string[]): boolean {
  return error instanceof Error && 'code' in error && codes.includes(String(error.code));
}
