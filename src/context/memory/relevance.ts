import type { Fact } from '../../domain/memory';
import { partsOf } from '../index/terms';

const QUERY_CHARACTERS = 10_000;
const FILLER = new Set(
  partsOf('a an and are as at be by do for from i in is it not of on or that the this to we with'),
);

/** The facts that share a word with the query. A word counts for more the fewer facts have it. */
export function bestMatches(facts: Fact[], query: string): Fact[] {
  const wanted = new Set(partsOf(query.slice(0, QUERY_CHARACTERS)).filter((term) => !FILLER.has(term)));
  const matches = facts.map((fact) => ({ fact, terms: new Set(partsOf(fact.text)), score: 0 }));
  for (const term of wanted) {
    const holders = matches.filter(({ terms }) => terms.has(term));
    for (const holder of holders) holder.score += Math.log(1 + facts.length / holders.length);
  }
  return matches
    .filter(({ score }) => score > 0)
    .sort((a, b) => b.score - a.score)
    .map(({ fact }) => fact);
}
