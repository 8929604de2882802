import { filledLines, hunksBetween, splitLines } from '../lines';
import { mergeText } from '../merge';

/** A file's bytes, one character each, so that a merge keeps any ASCII-compatible encoding. Null: no file. */
export type Text = string | null;

export interface Step {
  before: Text;
  after: Text;
}

/**
 * `base` with the lines that the steps wrote, and no others. Undefined where they cannot be told from the
 * user's, or where the file, which is `now`, holds only some of them.
 */
export function withTaskLines(base: Text, steps: Step[], now: Text): Text | undefined {
  const pending = joinAdjacent(steps.slice(countInBase(base, steps)));
  if (now === base || now === pending[0]?.before) return base;
  let result: Text | undefined = base;
  for (const step of pending) {
    result = replay(step, result);
    if (result === undefined) return undefined;
  }
  if (holdsChange(now, { before: base, after: result })) return result;
  const reverted = mergeLines(result, now, base) === now;
  return reverted ? base : undefined;
}

/** Makes in `current` the change from `base` to `target`. What is not text merges only by being equal. */
export function mergeLines(base: Text, current: Text, target: Text): Text | undefined {
  if (current === base || current === target) return target;
  if (base === target) return current;
  if (!isText(base) || !isText(current) || !isText(target)) return undefined;
  // A merge keeps the line ends of `current`, so it would drop a change of them.
  if (base.includes('\n') && target.includes('\n') && isCrlf(base) !== isCrlf(target)) return undefined;
  return mergeText(base, current, target);
}

const isCrlf = (text: string): boolean => text.includes('\r\n');

export function holdsChange(text: Text, { before, after }: Step): boolean {
  if (before === after || text === after) return true;
  if (!isText(text) || !isText(after) || !isText(before ?? '')) return false;
  // On a shortest way from `before` to `text`. Unlike a merge, this sees a change right beside another.
  if (distance(before, after) + distance(after, text) === distance(before, text)) return true;
  return mergeLines(before, text, after) === text;
}

/** How many lines are added and removed between the two. */
export function distance(first: Text, second: Text): number {
  const hunks = hunksBetween(splitLines(first ?? ''), splitLines(second ?? ''));
  return hunks.reduce((sum, { from, to, newFrom, newTo }) => sum + to - from + newTo - newFrom, 0);
}

function isText(text: Text): text is string {
  return text !== null && !text.includes('\0') && !/^(\xff\xfe|\xfe\xff)/.test(text);
}

function replay({ before, after }: Step, text: Text): Text | undefined {
  if (after === null) return null;
  if (text === before) return after;
  const merged = mergeLines(before, text, after);
  if (merged === undefined) return undefined;
  // To a merge, a line of the user's that the task only moved looks like a new one.
  const written = lineGains(before, after);
  const carried = [...lineGains(text, merged)].some(([line, gain]) => gain > (written.get(line) ?? 0));
  return carried ? undefined : merged;
}

/** The lines that `after` has more often than `before`, whatever their indentation. */
export function lineGains(before: Text, after: Text): Map<string, number> {
  const gains = new Map<string, number>();
  for (const line of trimmedLines(after)) gains.set(line, (gains.get(line) ?? 0) + 1);
  for (const line of trimmedLines(before)) gains.set(line, (gains.get(line) ?? 0) - 1);
  return new Map([...gains].filter(([, gain]) => gain > 0));
}

export const trimmedLines = (text: Text): string[] => filledLines(text ?? '').map((line) => line.trim());

/** Steps with nobody else's write between them count as one, so that what they took back cannot conflict. */
function joinAdjacent(steps: Step[]): Step[] {
  const joined: Step[] = [];
  for (const { before, after } of steps) {
    const last = joined.at(-1);
    if (last?.after === before) last.after = after;
    else joined.push({ before, after });
  }
  return joined;
}

/** How many of the first steps an earlier commit has taken. */
function countInBase(base: Text, steps: Step[]): number {
  for (let count = steps.length; count > 0; count--) {
    if (steps[count]?.before === base || steps[count - 1]?.after === base) return count;
    if (base !== null && holdsSteps(base, steps.slice(0, count))) return count;
  }
  return 0;
}

/** Goes back through the writes, taking each out again, since a later one may have rewritten an earlier. */
function holdsSteps(base: Text, steps: Step[]): boolean {
  const without = (text: Text, { before, after }: Step) => {
    const earlier = mergeLines(after, text, before);
    return earlier === undefined ? text : earlier;
  };
  let text = base;
  let later: Step | undefined;
  for (const step of [...steps].reverse()) {
    const byOthers = later && { before: step.after, after: later.before };
    if (byOthers && holdsChange(text, byOthers)) text = without(text, byOthers);
    if (!holdsChange(text, step)) return false;
    text = without(text, step);
    later = step;
  }
  return true;
}
