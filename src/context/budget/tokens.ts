import { countTokens as count, setMergeCacheSize } from 'gpt-tokenizer/encoding/cl100k_base';

/** Text such as `<|endoftext|>` is counted as the text that it is. */
const AS_TEXT = { disallowedSpecial: new Set<string>() };
/** Counted a stretch at a time, so that a huge text costs no more than the part that could fit. */
const STRETCH = 2048;
/** The tokenizer starts afresh at each line that is not blank, so counts add up exactly there. */
const FRESH_START = /\n(?=[ \t]*\S)/g;

/** A fair guess for source code, for choices that are checked afterwards. */
export const CHARS_PER_TOKEN = 4;

setMergeCacheSize(20_000);

/** Past `limit`, the answer is only some number above it. */
export function countTokens(text: string, limit = Number.POSITIVE_INFINITY): number {
  let total = 0;
  for (let start = 0; start < text.length && total <= limit; ) {
    FRESH_START.lastIndex = STRETCH;
    const ahead = text.slice(start, start + 8 * STRETCH);
    const fresh = FRESH_START.exec(ahead);
    const stretch = fresh ? ahead.slice(0, fresh.index + 1) : ahead;
    start += stretch.length;
    // A cut anywhere else may hide a token or two.
    total += count(stretch, AS_TEXT) + (fresh || start === text.length ? 0 : 2);
  }
  return total;
}

/** As much of the start or the end of `text` as fits, never half a character. */
export function takeTokens(text: string, tokens: number, side: 'start' | 'end'): string {
  let length = Math.min(text.length, Math.max(0, tokens) * 2 * CHARS_PER_TOKEN);
  while (length > 0) {
    const part = side === 'start' ? text.slice(0, length) : text.slice(-length);
    const used = countTokens(part);
    if (used <= tokens) return part.replace(/^[\uDC00-\uDFFF]|[\uD800-\uDBFF]$/g, '');
    length = Math.floor(((length * tokens) / used) * 0.98);
  }
  return '';
}
