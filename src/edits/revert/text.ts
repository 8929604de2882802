import { isCodePath } from '../../domain/code-paths';
import { cellsOf, isNotebook } from '../../domain/notebook';
import { isTestPath } from '../../domain/test-paths';
import { withLineEnds } from '../lines';
import { mergeText, overwriteText } from '../merge';
import { mergeAdditions, mergeWithoutAdditions } from '../merge-additions';
import { mergeNotebook } from '../staging/notebooks';

/** A file before a change, just after it, and today. */
export interface Versions {
  path: string;
  original: string;
  written: string;
  now: string;
}

const holdsCells = ({ path, now }: Versions) => isNotebook(path) && cellsOf(now) !== undefined;

/** The file as it is now, without the change. Undefined where a later edit overlaps it. */
export function revertedText(versions: Versions): string | undefined {
  const { path, original, written, now } = versions;
  if (holdsCells(versions)) return mergeNotebook(written, now, original);
  const merged = mergeText(written, now, original) ?? mergeWithoutAdditions(written, now, original);
  if (merged !== undefined || !isTestPath(path) || !isCodePath(path)) return merged;
  // Tests have no order, so one comes back whatever was taken out or put in beside it.
  const amongFewer = mergeWithoutAdditions(written, original, now);
  return amongFewer === undefined ? mergeAdditions(written, now, original) : withLineEnds(now, amongFewer);
}

/** Also without the later edits that overlap the change. */
export function forcedText(versions: Versions): string | undefined {
  const { original, written, now } = versions;
  return holdsCells(versions)
    ? mergeNotebook(written, now, original, overwriteText)
    : overwriteText(written, now, original);
}
