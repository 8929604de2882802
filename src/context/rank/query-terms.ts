import type { ContextQuery } from '../../domain/context';
import { pairOf, partsOf, scanWords, splitWord, stemOf, type Term } from '../index/terms';
import type { Weights } from './weights';

/** What the task says, each term with how much it counts. */
export interface QueryTerms {
  /** Parts of words, and two in a row as one word. */
  words: Map<Term, number>;
  /** Two parts in a row, which also match an identifier that is made of them. */
  pairs: Map<Term, number>;
  /** Each word as a declaration of it would be indexed. */
  declared: Map<Term, number>;
  /** Those of `words` that are in a first line. */
  title: Map<Term, number>;
  /** Every two parts in a row, however dull: a line that has many of them in a row is quoted. */
  sequence: Set<Term>;
  /** Words in lower case: those of the first line, those that are written as code, and the others. */
  spelled: Record<'title' | 'code' | 'plain', Map<string, number>>;
  /** The latest message asks for something that does not exist yet. */
  isAddition: boolean;
}

/** `joined` has two parts in a row as one word: `deepEqual` for "deep equal". */
type Tally = Record<'words' | 'pairs' | 'declared' | 'joined', Map<Term, number>>;

const STOP_WORDS = new Set(
  partsOf(`a about after also an and any are as at be because been but by can could did do does doesn don for from had
    has have here how i if in into is isn it its just like me my no not now of on only or our please re s seem should so
    some t than that the their them then there these they this to too us ve want was we were what when where which while
    who why will with would you your fix bug issue explain`),
);
/** A message of nothing but these is about the whole project, not about the files that happen to say "project". */
const GENERAL_WORDS = new Set(
  partsOf(`project repo repository codebase code app application program package library work structure architecture
    overview summary summarize summarise describe tell give show review help hello hi`),
);
/** Links, and the headings of report templates. */
const NOISE = /https?:\/\/[^/\s]*|^(\*\*[^*\n]{1,60}\*\*:?|#{2,4} .{1,60})\r?$/gm;
const ADDITION =
  /^\W*((please|can you|could you|let's|feat\S*) )*(add|create|implement|introduce|support|expose|(i|we) (want|need|would like))\b/i;
const READ_CHARS = 12_000;
const TITLE_CHARS = 200;
const MOST_TEXTS = 12;
const MOST_TERMS = 200;
const EARLIER_MESSAGE = 0.6;
const EVIDENCE = 0.5;

/** The texts of a query that are read, the head and the tail of each. */
export function readable(texts: string[]): string[] {
  return texts
    .slice(0, MOST_TEXTS)
    .map((text) =>
      text.length > 2 * READ_CHARS ? `${text.slice(0, READ_CHARS)}\n${text.slice(-READ_CHARS)}` : text,
    );
}

const noTerms = (): Tally => ({
  words: new Map(),
  pairs: new Map(),
  joined: new Map(),
  declared: new Map(),
});

export function queryTerms({ messages, evidence }: ContextQuery, weights: Weights): QueryTerms {
  const terms = noTerms();
  const titles = noTerms();
  for (const [age, message] of readable(messages).entries()) {
    if (partsOf(message).every((part) => STOP_WORDS.has(part) || GENERAL_WORDS.has(part))) continue;
    const weight = age === 0 ? 1 : EARLIER_MESSAGE;
    const title = message.trim().split('\n', 1)[0]?.slice(0, TITLE_CHARS) ?? '';
    addText(terms, message.replace(NOISE, ' '), weight);
    addText(titles, title, weight);
  }
  for (const text of readable(evidence)) addText(terms, text, EVIDENCE);
  const strongest = (kind: keyof Tally) =>
    new Map(
      [...terms[kind]]
        // Saying a thing again counts, but less each time.
        .map(
          ([term, said]) =>
            [
              term,
              (2 * said) / (1 + said) + weights.title * Math.min(1, titles[kind].get(term) ?? 0),
            ] as const,
        )
        .sort((a, b) => b[1] - a[1])
        .slice(0, MOST_TERMS),
    );
  const joined = [...strongest('joined')].map(([term, weight]) => [term, weights.joined * weight] as const);
  const words = new Map([...joined, ...strongest('words')]);
  const all = readable([...messages, ...evidence]).join('\n');
  const parts = partsOf(all);
  return {
    words,
    title: new Map([...words].filter(([term]) => titles.words.has(term) || titles.joined.has(term))),
    sequence: new Set(parts.map((part, at) => pairOf(parts[at - 1] ?? 0, part))),
    spelled: spelledIn(messages[0]?.trim().split('\n', 1)[0]?.slice(0, TITLE_CHARS) ?? '', all),
    pairs: strongest('pairs'),
    declared: strongest('declared'),
    isAddition: ADDITION.test(messages[0]?.slice(0, TITLE_CHARS) ?? ''),
  };
}

export const isTelling = (term: Term): boolean => !STOP_WORDS.has(term);

function spelledIn(title: string, text: string): QueryTerms['spelled'] {
  const spelled: QueryTerms['spelled'] = { title: new Map(), code: new Map(), plain: new Map() };
  for (const part of [text, title]) {
    scanWords(part, (word, start, end) => {
      const written = part.slice(start, end);
      const isCode =
        word.parts.length > 1 ||
        /[`._]/.test(part[start - 1] ?? '') ||
        /^(\(|\.\w)/.test(part.slice(end, end + 2)) ||
        /^[a-z,] [A-Z]/.test(part.slice(Math.max(0, start - 2), start + 1)) ||
        part.endsWith(', in ', start);
      if (!isCode && !isTelling(word.whole)) return;
      const name = written.toLowerCase();
      if (part === title) spelled.title.set(name, Math.max(isCode ? 1 : 0.5, spelled.title.get(name) ?? 0));
      if (part === text) spelled[isCode ? 'code' : 'plain'].set(name, 1);
    });
  }
  return spelled;
}

function addText(terms: Tally, text: string, weight: number): void {
  const add = (to: Map<Term, number>, term: Term, share: number) => {
    if (share > 0) to.set(term, (to.get(term) ?? 0) + weight * share);
  };
  let previous: { spelled: string; term: Term } | undefined;
  scanWords(text, (word, start, end) => {
    const compound = word.parts.length > 1;
    const asCode = compound || /[`.]/.test(text[start - 1] ?? '') || text[end] === '(';
    if (asCode || !STOP_WORDS.has(word.whole)) add(terms.declared, word.declared, asCode ? 1 : 0.3);
    for (const spelled of splitWord(text.slice(start, end))) {
      const term = stemOf(spelled);
      const telling = !STOP_WORDS.has(term);
      if (telling || asCode) add(terms.words, term, 1);
      if (previous && (telling || !STOP_WORDS.has(previous.term)))
        add(terms.pairs, pairOf(previous.term, term), 1);
      if (previous && telling) add(terms.joined, stemOf(previous.spelled + spelled), 1);
      previous = { spelled, term };
    }
  });
}
