import { isCode, type LineKind } from '../index/chunks';
import type { Outline } from '../index/outline';
import { pairOf, type Term } from '../index/terms';
import { rarity, relative, saturate } from './lexical';
import type { QueryTerms } from './query-terms';
import type { Weights } from './weights';

/** Where the task's terms occur in one file. A pair is written as its complement, apart from the words. */
interface Hits {
  chunks: {
    terms: Map<Term, number>;
    /** Those in the names that it declares, or in that of the function around it. */
    named: Set<Term>;
    length: number;
  }[];
  /** Outside comments. */
  code: Map<Term, number>;
  codeLength: number;
}

const CHUNK_LENGTH_EFFECT = 0.5;
const USUAL_CHUNK_WORDS = 100;
const USUAL_CODE_WORDS = 600;
const NAME_WORDS = 5;
const DECLARATION =
  /\b(function|class|def|fn|func|interface|struct|enum|type|export)\b|^(?!\s*(if|for|while|switch)\b).*\).*(\{|=>)\s*$/;

const increment = (counts: Map<Term, number>, term: Term) => counts.set(term, (counts.get(term) ?? 0) + 1);

/** Judges the best files by what the index does not hold: chunks, word order, and code apart from comments. */
export class CloseReading {
  private readonly hits = new Map<Outline, Hits>();
  private readonly values: Map<Term, number>;

  /** `wordValues` is each word's weight times its rarity in the project. */
  constructor(
    private readonly outlines: Outline[],
    private readonly terms: QueryTerms,
    wordValues: Map<Term, number>,
    private readonly weights: Weights,
  ) {
    // The index holds no pairs, so their rarity is judged among these files.
    const chunks = outlines.flatMap((outline) => this.hitsIn(outline).chunks);
    const holding = new Map<Term, number>();
    for (const chunk of chunks) for (const term of chunk.terms.keys()) increment(holding, term);
    this.values = new Map(wordValues);
    for (const [pair, weight] of terms.pairs)
      this.values.set(~pair, weights.phrase * weight * rarity(holding.get(~pair) ?? 0, chunks.length));
  }

  /** What each of the outlines adds to its file's score. */
  fileScores(): number[] {
    const { outlines, weights } = this;
    const bestChunk = relative(
      outlines.map((outline) => this.chunkScores(outline).reduce((a, b) => Math.max(a, b), 0)),
    );
    const hits = outlines.map((outline) => this.hitsIn(outline));
    const code = relative(hits.map((hit) => this.bm25(hit.code, hit.codeLength / USUAL_CODE_WORDS)));
    const pairsOf = ({ chunks }: Hits) =>
      chunks.flatMap(({ terms }) => [...terms.keys()].filter((term) => term < 0));
    const phrases = relative(hits.map((hit) => this.total(new Set(pairsOf(hit)))));
    return outlines.map(({ kinds }, at) => {
      const linesOf = (wanted: LineKind) => kinds.filter((kind) => kind === wanted).length;
      return (
        weights.bestChunk * (bestChunk[at] ?? 0) +
        weights.code * (code[at] ?? 0) +
        weights.phrases * (phrases[at] ?? 0) +
        weights.logic * Math.log(1 + linesOf('branch')) -
        // A table of keywords holds every word that a task could use.
        (weights.wordLists * linesOf('list')) / (1 + kinds.filter(isCode).length)
      );
    });
  }

  chunkScores(outline: Outline): number[] {
    return this.hitsIn(outline).chunks.map(
      ({ terms, named, length }) =>
        this.bm25(terms, length / USUAL_CHUNK_WORDS, CHUNK_LENGTH_EFFECT) +
        this.weights.chunkName * this.total(named),
    );
  }

  private bm25(counts: Map<Term, number>, relativeLength: number, lengthEffect?: number): number {
    let score = 0;
    for (const [term, count] of counts)
      score += (this.values.get(term) ?? 0) * saturate(count, relativeLength, lengthEffect);
    return score;
  }

  private total(terms: Set<Term>): number {
    return [...terms].reduce((sum, term) => sum + (this.values.get(term) ?? 0), 0);
  }

  private hitsIn(outline: Outline): Hits {
    const hits = this.hits.get(outline) ?? findHits(outline, this.terms);
    this.hits.set(outline, hits);
    return hits;
  }
}

function findHits({ words, lineStarts, lines, kinds, chunks }: Outline, query: QueryTerms): Hits {
  const hits: Hits = { chunks: [], code: new Map(), codeLength: 0 };
  let previous = 0;
  const scanLine = (line: number, mostWords: number, hit: (term: Term, line: number) => void) => {
    const start = lineStarts[line] ?? 0;
    const end = Math.min(lineStarts[line + 1] ?? 0, start + mostWords);
    for (let at = start, word = words[at]; word && at < end; word = words[++at]) {
      if (word.parts.length > 1 && query.words.has(word.whole)) hit(word.whole, line);
      for (const part of word.parts) {
        if (query.words.has(part)) hit(part, line);
        const pair = pairOf(previous, part);
        if (query.pairs.has(pair)) hit(~pair, line);
        previous = part;
      }
    }
    return end - start;
  };
  for (const { from, to, heads, parent } of chunks) {
    const chunk = { terms: new Map<Term, number>(), named: new Set<Term>(), length: 0 };
    const count = (term: Term, line: number) => {
      increment(chunk.terms, term);
      if (term >= 0 && isCode(kinds[line])) increment(hits.code, term);
    };
    for (const head of parent === undefined ? heads : [parent, ...heads])
      if (DECLARATION.test(lines[head]?.slice(0, 200) ?? ''))
        scanLine(head, NAME_WORDS, (term) => chunk.named.add(term));
    for (let line = from; line < to; line++) {
      const length = scanLine(line, Number.POSITIVE_INFINITY, count);
      chunk.length += length;
      if (isCode(kinds[line])) hits.codeLength += length;
    }
    hits.chunks.push(chunk);
  }
  return hits;
}
