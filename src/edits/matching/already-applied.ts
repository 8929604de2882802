import { filledLines } from '../lines';
import { fillsLines, findMatches, type Match } from './find';
import { wordsOf } from './nearest';
import type { Reading } from './readings';

/** Text this long is not in a file by chance. */
const DISTINCTIVE_CHARS = 40;
const COMMON_WORD =
  /^(.|return|const|let|var|def|function|if|else|for|in|self|this|import|from|true|false|none|null|nil|new|await)$/i;

const squeeze = (text: string): string => text.replace(/\s+/g, '');

/** `oldMatches` are the places where `old` still is. */
export function isAlreadyApplied(text: string, reading: Reading, oldMatches: Match[]): boolean {
  const { old, replacement, wholeLines } = reading;
  const present = findMatches(text, replacement, wholeLines);
  if (oldMatches.length === 0) {
    const [only] = present;
    return (
      only !== undefined && present.length === 1 && isNoAccident(reading) && !hasRemains(text, only, reading)
    );
  }
  // An insertion leaves its anchor in place, so `old` matches again, now inside the replacement.
  const inserts = squeeze(replacement).length > squeeze(old).length;
  const covers = (outer: Match, inner: Match) => {
    if (fillsLines(text, inner) && !fillsLines(text, outer)) return false;
    if (!inserts && (outer.kind === 'lines' || inner.kind === 'lines')) return false;
    const { start, end } = inserts ? withoutBlankEdges(text, inner) : inner;
    return outer.start <= start && end <= outer.end;
  };
  return oldMatches.every((inner) => present.some((outer) => covers(outer, inner)));
}

function withoutBlankEdges(text: string, { start, end }: Match): { start: number; end: number } {
  const found = text.slice(start, end);
  return { start: end - found.trimStart().length, end: start + found.trimEnd().length };
}

function isNoAccident({ old, replacement }: Reading): boolean {
  if (squeeze(replacement).length >= DISTINCTIVE_CHARS) return true;
  const lines = filledLines(replacement).filter((line) => wordsOf(line).size > 0);
  if (lines.length > 1 && lines.every((line) => old.includes(line))) return true;
  const telling = (part: string) => [...wordsOf(part)].filter((word) => !COMMON_WORD.test(word));
  const oldWords = wordsOf(old);
  const assigned = (part: string) => /^\s*([\w.]+) ?[=:]/.exec(part)?.[1];
  if (assigned(old) !== undefined && assigned(old) === assigned(replacement)) return true;
  return telling(replacement).some((word) => oldWords.has(word));
}

/** A line that the edit should have removed is still beside the replacement, perhaps misremembered. */
function hasRemains(text: string, match: Match, { old, replacement }: Reading): boolean {
  const kept = new Set(filledLines(replacement).map(squeeze));
  const oldLines = filledLines(old);
  const firstKept = oldLines.findIndex((line) => kept.has(squeeze(line)));
  if (firstKept < 0) return false;
  const above = oldLines.slice(0, firstKept);
  const below = oldLines.slice(oldLines.findLastIndex((line) => kept.has(squeeze(line))) + 1);
  const remains = (removed: string[], neighbours: string[]) =>
    removed.slice(0, 20).some((line) => neighbours.some((neighbour) => isSimilar(line, neighbour)));
  return (
    remains(above, filledLines(text.slice(0, match.start)).slice(-above.length)) ||
    remains(below, filledLines(text.slice(match.end)).slice(0, below.length))
  );
}

function isSimilar(line: string, other: string): boolean {
  const [words, otherWords] = [wordsOf(line), wordsOf(other)];
  const shared = [...words].filter((word) => otherWords.has(word)).length;
  return (
    shared * 2 > words.size || (shared > 0 && shared * 2 === words.size && otherWords.size === words.size)
  );
}
