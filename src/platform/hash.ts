import { createHash, randomBytes } from 'node:crypto';

export function hashOf(content: string | Uint8Array): string {
  return createHash('sha256').update(content).digest('hex').slice(0, 32);
}

/** Safe as a file name on every OS. */
export function newId(): string {
  return randomBytes(6).toString('hex');
}
