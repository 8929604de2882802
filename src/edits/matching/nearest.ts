import type { LineRange } from '../../domain/actions';
import { filledLines, splitLines } from '../lines';

const MAX_WINDOW_LINES = 40;

export const wordsOf = (text: string): Set<string> => new Set(text.match(/[\p{L}\p{N}_]+/gu));

/** The stretch with most of `old`'s rarer words. It is only ever shown, never edited. */
export function nearestLines(text: string, old: string): LineRange | undefined {
  const wanted = wordsOf(old);
  const lines = splitLines(text).map((line) => [...wordsOf(line)].filter((word) => wanted.has(word)));
  const frequency = new Map<string, number>();
  for (const word of lines.flat()) frequency.set(word, (frequency.get(word) ?? 0) + 1);
  const scores = lines.map((words) => words.reduce((sum, word) => sum + 1 / (frequency.get(word) ?? 1), 0));
  const size = Math.min(MAX_WINDOW_LINES, filledLines(old).length + 1);
  let best: { score: number; first: number } | undefined;
  for (const [first, own] of scores.entries()) {
    if (own === 0) continue;
    const score = scores.slice(first, first + size).reduce((sum, each) => sum + each);
    if (score > (best?.score ?? 0)) best = { score, first };
  }
  return best && [best.first + 1, Math.min(lines.length, best.first + size)];
}
