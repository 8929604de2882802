import { filledLines, hunksBetween, isBlank, lineEnd, lineStart } from '../lines';
import { fillsLines, type Match } from './find';
import { countOddDepths, indentOf, reindent } from './indentation';
import { withQuotesOf } from './quotes';
import type { Reading } from './readings';

export interface Splice {
  start: number;
  end: number;
  text: string;
}

/** Elsewhere, as in prose or a shell's here-document, a leading tab may be the content. */
const INDENTED_CODE =
  /(^|\/)(gnu)?makefile$|\.(mk|pyi?|[cm]?[jt]sx?|go|rs|java|kt|cs|[ch](pp)?|php|s?css|json|ya?ml)$/i;
const LONG_STRING = /`|"""|'''/;

/** The model's replacement in the file's own form. Undefined if it cannot be indented to fit. */
export function replacementFor(
  text: string,
  match: Match,
  reading: Reading,
  path: string,
): Splice | undefined {
  const { old } = reading;
  const replacement = withQuotesOf(text.slice(match.start, match.end), old, reading.replacement);
  if (match.kind === 'lines') return replaceLines(text, match, old, replacement);

  const verbatim = { ...match, text: withFinalBreak(text, match, replacement) };
  const start = lineStart(text, match.start);
  const margin = text.slice(start, match.start);
  if (!isBlank(margin) || isBlank(old) || old.startsWith('\n')) return verbatim;
  if (margin === '')
    return (mixesTabsAndSpaces(text, old, replacement, path) && shift(text, verbatim, old)) || verbatim;

  // The match begins inside the indentation: the model dropped it from the first line or from every line.
  const firstLineOnly = { ...verbatim, start, text: margin + verbatim.text };
  const asSent = { ...verbatim, start };
  if (/^(\n|$)/.test(replacement)) return fillsLines(text, match) ? asSent : verbatim;
  const everyLine = filledLines(old).length === 1 ? shift(text, asSent, old) : undefined;
  const depth = margin + indentOf(old);
  const later = filledLines(replacement).slice(1);
  const looksAbsolute = indentOf(later[0] ?? '') === depth || later.every((line) => line.startsWith(depth));
  const candidates = looksAbsolute ? [firstLineOnly, everyLine] : [everyLine, firstLineOnly];
  if (indentOf(replacement) === depth) candidates.unshift(asSent);
  return mostPlausible(
    text,
    candidates.filter((candidate) => candidate !== undefined),
  );
}

/** `old` has no indentation to get wrong, but the replacement indents as the file never does. */
function mixesTabsAndSpaces(text: string, old: string, replacement: string, path: string): boolean {
  const [tabs, spaces] = [/^\t/m, /^ {2}/m];
  const clashes = (own: RegExp, other: RegExp) =>
    other.test(replacement) && own.test(text) && !other.test(text) && !own.test(old);
  return (
    INDENTED_CODE.test(path) &&
    !LONG_STRING.test(replacement) &&
    (clashes(tabs, spaces) || clashes(spaces, tabs))
  );
}

/** A replacement for whole lines that lacks its last line end must not pull up the next line. */
function withFinalBreak(text: string, match: Match, replacement: string): string {
  const lost = text[match.end - 1] === '\n' && !isBlank(replacement) && !/[\n ]$/.test(replacement);
  return lost && fillsLines(text, match) ? `${replacement}\n` : replacement;
}

function shift(text: string, splice: Splice, old: string): Splice | undefined {
  const found = filledLines(text.slice(splice.start, splice.end));
  const lines = reindent(splice.text.split('\n'), filledLines(old), found, text);
  return lines && { ...splice, text: lines.join('\n') };
}

/** The first of those whose indentation best suits the lines around it. */
function mostPlausible(text: string, candidates: Splice[]): Splice | undefined {
  const oddness = ({ start, end, text: inserted }: Splice) => {
    const before = text.slice(lineStart(text, text.slice(0, start).trimEnd().length), start);
    const next = text.length - text.slice(lineEnd(text, end - 1)).trimStart().length;
    return countOddDepths(before + inserted + text.slice(end, lineEnd(text, next)));
  };
  return candidates.toSorted((a, b) => oddness(a) - oddness(b))[0];
}

function replaceLines(text: string, match: Match, old: string, replacement: string): Splice | undefined {
  const linesOf = (part: string) => (part === '' ? [] : part.replace(/\n$/, '').split('\n'));
  const [sent, wanted] = [linesOf(old), linesOf(replacement)];
  let { start, end } = match;
  // Blank lines at the edges of `old` are context if the replacement has them too, and otherwise go.
  for (; isBlank(sent[0] ?? '.'); sent.shift()) {
    const above = lineStart(text, Math.max(0, start - 1));
    if (isBlank(wanted[0] ?? '.')) wanted.shift();
    else if (isBlank(text.slice(above, start))) start = above;
  }
  for (; isBlank(sent.at(-1) ?? '.'); sent.pop()) {
    const below = lineEnd(text, end + 1);
    if (isBlank(wanted.at(-1) ?? '.')) wanted.pop();
    else if (below < text.length && isBlank(text.slice(end, below))) end = below;
  }
  if (wanted.length === 0) {
    return end < text.length
      ? { start, end: end + 1, text: '' }
      : { start: Math.max(0, start - 1), end, text: '' };
  }
  const found = text.slice(match.start, match.end);
  const indented = reindent(wanted, filledLines(old), filledLines(found), text);
  if (!indented) return undefined;
  const sentLike = withQuotesOf(found, old, sent.join('\n')).split('\n');
  return { start, end, text: keepContext(sentLike, wanted, indented, found.split('\n')).join('\n') };
}

/** Lines that the model did not change stay as the file has them, with their spaces, quotes and gaps. */
function keepContext(sent: string[], wanted: string[], indented: string[], found: string[]): string[] {
  const filledInFile = found.flatMap((line, index) => (isBlank(line) ? [] : [index]));
  const inFile = sent.map((line) => (isBlank(line) ? undefined : filledInFile.shift()));
  const end = { from: sent.length, to: sent.length, newFrom: 0, newTo: 0 };
  const parts: string[][] = [];
  let next = 0;
  for (const hunk of [...hunksBetween(sent, wanted), end]) {
    const kept = inFile.slice(next, hunk.from);
    const first = kept.findIndex((index) => index !== undefined);
    const last = kept.findLastIndex((index) => index !== undefined);
    if (first >= 0)
      parts.push(sent.slice(next, next + first), found.slice(kept[first], (kept[last] ?? 0) + 1));
    parts.push(sent.slice(next + last + 1, hunk.from), indented.slice(hunk.newFrom, hunk.newTo));
    next = hunk.to;
  }
  return parts.flat();
}
