import { folderOf, nameOf, withoutExtension } from '../index/file-kinds';
import type { Outline } from '../index/outline';
import { countOf, pairOf, partsOf, type Term, type TermCounts } from '../index/terms';
import type { QueryTerms } from './query-terms';
import type { Weights } from './weights';

const SATURATION = 1.2;
const FILE_LENGTH_EFFECT = 0.75;
const CHUNK_LENGTH_EFFECT = 0.5;
const USUAL_CHUNK_WORDS = 100;

const rarity = (holding: number, all: number) => Math.log(1 + (all - holding + 0.5) / (holding + 0.5));

/** BM25's term frequency: the tenth mention says less than the first, and less in a long text. */
function saturate(count: number, relativeLength: number, lengthEffect: number): number {
  return count / (count + SATURATION * (1 - lengthEffect + lengthEffect * relativeLength));
}

/** BM25 of each file, and each term's weight times its rarity in the project. */
export function scoreFiles(files: TermCounts[], query: Map<Term, number>, lengthEffect = FILE_LENGTH_EFFECT) {
  const terms = [...query.keys()];
  const counts = new Uint8Array(files.length * terms.length);
  const holding = terms.map(() => 0);
  for (const [row, file] of files.entries()) {
    for (let column = 0; column < terms.length; column++) {
      const count = countOf(file, terms[column] ?? 0);
      if (count === 0) continue;
      counts[row * terms.length + column] = count;
      holding[column] = (holding[column] ?? 0) + 1;
    }
  }
  const values = terms.map(
    (term, column) => (query.get(term) ?? 0) * rarity(holding[column] ?? 0, files.length),
  );
  const usualLength = files.reduce((sum, file) => sum + file.length, 1) / files.length;
  const scores = files.map((file, row) =>
    values.reduce((sum, value, column) => {
      const count = counts[row * terms.length + column];
      return count ? sum + value * saturate(count, file.length / usualLength, lengthEffect) : sum;
    }, 0),
  );
  return { scores, values: new Map(terms.map((term, column) => [term, values[column] ?? 0])) };
}

const MOST_CACHED_PATHS = 50_000;
const pathParts = new Map<string, { name: Term[]; all: Term[] }>();

function partsOfPath(path: string) {
  let parts = pathParts.get(path);
  if (!parts) {
    const module = withoutExtension(path).replace(/\/(index|__init__|mod)$/, '');
    const name = partsOf(nameOf(module));
    parts = { name, all: [...new Set([...name, ...partsOf(folderOf(module))])] };
    if (pathParts.size >= MOST_CACHED_PATHS) pathParts.clear();
    pathParts.set(path, parts);
  }
  return parts;
}

/** For each path: how much of the task it holds, and how fully the task says the file's name. */
export function scorePaths(paths: string[], { words, pairs }: QueryTerms) {
  const parts = paths.map(partsOfPath);
  const holding = new Map<Term, number>();
  for (const { all } of parts)
    for (const term of all) if (words.has(term)) holding.set(term, (holding.get(term) ?? 0) + 1);
  const worth = (term: Term) => (words.get(term) ?? 0) * rarity(holding.get(term) ?? 0, paths.length);
  return parts.map(({ name, all }) => {
    const said = name.map(
      (term, at) => (at === 0 ? words.get(term) : pairs.get(pairOf(name[at - 1] ?? 0, term))) ?? 0,
    );
    return {
      path: all.reduce((sum, term) => (words.has(term) ? sum + worth(term) : sum), 0),
      fileName: said.length > 0 ? Math.min(...said) * Math.sqrt(name.length) : 0,
    };
  });
}

/** How often each term of the query occurs in one chunk. */
export interface ChunkHits {
  terms: Map<Term, number>;
  /** Those in the names that it declares, or that of the function around it. */
  named: Set<Term>;
  length: number;
}

const NAME_WORDS = 5;
const DECLARATION =
  /\b(function|class|def|fn|func|interface|struct|enum|type|export)\b|^(?!\s*(if|for|while|switch)\b).*\).*(\{|=>)\s*$/;

export function findHits(outline: Outline, { words: wanted, pairs }: QueryTerms): ChunkHits[] {
  const { words, lineStarts, lines } = outline;
  const scan = (start: number, end: number, hit: (term: Term) => void) => {
    let previous = 0;
    for (let at = start; at < end; at++) {
      const word = words[at];
      if (!word) break;
      if (word.parts.length > 1 && wanted.has(word.whole)) hit(word.whole);
      for (const part of word.parts) {
        if (wanted.has(part)) hit(part);
        const pair = ~pairOf(previous, part);
        if (pairs.has(~pair)) hit(pair);
        previous = part;
      }
    }
  };
  return outline.chunks.map(({ from, to, heads, parent }) => {
    const [start = 0, end = 0] = [lineStarts[from], lineStarts[to]];
    const hits: ChunkHits = { terms: new Map(), named: new Set(), length: end - start };
    scan(start, end, (term) => hits.terms.set(term, (hits.terms.get(term) ?? 0) + 1));
    for (const head of parent === undefined ? heads : [parent, ...heads]) {
      const line = lines[head]?.slice(0, 200) ?? '';
      if (!DECLARATION.test(line)) continue;
      const [first = 0, last = 0] = [lineStarts[head], lineStarts[head + 1]];
      scan(first, Math.min(last, first + NAME_WORDS), (term) => hits.named.add(term));
    }
    return hits;
  });
}

/**
 * The value of each term that `findHits` reports. It writes a pair as its complement, apart from the words.
 * The index holds no pairs, so their rarity is judged among the chunks of the best files.
 */
export function hitValues(
  words: Map<Term, number>,
  pairs: Map<Term, number>,
  chunks: ChunkHits[],
  weights: Weights,
) {
  const holding = new Map<Term, number>();
  for (const { terms } of chunks)
    for (const term of terms.keys()) holding.set(term, (holding.get(term) ?? 0) + 1);
  const values = new Map(words);
  for (const [pair, weight] of pairs)
    values.set(~pair, weights.phrase * weight * rarity(holding.get(~pair) ?? 0, chunks.length) * 0.5);
  return values;
}

export function scoreChunk(
  { terms, named, length }: ChunkHits,
  values: Map<Term, number>,
  weights: Weights,
): number {
  let score = 0;
  for (const [term, count] of terms)
    score += (values.get(term) ?? 0) * saturate(count, length / USUAL_CHUNK_WORDS, CHUNK_LENGTH_EFFECT);
  for (const term of named) score += 0.5 * weights.chunkName * (values.get(term) ?? 0);
  return score;
}
