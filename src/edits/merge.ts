import { isDeepStrictEqual } from 'node:util';
import { type Change, changesBetween, repeatsIn } from './align';
import { hunksBetween, lineEndNear, toLf, withLineEnds } from './lines';

/**
 * Makes in `current` the change from `base` to `target`. Undefined where both changed the same lines
 * differently, or where repeated lines leave open whether they did.
 */
export function mergeText(base: string, current: string, target: string): string | undefined {
  if (current === base || current === target) return target;
  const lines = mergeLines(linesOf(base), linesOf(current), linesOf(target));
  return lines && textOf(lines, base, current, target);
}

/** Like `mergeText`, but a change of `current` that overlaps or touches one of `target` is dropped. */
export function overwriteText(base: string, current: string, target: string): string {
  const lines = linesOf(base);
  const wanted = changesBetween(lines, linesOf(target));
  const apart = changesBetween(lines, linesOf(current)).filter((change) =>
    wanted.every(({ from, to }) => to < change.from || change.to < from),
  );
  const changes = [...wanted, ...apart].sort((a, b) => a.from - b.from);
  return textOf(applied(lines, changes, 0, lines.length), base, current, target);
}

function textOf(lines: string[], base: string, current: string, target: string): string {
  // The last line end is merged apart from the lines, or adding a line would change the one before it.
  const toggles = (text: string) => text !== '' && endsOpen(text) !== endsOpen(base);
  const open = endsOpen(base) !== (toggles(current) || toggles(target));
  const ended = open && lines.at(-1) !== '' ? lines : [...lines, ''];
  // Joined by LF, a line's own last CR would pass for part of its line end.
  return withLineEnds(current, ended.join('\r\n'), lineEndNear(target, 0));
}

const endsOpen = (text: string) => text !== '' && !text.endsWith('\n');
export const linesOf = (text: string) => (text === '' ? [] : toLf(text).replace(/\n$/, '').split('\n'));

const isSame = (a: Change, b: Change) =>
  a.from === b.from && a.to === b.to && isDeepStrictEqual(a.lines, b.lines);
const isInsertion = ({ from, to }: Change) => from === to;
const growthOf = ({ from, to, lines }: Change) => lines.length - (to - from);
/** Blank lines and brackets recur by chance, so they are no sign that two changes are one. */
export const hasWords = (line: string) => /[\p{L}\p{N}]/u.test(line);
export const holdsAt = (lines: string[], part: string[], at: number) =>
  part.every((line, index) => lines[at + index] === line);

function mergeLines(base: string[], current: string[], target: string[]): string[] | undefined {
  const [made, wanted] = [changesBetween(base, current), changesBetween(base, target)];
  const shared = made.filter((change) => wanted.some((other) => isSame(change, other)));
  const [ours, theirs] = [notMadeBy(wanted, made, base), notMadeBy(made, wanted, base)];
  const fixed = unmistakableLines(base, [...made, ...wanted]);
  if (mayAddTwice(base, ours, theirs, fixed) || mayAddTwice(base, theirs, ours, fixed)) return undefined;
  const all = [...shared, ...ours, ...theirs].sort((a, b) => a.from - b.from || a.to - b.to);
  const merged: Change[] = [];
  for (const change of all) {
    const last = merged.at(-1);
    if (last && change.from < last.to) {
      const joined = join(last, change);
      if (!joined) return undefined;
      merged[merged.length - 1] = joined;
    } else if (last?.to === change.from && !canAdjoin(last, change)) return undefined;
    else merged.push(change);
  }
  return applied(base, merged, 0, base.length);
}

/** Lines `[from, to)` of the base, with the changes in them. */
export function applied(base: string[], changes: Change[], from: number, to: number): string[] {
  const parts = changes.flatMap((change, index) => [
    base.slice(changes[index - 1]?.to ?? from, change.from),
    change.lines,
  ]);
  return [...parts, base.slice(changes.at(-1)?.to ?? from, to)].flat();
}

