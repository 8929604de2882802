import { stemmer } from 'stemmer';

/** A stemmed part of a word, or a whole compound identifier, as a hash that is the same in every process. */
export type Term = number;

export interface Word {
  /** `parseHTMLTags` has the parts parse, html and tag. */
  parts: Term[];
  /** The same for `parse_html_tags`, `parseHTMLTags` and `parsehtmltags`. For a plain word, its only part. */
  whole: Term;
  /** Stands for "declared here" in a file's terms. */
  declared: Term;
  /** The next word is the name that this keyword declares. */
  declares: boolean;
}

const DECLARING = new Set(
  'function class interface type enum struct trait def fn func fun module record const'.split(' '),
);
const UNSPACED = '\\p{sc=Han}\\p{sc=Hiragana}\\p{sc=Katakana}\\p{sc=Hangul}\\p{sc=Thai}ー';
const PART = new RegExp(
  `([${UNSPACED}]+)|\\p{Lu}+s?(?!\\p{Ll})|\\p{Lu}?\\p{Ll}+|\\p{N}+|[\\p{Lo}\\p{M}]+`,
  'gu',
);
const ASCII_PART = /[A-Z]+s?(?![a-z])|[A-Z]?[a-z]+|\d+/g;
const LONGEST_WORD = 80;
const MOST_KNOWN_WORDS = 150_000;
/** Terms stay small integers, which V8 stores without boxing. */
const TERM_BITS = 0x3fffffff;
const HASH_SEED = 0x811c9dc5 | 0;

const mix = (hash: number, code: number) => Math.imul(hash ^ code, 0x01000193);

function hashText(text: string): Term {
  let hash = HASH_SEED;
  for (let at = 0; at < text.length; at++) hash = mix(hash, text.charCodeAt(at));
  return hash & TERM_BITS;
}

/** One term for two that follow each other. */
export const pairOf = (first: Term, second: Term): Term =>
  mix(mix(HASH_SEED, first) >>> 1, second) & TERM_BITS;

const WORD_CHARACTER = /[\p{L}\p{N}\p{M}_]/u;
/** By character code: 1 inside a word, 2 outside, 0 not looked up yet. */
const characterKinds = new Uint8Array(0x10000);

function isWordCharacter(code: number): boolean {
  characterKinds[code] ||= WORD_CHARACTER.test(String.fromCharCode(code)) ? 1 : 2;
  return characterKinds[code] === 1;
}

export function splitWord(word: string): string[] {
  if (/^\w+$/.test(word)) return word.length > LONGEST_WORD ? [] : (word.match(ASCII_PART) ?? []);
  const unaccented = word.normalize('NFKD').replace(/[\u0300-\u036f]/g, '');
  return [...unaccented.normalize('NFC').matchAll(PART)].flatMap(([part, unspaced]) =>
    // Scripts that put no spaces between words are matched two characters at a time.
    unspaced && part.length > 2 ? Array.from(part.slice(1), (_, at) => part.slice(at, at + 2)) : [part],
  );
}

const stems = new Map<string, Term>();

export function stemOf(part: string): Term {
  const stem = stems.get(part) ?? hashText(part.length > LONGEST_WORD ? part : stemmer(part));
  // A longer part would be a slice that keeps its whole file in memory.
  if (part.length < 13) stems.set(part, stem);
  return stem;
}

function analyse(text: string): Word {
  const spelled = splitWord(text);
  const parts = spelled.map(stemOf);
  const whole = stemOf(spelled.join(''));
  return { parts, whole, declared: pairOf(whole, 0), declares: DECLARING.has(text) };
}

const known = new Map<number, Word>();

/** The hot loop of indexing: a word that was seen before costs one hash and no string. */
export function scanWords(text: string, visit: (word: Word, start: number, end: number) => void): void {
  for (let at = 0; at < text.length; at++) {
    const start = at;
    let hash = HASH_SEED;
    for (; at < text.length; at++) {
      const code = text.charCodeAt(at);
      if (!isWordCharacter(code)) break;
      hash = mix(hash, code);
    }
    if (at === start) continue;
    const word = known.get(hash >> 1) ?? learn(hash >> 1, text.slice(start, at));
    if (word.parts.length > 0) visit(word, start, at);
  }
}

function learn(key: number, text: string): Word {
  if (known.size >= MOST_KNOWN_WORDS) {
    known.clear();
    stems.clear();
  }
  const word = analyse(text);
  known.set(key, word);
  return word;
}

export function wordsOf(text: string): Word[] {
  const words: Word[] = [];
  scanWords(text, (word) => words.push(word));
  return words;
}

export const partsOf = (text: string): Term[] => wordsOf(text).flatMap((word) => word.parts);

/** A file's terms in ascending order, and how often each occurs. */
export interface TermCounts {
  terms: Int32Array;
  counts: Uint8Array;
  length: number;
}

export function countTerms(text: string): TermCounts {
  const words = new Map<Word, number>();
  const tally = new Map<Term, number>();
  const add = (term: Term, count: number) => tally.set(term, (tally.get(term) ?? 0) + count);
  let nameStart = -1;
  scanWords(text, (word, start, end) => {
    words.set(word, (words.get(word) ?? 0) + 1);
    if (start === nameStart) add(word.declared, 1);
    nameStart = word.declares && text[end] === ' ' ? end + 1 : -1;
  });
  let length = 0;
  for (const [word, count] of words) {
    for (const part of word.parts) add(part, count);
    if (word.parts.length > 1) add(word.whole, count);
    length += count * word.parts.length;
  }
  const terms = Int32Array.from(tally.keys()).sort();
  const counts = new Uint8Array(terms.length).map((_, at) => Math.min(255, tally.get(terms[at] ?? 0) ?? 0));
  return { terms, counts, length };
}

export function countOf({ terms, counts }: TermCounts, term: Term): number {
  let low = 0;
  for (let high = terms.length; low < high; ) {
    const middle = (low + high) >> 1;
    if ((terms[middle] ?? 0) < term) low = middle + 1;
    else high = middle;
  }
  return terms[low] === term ? (counts[low] ?? 0) : 0;
}
