import path from 'node:path';
import { hashOf } from '../../platform/hash';
import type { Content } from '../transaction/content';

/** The share of lines that a moved and edited file has in common with its source. git's default is a half too. */
const MIN_LIKENESS = 0.5;
const MAX_PAIRS_COMPARED = 10_000;

export interface Difference {
  path: string;
  before: Content | null;
  after: Content | null;
}

interface End {
  file: Difference;
  content: Content;
}

/** Gives new files their deleted sources: one of the same bytes and name, else the same bytes, else like text. */
export function findMoves(differences: Difference[]): Map<Difference, Difference> {
  const [created, deleted] = [new Set<End>(), new Set<End>()];
  for (const file of differences) {
    const content = file.before ?? file.after;
    // Empty files are all alike, and the user's edit of one must not follow to another.
    if (content?.bytes.length && !(file.before && file.after))
      (file.before ? deleted : created).add({ file, content });
  }
  const moves = new Map<Difference, Difference>();
  for (const pairsOf of [sameBy(path.posix.basename), sameBy(() => ''), alike]) {
    if (deleted.size === 0) break;
    for (const [target, source] of pairsOf([...created], [...deleted])) {
      if (!created.has(target) || !deleted.has(source)) continue;
      created.delete(target);
      deleted.delete(source);
      moves.set(target.file, source.file);
    }
  }
  return moves;
}

const sameBy =
  (nameOf: (file: string) => string) =>
  (created: End[], deleted: End[]): [End, End][] => {
    const keyOf = ({ file, content }: End) => `${hashOf(content.bytes)} ${nameOf(file.path)}`;
    const sources = new Map<string, End[]>();
    for (const source of deleted) {
      const key = keyOf(source);
      sources.set(key, [...(sources.get(key) ?? []), source]);
    }
    return created.flatMap((target): [End, End][] => {
      const source = sources.get(keyOf(target))?.shift();
      return source ? [[target, source]] : [];
    });
  };

/** The most alike first. */
function alike(created: End[], deleted: End[]): [End, End][] {
  if (created.length * deleted.length > MAX_PAIRS_COMPARED) return [];
  const sources = deleted.flatMap(withLines);
  return created
    .flatMap(withLines)
    .flatMap((target) =>
      sources.map((source) => ({ target, source, likeness: likenessOf(target.lines, source.lines) })),
    )
    .filter(({ likeness }) => likeness > MIN_LIKENESS)
    .sort((a, b) => b.likeness - a.likeness)
    .map(({ target, source }) => [target.end, source.end]);
}

/** Only plain UTF-8, since a moved file is written in its source's encoding. */
function withLines(end: End): { end: End; lines: Set<string> }[] {
  const { text, bytes } = end.content;
  if (text === undefined || !Buffer.from(text).equals(bytes)) return [];
  return [{ end, lines: new Set(text.split('\n').filter((line) => /[\p{L}\p{N}]/u.test(line))) }];
}

function likenessOf(a: Set<string>, b: Set<string>): number {
  return [...a].filter((line) => b.has(line)).length / Math.max(a.size, b.size, 1);
}
