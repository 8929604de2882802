import { createHmac } from 'node:crypto';
import { statSync } from 'node:fs';
import { homedir } from 'node:os';
import type { Finding } from './finding';

const DIGITS = 8;

/**
 * A secret's number follows from the secret, so it holds across restarts with nothing stored. It is keyed
 * with facts of this machine, so that the reader of a prompt cannot test guesses against it.
 */
export function createNamer(): (secret: string) => string {
  const folder = statSync(homedir(), { bigint: true, throwIfNoEntry: false });
  const key = `${homedir()}:${folder?.ino}:${folder?.birthtimeNs}`;
  return (secret) => {
    const number = createHmac('sha256', key).update(secret).digest().readUIntBE(0, 6) % 10 ** DIGITS;
    return `[SECRET_${String(number).padStart(DIGITS, '0')}]`;
  };
}

/** In order, with overlapping findings joined so that no part of either shows. */
export function joinOverlaps(text: string, findings: Finding[]): Finding[] {
  const joined: Finding[] = [];
  for (const { start, secret } of findings.toSorted((a, b) => a.start - b.start)) {
    const last = joined.at(-1);
    const lastEnd = last ? last.start + last.secret.length : 0;
    if (last && start < lastEnd)
      last.secret = text.slice(last.start, Math.max(lastEnd, start + secret.length));
    else joined.push({ start, secret });
  }
  return joined;
}

export function substitute(text: string, findings: Finding[], nameOf: (secret: string) => string): string {
  let result = '';
  let position = 0;
  for (const { start, secret } of findings) {
    result += text.slice(position, start) + nameOf(secret);
    position = start + secret.length;
  }
  return result + text.slice(position);
}