/** Leaves out the changes that the other side has made too, alone or as part of a larger one. */
function notMadeBy(others: Change[], changes: Change[], base: string[]): Change[] {
  const made = new Set(
    others.flatMap((whole) => {
      const parts = changes.filter((change) => isPartOf(change, whole));
      if (parts.length === 0) return [];
      const [before, halfway] = [
        base.slice(whole.from, whole.to),
        applied(base, parts, whole.from, whole.to),
      ];
      // Any detour means that the larger change takes back something of the smaller ones.
      const detour =
        distance(before, halfway) + distance(halfway, whole.lines) - distance(before, whole.lines);
      return detour === 0 ? parts : [];
    }),
  );
  return changes.filter((change) => !made.has(change));
}

function distance(before: string[], after: string[]): number {
  return hunksBetween(before, after).reduce(
    (sum, { from, to, newFrom, newTo }) => sum + (to - from) + (newTo - newFrom),
    0,
  );
}

function isPartOf(part: Change, whole: Change): boolean {
  const [above, below] = [part.from - whole.from, whole.to - part.to];
  if (above < 0 || below < 0) return false;
  if (isSame(part, whole)) return true;
  // Where lines were replaced, nothing tells a deleted one from an edited one.
  if (part.lines.length === 0) return whole.lines.length === 0;
  if (isInsertion(whole) || !part.lines.some(hasWords)) return false;
  const [newAbove, again] = [...whole.lines.keys()].filter((at) => holdsAt(whole.lines, part.lines, at));
  if (newAbove === undefined || again !== undefined) return false;
  const newBelow = whole.lines.length - part.lines.length - newAbove;
  // Something else inserted at the same place has no order with it.
  if (isInsertion(part) && ((above === 0 && newAbove > 0) || (below === 0 && newBelow > 0))) return false;
  // With more lines on one side and fewer on the other, the same text stands for other lines.
  return (newAbove - above) * (newBelow - below) >= 0;
}

/** Two changes that replace line by line, and agree on the lines that they share. */
function join(first: Change, second: Change): Change | undefined {
  if ([first, second].some((change) => change.uncertain || growthOf(change) !== 0)) return undefined;
  const own = first.lines.slice(0, second.from - first.from);
  const agree = holdsAt(second.lines, first.lines.slice(own.length), 0);
  return agree ? { ...first, to: second.to, lines: [...own, ...second.lines] } : undefined;
}

/** Whether two changes with no line between them have one order, and do not both add the line at the seam. */
function canAdjoin(first: Change, second: Change): boolean {
  if ([first, second].every((change) => change.uncertain || isInsertion(change))) return false;
  return first.lines.at(-1) !== second.lines[0] || (growthOf(first) <= 0 && growthOf(second) <= 0);
}

/** A line that both add may be one line aligned in two ways, unless a line that cannot be mistaken parts them. */
function mayAddTwice(base: string[], earlier: Change[], later: Change[], unmistakable: boolean[]): boolean {
  return earlier.some((change) => {
    const next = unmistakable.indexOf(true, change.to);
    const added = new Set(addedBy(change, base).filter(hasWords));
    const near = later.filter(({ from }) => change.to <= from && (next < 0 || from <= next));
    return near.some((other) => addedBy(other, base).some((line) => added.has(line)));
  });
}

/** For each line of the base, whether it stands there once and both sides kept it. */
function unmistakableLines(base: string[], changes: Change[]): boolean[] {
  const repeated = new Set(repeatsIn(base));
  const lines = base.map((line) => !repeated.has(line));
  for (const { from, to } of changes) lines.fill(false, from, to);
  return lines;
}

/** Without the lines that an uncertain change only spans. */
function addedBy({ from, to, lines }: Change, base: string[]): string[] {
  return hunksBetween(base.slice(from, to), lines).flatMap(({ newFrom, newTo }) =>
    lines.slice(newFrom, newTo),
  );
}
