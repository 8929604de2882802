import type { LineRange } from '../../domain/actions';
import { type Chunk, isCode, type LineKind } from '../index/chunks';
import type { Outline } from '../index/outline';
import { relative } from './lexical';
import type { Weights } from './weights';

/** Lines that are shown together or not at all, counted from 0 with `to` after the last. */
export interface Piece {
  from: number;
  to: number;
  chars: number;
  /** Log-odds against the file's other pieces, whatever their sizes. */
  relevance: number;
  /** The chance that the task needs it if it needs the file. Those of a file add up to 1. */
  share: number;
}

const LONG_COMMENT_LINES = 8;
const LONG_LINE_CHARS = 2000;
const IMPORT = /^(import|from|use|using|package|#include)\b|\brequire\(/;
const POINTED_AT = 6;

/** Weighs the parts of one file, given each chunk's score and the lines that something points at. */
export function weighPieces(
  outline: Outline,
  scores: number[],
  pointers: LineRange[],
  weights: Weights,
): Piece[] {
  const { chunks, lines, kinds } = outline;
  const own = relative(scores);
  const families = new Map<number | undefined, number>();
  for (const [at, { parent }] of chunks.entries())
    families.set(parent, Math.max(families.get(parent) ?? 0, own[at] ?? 0));
  const pieces = chunks.flatMap((chunk, at) => {
    const { parent, heads } = chunk;
    const score = own[at] ?? 0;
    const pointed = pointers.some(([first, last]) => first <= chunk.to && last > chunk.from);
    // A change that needs a new import needs to see the old ones.
    const imports =
      parent === undefined && heads.some((head) => IMPORT.test(lines[head]?.slice(0, 200) ?? ''));
    const odds =
      weights.chunkText * score +
      weights.sameFunction * (parent === undefined ? score : (families.get(parent) ?? 0)) +
      weights.nearby * Math.max(own[at - 1] ?? 0, own[at + 1] ?? 0) +
      (imports ? weights.header : 0) +
      (pointed ? POINTED_AT : 0);
    return cutChunk(chunk, outline).map(([from, to]) => {
      const chars = lines.slice(from, to).reduce((sum, line) => sum + line.length + 1, 0);
      const held = kinds.slice(from, to);
      const relevance =
        odds + (held.includes('branch') ? weights.branches : 0) - (held.some(isCode) ? 0 : weights.comments);
      // Twice the text is less than twice as likely to be needed.
      return {
        from,
        to,
        chars,
        relevance,
        share: Math.exp(relevance) * Math.sqrt(Math.min(chars, LONG_LINE_CHARS)),
      };
    });
  });
  const total = pieces.reduce((sum, piece) => sum + piece.share, Number.MIN_VALUE);
  return pieces.map((piece) => ({ ...piece, share: piece.share / total }));
}

/** A long comment and a huge line stand apart, so that the code around them can be shown without them. */
function cutChunk({ from, to }: Chunk, { lines, kinds }: Outline): [number, number][] {
  const cuts = new Set([from]);
  for (let at = from; at < to; at++) {
    const end = endOfComment(kinds, at, to);
    if (end - at >= LONG_COMMENT_LINES) {
      cuts.add(at).add(end);
      at = end - 1;
    } else if ((lines[at]?.length ?? 0) > LONG_LINE_CHARS) cuts.add(at).add(at + 1);
  }
  const starts = [...cuts].filter((cut) => cut < to);
  return starts.map((start, at) => [start, starts[at + 1] ?? to]);
}

function endOfComment(kinds: LineKind[], from: number, limit: number): number {
  let end = from;
  while (end < limit && !isCode(kinds[end])) end++;
  return end;
}
