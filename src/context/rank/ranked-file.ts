export interface RankedFile {
  path: string;
  /** Log-odds that the task needs it. */
  score: number;
  why: string;
  /** The user, the editor or a failure points at it. */
  pointedAt?: boolean;
  /** How much of the score comes from hints and relatives, and not from its match with the task. Absent if all does. */
  lift?: number;
}

/** So many of the best files raise others. */
export const LEADERS = 5;

export const scoreByWords = ({ score, lift = Infinity }: RankedFile) => score - lift;

export const byScore = (a: RankedFile, b: RankedFile) => b.score - a.score;

/** Puts a file in the ranking, unless it is there with a better score. */
export function raise(ranked: Map<string, RankedFile>, file: RankedFile): void {
  const known = ranked.get(file.path);
  if (known && known.score >= file.score) return;
  const lift = file.lift ?? (known?.lift === undefined ? undefined : known.lift + file.score - known.score);
  ranked.set(file.path, { ...(known?.pointedAt ? known : file), score: file.score, lift });
}
