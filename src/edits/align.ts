import { hunksBetween } from './lines';

/** A stretch that needs a larger table is not aligned, and counts as one uncertain change. */
const MAX_TABLE_CELLS = 16_000_000;

/** Lines `[from, to)` of the base became `lines`. */
export interface Change {
  from: number;
  to: number;
  lines: string[];
  /** Some of these lines were kept, but repeats hide which. The change spans every place where it could be. */
  uncertain: boolean;
}

/** The index that a line of the base has in the other text, where every best alignment agrees on it. */
type Fate = number | 'gone' | 'uncertain';

/** Unlike a diff, which picks one of several equally good alignments, this holds for all of them. */
export function changesBetween(base: string[], other: string[]): Change[] {
  const changes: Change[] = [];
  let [from, newFrom, uncertain] = [0, 0, false];
  for (const [to, fate] of [...fatesOf(base, other), other.length].entries()) {
    if (fate === 'uncertain') uncertain = true;
    if (typeof fate !== 'number') continue;
    if (to > from || fate > newFrom) changes.push({ from, to, lines: other.slice(newFrom, fate), uncertain });
    [from, newFrom, uncertain] = [to + 1, fate + 1, false];
  }
  return changes;
}

/** Aligning is quadratic, so it is done only between landmarks. */
function fatesOf(base: string[], other: string[]): Fate[] {
  const stretches: Fate[][] = [];
  let [from, newFrom] = [0, 0];
  const alignUpTo = (to: number, newTo: number) =>
    align(base.slice(from, to), other.slice(newFrom, newTo)).map((fate) =>
      typeof fate === 'number' ? newFrom + fate : fate,
    );
  for (const [at, newAt] of landmarks(base, other)) {
    stretches.push(alignUpTo(at, newAt), [newAt]);
    [from, newFrom] = [at + 1, newAt + 1];
  }
  return [...stretches, alignUpTo(base.length, other.length)].flat();
}

/** Lines that each text holds once, and that a diff keeps along with both their neighbours. */
function* landmarks(base: string[], other: string[]): Generator<[at: number, newAt: number]> {
  const repeated = new Set([...repeatsIn(base), ...repeatsIn(other)]);
  let [kept, newKept] = [0, 0];
  const end = { from: base.length, to: base.length, newTo: other.length };
  for (const { from, to, newTo } of [...hunksBetween(base, other), end]) {
    for (let at = kept + 1; at < from - 1; at++) {
      if (!repeated.has(base[at] ?? '')) yield [at, newKept + at - kept];
    }
    [kept, newKept] = [to, newTo];
  }
}

export function repeatsIn(lines: string[]): string[] {
  const seen = new Set<string>();
  return lines.filter((line) => seen.has(line) || !seen.add(line));
}

/** The best alignments keep the most lines and, of those, replace the most lines in place. */
function align(base: string[], other: string[]): Fate[] {
  const width = other.length + 1;
  if (base.length === 0 || base.length * width > MAX_TABLE_CELLS) return base.map(() => 'uncertain');
  const scores = new Int32Array((base.length + 1) * width);
  const score = (row: number, column: number) => scores[row * width + column] ?? 0;
  const isKept = (row: number, column: number) => base[row - 1] === other[column - 1];
  const paired = (row: number, column: number) =>
    score(row - 1, column - 1) + (isKept(row, column) ? width : 1);
  for (let row = 1; row <= base.length; row++) {
    for (let column = 1; column < width; column++) {
      const skipped = Math.max(score(row - 1, column), score(row, column - 1));
      scores[row * width + column] = Math.max(skipped, paired(row, column));
    }
  }

  // Walks back along all the best alignments at once, a line of the base at a time.
  const fates: Fate[] = [];
  let columns = new Set([other.length]);
  for (let row = base.length; row > 0; row--) {
    const above = new Set<number>();
    const ways = new Set<Fate>();
    for (const column of columns) {
      const best = score(row, column);
      if (column > 0 && score(row, column - 1) === best) columns.add(column - 1);
      if (score(row - 1, column) === best) {
        above.add(column);
        ways.add('gone');
      }
      if (column > 0 && paired(row, column) === best) {
        above.add(column - 1);
        ways.add(isKept(row, column) ? column - 1 : 'gone');
      }
    }
    const [fate = 'gone', rival] = ways;
    fates.push(rival === undefined ? fate : 'uncertain');
    columns = above;
  }
  return fates.reverse();
}
