import { folderOf, nameOf, withoutExtension } from '../index/file-kinds';
import { pairOf, partsOf, type Term, type TermCounts, wordsOf } from '../index/terms';
import type { QueryTerms } from './query-terms';

const SATURATION = 1.2;
const SIEVE_MASK = 0x7fff;
const FAIR_MATCH = 2;
const FILE_LENGTH_EFFECT = 0.75;

export const rarity = (holding: number, all: number) => Math.log(1 + (all - holding + 0.5) / (holding + 0.5));

/** BM25's term frequency: the tenth mention says less than the first, and less in a long text. */
export function saturate(count: number, relativeLength: number, lengthEffect = FILE_LENGTH_EFFECT): number {
  return count / (count + SATURATION * (1 - lengthEffect + lengthEffect * relativeLength));
}

/** Where the terms of some queries occur in the project. One pass finds them for all. */
export class Occurrences {
  private readonly columns: Map<Term, number>;
  /** For each column, how many files hold its term. */
  private readonly holding: number[];
  /** Pairs of a column and a count, file after file. */
  private readonly found: number[] = [];
  /** Where each file's pairs end. */
  private readonly ends: number[];
  private readonly usualLength: number;

  constructor(
    private readonly files: TermCounts[],
    queries: Map<Term, number>[],
  ) {
    const terms = [...new Set(queries.flatMap((query) => [...query.keys()]))];
    this.columns = new Map(terms.map((term, column) => [term, column]));
    this.holding = terms.map(() => 0);
    this.usualLength = files.reduce((sum, file) => sum + file.length, 1) / files.length;
    // Reading every file's terms in order, past this sieve, is far quicker than looking each term up in each.
    const sieve = new Uint8Array(SIEVE_MASK + 1);
    for (const term of terms) sieve[term & SIEVE_MASK] = 1;
    this.ends = files.map((file) => this.scan(file, sieve));
  }

  /** Each term's weight times its rarity in the project. */
  valuesOf(query: Map<Term, number>): Map<Term, number> {
    const rarityOf = (term: Term) =>
      rarity(this.holding[this.columns.get(term) ?? -1] ?? 0, this.files.length);
    return new Map([...query].map(([term, weight]) => [term, weight * rarityOf(term)]));
  }

  /** BM25 of each file. */
  scores(query: Map<Term, number>, lengthEffect = FILE_LENGTH_EFFECT): number[] {
    const { found, ends, usualLength } = this;
    const ofTerms = this.valuesOf(query);
    const values = [...this.columns.keys()].map((term) => ofTerms.get(term) ?? 0);
    let at = 0;
    return this.files.map(({ length }, row) => {
      let score = 0;
      for (const end = ends[row] ?? 0; at < end; at += 2)
        score +=
          (values[found[at] ?? 0] ?? 0) * saturate(found[at + 1] ?? 0, length / usualLength, lengthEffect);
      return score;
    });
  }

  private scan({ terms, counts }: TermCounts, sieve: Uint8Array): number {
    for (let at = 0, end = terms.length; at < end; at++) {
      const term = terms[at] as Term;
      const column = sieve[term & SIEVE_MASK] === 1 ? this.columns.get(term) : undefined;
      if (column === undefined) continue;
      this.found.push(column, counts[at] ?? 0);
      this.holding[column] = (this.holding[column] ?? 0) + 1;
    }
    return this.found.length;
  }
}

const UNSAID = { path: 0, fileName: 0, folder: 0 };
const MOST_CACHED_PATHS = 50_000;
const pathParts = new Map<string, { name: Term[]; all: Term[] }>();

function partsOfPath(path: string) {
  let parts = pathParts.get(path);
  if (!parts) {
    const module = withoutExtension(path).replace(/\/(index|__init__|mod)$/, '');
    const name = partsOf(nameOf(module));
    parts = {
      name,
      all: [...new Set(wordsOf(module).flatMap((word) => [word.whole, ...word.parts]))],
    };
    if (pathParts.size >= MOST_CACHED_PATHS) pathParts.clear();
    pathParts.set(path, parts);
  }
  return parts;
}

/** For each path: how much of the task it holds, and how fully the task says the names of the file and its folders. */
export function scorePaths(paths: string[], { words, pairs }: QueryTerms) {
  const parts = paths.map(partsOfPath);
  const holding = new Map<Term, number>();
  for (const { all } of parts)
    for (const term of all) if (words.has(term)) holding.set(term, (holding.get(term) ?? 0) + 1);
  const worth = (term: Term) => (words.get(term) ?? 0) * rarity(holding.get(term) ?? 0, paths.length);
  const howFullySaid = (name: Term[]) => {
    const said = name.map(
      (term, at) => (at === 0 ? words.get(term) : pairs.get(pairOf(name[at - 1] ?? 0, term))) ?? 0,
    );
    return said.length > 0 ? Math.min(...said) : 0;
  };
  const folders = new Map([['', 0]]);
  const folderWorth = (folder: string): number => {
    let best = folders.get(folder);
    if (best === undefined) {
      const name = partsOf(nameOf(folder.slice(0, -1)));
      const rarest = Math.max(0, ...name.map((term) => rarity(holding.get(term) ?? 0, paths.length)));
      best = Math.max(howFullySaid(name) * rarest, folderWorth(folderOf(folder.slice(0, -1))));
      folders.set(folder, best);
    }
    return best;
  };
  return parts.map(({ name, all }, at) => {
    const path = all.reduce((sum, term) => (words.has(term) ? sum + worth(term) : sum), 0);
    if (path === 0) return UNSAID;
    return {
      path,
      fileName: howFullySaid(name) * Math.sqrt(name.length),
      folder: folderWorth(folderOf(paths[at] ?? '')),
    };
  });
}

/** Each score as a part of the best one, or of a fair match when even the best is poor. */
export function relative(scores: number[]): number[] {
  const best = scores.reduce((most, score) => Math.max(most, score), FAIR_MATCH);
  return scores.map((score) => score / best);
}
