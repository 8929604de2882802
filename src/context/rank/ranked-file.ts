export interface RankedFile {
  path: string;
  /** Log-odds that the task needs it. */
  score: number;
  why: string;
  /** The user, the editor or a failure points at it. */
  pointedAt?: boolean;
}

export const byScore = (a: RankedFile, b: RankedFile) => b.score - a.score;

/** Puts a file in the ranking, unless it is there with a better score. */
export function raise(ranked: Map<string, RankedFile>, file: RankedFile): void {
  const known = ranked.get(file.path);
  if (known && known.score >= file.score) return;
  ranked.set(file.path, known?.pointedAt ? { ...known, score: file.score } : file);
}
