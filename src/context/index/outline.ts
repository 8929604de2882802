import { type Chunk, chunkLines, type LineKind, lineKinds, splitLines } from './chunks';
import { scanWords, type Word } from './terms';

/** A file's text, cut into chunks, with its words in order. */
export interface Outline {
  lines: string[];
  kinds: LineKind[];
  chunks: Chunk[];
  words: Word[];
  /** For each line, and once more for the end, the position of its first word in `words`. */
  lineStarts: number[];
}

const MOST_CACHED_CHARS = 10_000_000;
const recent = new Map<string, Outline>();
let cachedChars = 0;

/** The prompts of one task rank much the same files, so the latest outlines are kept. */
export function outlineOf(text: string): Outline {
  const outline = recent.get(text) ?? build(text);
  if (!recent.delete(text)) cachedChars += text.length;
  recent.set(text, outline);
  for (const oldest of recent.keys()) {
    if (cachedChars <= MOST_CACHED_CHARS) break;
    recent.delete(oldest);
    cachedChars -= oldest.length;
  }
  return outline;
}

function build(text: string): Outline {
  const lines = splitLines(text);
  const kinds = lineKinds(lines);
  const words: Word[] = [];
  const lineStarts = [0];
  const keep = (word: Word) => words.push(word);
  for (const line of lines) {
    scanWords(line, keep);
    lineStarts.push(words.length);
  }
  return { lines, kinds, chunks: chunkLines(lines, kinds), words, lineStarts };
}
