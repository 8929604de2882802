const SINGLE = /[‘’]/g;
const DOUBLE = /[“”]/g;
const APOSTROPHE = /\p{L}’\p{L}/u;
const SINGLE_DELIMITER = /‘|(?<!\p{L})’|’(?!\p{L})/gu;

/** Keeps every offset. */
export function straighten(text: string): string {
  return text.replace(SINGLE, "'").replace(DOUBLE, '"');
}

/** Where the model curled the file's straight quotes in `old`, it curled them in its replacement too. */
export function withQuotesOf(found: string, old: string, replacement: string): string {
  const curled = (quotes: RegExp) => (old.match(quotes)?.length ?? 0) > (found.match(quotes)?.length ?? 0);
  const text = curled(DOUBLE) ? replacement.replace(DOUBLE, '"') : replacement;
  // A straight apostrophe would end the string that it is in.
  return curled(SINGLE) ? text.replace(APOSTROPHE.test(old) ? SINGLE : SINGLE_DELIMITER, "'") : text;
}
