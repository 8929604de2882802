import { filledLines, toLf } from '../lines';
import { withLostEscapes } from './lost-escapes';

/** One way to understand what the model sent. Line ends are LF. */
export interface Reading {
  old: string;
  replacement: string;
  wholeLines?: boolean;
  /** Sent as whole lines, and read as ending inside one. */
  isPart?: boolean;
  /** Adds lines above the one that `old` begins. */
  opensLine?: boolean;
}

const LINE_NUMBER = /^ {0,8}(\d{1,7})( ?[|│]|[:→\t]| |$)/;
const ESCAPES: Record<string, string> = { n: '\n', t: '\t', r: '' };

/** The literal reading comes first, so text that really has numbers or backslashes is never altered. */
export function readingsOf(old: string, replacement: string): Reading[] {
  const inLf = (reading: Reading) => ({ old: toLf(reading.old), replacement: toLf(reading.replacement) });
  const literal = inLf({ old, replacement });
  const restored = withLostEscapes({ old, replacement }).map(inLf);
  const others = [unescaped, unnumbered, withoutMarkdownEscapes, withinLine].map((read) => read(literal));
  return [literal, ...restored, ...others].filter((reading) => reading !== undefined);
}

/** A web chat's copy button wrote `my\_name`. Only the marks that `old` shows to be escaped are restored. */
function withoutMarkdownEscapes({ old, replacement }: Reading): Reading | undefined {
  const marks = new Set(old.match(/\\[_*[\]<>#]/g));
  if (!marks.has('\\_') && !marks.has('\\*')) return undefined;
  const restore = (text: string) => text.replace(/\\./g, (pair) => (marks.has(pair) ? pair.slice(1) : pair));
  const plain = { old: restore(old), replacement: restore(replacement) };
  return /\\[_*[\]<>#]/.test(plain.replacement) ? undefined : plain;
}

/** A block always ends with a line end, even where it quotes only a part of a line. */
function withinLine({ old, replacement }: Reading): Reading | undefined {
  if (!old.endsWith('\n') || old.trim() === '') return undefined;
  const isOneLine = filledLines(old).length === 1;
  if (isOneLine && replacement.endsWith(`\n${old}`))
    return { old: old.trimEnd(), replacement: replacement.trimEnd(), isPart: true, opensLine: true };
  // Other whole lines that are added or removed have no certain place inside one.
  if (filledLines(replacement).length !== filledLines(old).length) return undefined;
  const cut = (text: string) => (isOneLine ? text.trim() : text.replace(/\n$/, ''));
  return { old: cut(old), replacement: cut(replacement), isPart: true };
}

export function unescapeOnce(text: string): string {
  return text.replace(/\\([ntr"'`\\])/g, (_all, char: string) => ESCAPES[char] ?? char);
}

/** The strings were escaped twice. */
function unescaped({ old, replacement }: Reading): Reading | undefined {
  const plain = unescapeOnce(old);
  if (plain === old) return undefined;
  const hasBareQuote = /(^|[^\\])"/.test(replacement);
  const breaksEscaped = !old.includes('\n') && plain.includes('\n');
  if (breaksEscaped ? replacement.includes('\n') : hasBareQuote && old.includes('\\"')) {
    return { old: plain, replacement };
  }
  const decoded = unescapeOnce(replacement);
  // A `\n` that ends up splitting a string was the code's own, and there is no telling which others were.
  const splitsString = (line: string) => ['"', "'"].some((quote) => line.split(quote).length % 2 === 0);
  const newLines = decoded.split('\n').filter((line) => !plain.includes(line));
  if (
    decoded.split('\n').length > replacement.split('\n').length &&
    newLines.filter(splitsString).length > 1
  ) {
    return undefined;
  }
  return { old: plain, replacement: decoded };
}

/** The lines were copied with the numbers of a listing. */
function unnumbered({ old, replacement }: Reading): Reading | undefined {
  const lines = filledLines(old);
  const prefixes = lines.flatMap((line) => [LINE_NUMBER.exec(line)].filter((prefix) => prefix !== null));
  const numbers = prefixes.map((prefix) => Number(prefix[1]));
  const [first] = numbers;
  if (first === undefined || prefixes.length < lines.length) return undefined;
  if (numbers.some((number, index) => number <= (numbers[index - 1] ?? -1))) return undefined;
  const separator = prefixes.find((prefix) => prefix[2])?.[2] ?? '';
  if (prefixes.some((prefix) => prefix[2] && prefix[2] !== separator)) return undefined;

  // Indentation is mostly even, so an odd space after the separator belongs to the listing.
  const rests = prefixes.map((prefix) => prefix.input.slice(prefix[0].length)).filter(Boolean);
  const odd = rests.filter((rest) => /^ ( {2})*(?! )/.test(rest));
  const padded =
    separator !== '\t' && rests.every((rest) => rest.startsWith(' ')) && odd.length * 2 >= rests.length;
  const last = (numbers.at(-1) ?? first) + replacement.split('\n').length;
  const strip = (line: string) => {
    const prefix = LINE_NUMBER.exec(line);
    const number = Number(prefix?.[1]);
    if (!prefix || (prefix[2] && prefix[2] !== separator) || number < first - 1 || number > last) return line;
    const rest = line.slice(prefix[0].length);
    return padded || rest === ' ' ? rest.replace(/^ /, '') : rest;
  };
  const stripAll = (text: string) => text.split('\n').map(strip).join('\n');
  return { old: stripAll(old), replacement: stripAll(replacement), wholeLines: true };
}
