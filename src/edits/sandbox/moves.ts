import path from 'node:path';
import { hashOf } from '../../platform/hash';
import type { Content } from '../transaction/content';

export interface Difference {
  path: string;
  before: Content | null;
  after: Content | null;
}

/** Pairs each new file with a deleted one of the same bytes, by preference one of the same name. */
export function findMoves(differences: Difference[]): Map<Difference, Difference> {
  const moves = new Map<Difference, Difference>();
  const taken = new Set<Difference>();
  const byBytes = (_: Difference, { bytes }: Content) => hashOf(bytes);
  const byName = (file: Difference, { bytes }: Content) =>
    `${hashOf(bytes)} ${path.posix.basename(file.path)}`;
  for (const keyOf of [byName, byBytes]) {
    const deleted = new Map<string, Difference[]>();
    for (const file of differences) {
      // Empty files are all alike, and the user's edit of one must not follow to another.
      if (file.after || !file.before?.bytes.length || taken.has(file)) continue;
      const key = keyOf(file, file.before);
      deleted.set(key, [...(deleted.get(key) ?? []), file]);
    }
    if (deleted.size === 0) break;
    for (const file of differences) {
      if (file.before || !file.after || moves.has(file)) continue;
      const source = deleted.get(keyOf(file, file.after))?.shift();
      if (!source) continue;
      moves.set(file, source);
      taken.add(source);
    }
  }
  return moves;
}
