import { escapeRegExp } from '../platform/regexp';

export function clip(text: string, maxChars: number): string {
  return text.length <= maxChars ? text : `${text.slice(0, maxChars - 1).replace(/[\uD800-\uDBFF]$/, '')}…`;
}

export function oneLine(text: string, maxChars: number): string {
  return clip(text.replace(/\s+/g, ' ').trim(), maxChars);
}

/** As many of the first lines as fit. A first line that is too long by itself is cut. */
export function linesThatFit(lines: string[], maxChars: number): string[] {
  let used = 0;
  const overflow = lines.findIndex((line) => {
    used += line.length + 1;
    return used > maxChars;
  });
  if (overflow === 0) return [clip(lines[0] ?? '', maxChars)];
  return overflow < 0 ? lines : lines.slice(0, overflow);
}

export function listOf(lines: string[], maxChars: number, whenEmpty: string): string {
  const shown = linesThatFit(lines, maxChars);
  const more = lines.length - shown.length;
  return [...shown, ...(more > 0 ? [`[… and ${more} more]`] : [])].join('\n') || whenEmpty;
}

/** Pages of at most `maxChars` that end at a line's end where they can. Always at least one. */
export function paginate(text: string, maxChars: number): string[] {
  const pages: string[] = [];
  let rest = text;
  while (rest.length > maxChars) {
    const lineEnd = rest.slice(0, maxChars).lastIndexOf('\n') + 1;
    const end = lineEnd > maxChars / 2 ? lineEnd : clip(rest, maxChars).length - 1;
    pages.push(rest.slice(0, end));
    rest = rest.slice(end);
  }
  return [...pages, rest];
}

export function pageOf(pages: string[], number: number): string {
  const page = pages[number - 1];
  if (page === undefined) return `There is no page ${number}: the last is ${pages.length}.`;
  return pages.length > 1 ? `[page ${number} of ${pages.length}]\n${page}` : page;
}

const AROUND_MATCH = 200;

/** Each place that holds `needle`, in any case, with the text around it and its page. */
export function findInPages(pages: string[], needle: string, maxChars: number): string {
  const pattern = new RegExp(`${escapeRegExp(needle)}[^]{0,${AROUND_MATCH}}`, 'gi');
  const places = pages.flatMap((page, index) =>
    [...page.matchAll(pattern)].map((match) => {
      const before = page.slice(Math.max(0, match.index - AROUND_MATCH), match.index);
      return `[page ${index + 1}] …${before}${match[0]}…`;
    }),
  );
  return listOf(places, maxChars, `"${needle}" does not occur.`);
}

function letterPairs(text: string): Set<string> {
  const padded = ` ${text.toLowerCase()} `;
  return new Set([...padded].slice(1).map((_, index) => padded.slice(index, index + 2)));
}

/** The candidates that are spelled most like `wanted`, judged first by the part after the last slash. */
function nearNames(wanted: string, candidates: string[]): string[] {
  const likeness = (a: Set<string>, b: Set<string>) =>
    (2 * [...a].filter((pair) => b.has(pair)).length) / (a.size + b.size);
  const base = (name: string) => letterPairs(name.slice(name.lastIndexOf('/') + 1));
  const [wantedBase, wantedWhole] = [base(wanted), letterPairs(wanted)];
  return candidates
    .map((name) => ({ name, score: likeness(wantedBase, base(name)) }))
    .filter(({ score }) => score >= 0.5)
    .map(({ name, score }) => ({ name, score: 2 * score + likeness(wantedWhole, letterPairs(name)) }))
    .sort((a, b) => b.score - a.score)
    .slice(0, 5)
    .map(({ name }) => name);
}

export function didYouMean(wanted: string, candidates: string[]): string {
  const near = nearNames(wanted, candidates);
  return near.length > 0 ? ` Did you mean: ${near.join(', ')}?` : '';
}
