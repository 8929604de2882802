import { diff3Merge } from 'node-diff3';
import { sharedEnds, splitLines, toLf, withLineEnds } from './lines';

/** The merge is quadratic at worst. A longer disputed stretch is reported as a conflict. */
const MAX_DISPUTED_LINES = 10_000;

/** Makes in `current` the change from `base` to `target`. Undefined where both changed the same lines. */
export function mergeText(base: string, current: string, target: string): string | undefined {
  if (current === base || current === target) return target;
  const linesOf = (text: string) => splitLines(toLf(text));
  const [ours, common, theirs] = [linesOf(current), linesOf(base), linesOf(target)];
  const [head, tail] = sharedEnds(ours, common, theirs);
  if (common.length - head - tail > MAX_DISPUTED_LINES) return undefined;
  const middle = (lines: string[]) => lines.slice(head, lines.length - tail);
  const regions = diff3Merge(middle(ours), middle(common), middle(theirs));
  if (regions.some((region) => region.conflict)) return undefined;
  const merged = [
    ours.slice(0, head),
    ...regions.map((region) => region.ok ?? []),
    ours.slice(ours.length - tail),
  ];
  return withLineEnds(current, merged.flat().join(''));
}
