import { FILE_HEADERS_ONLY, formatPatch, structuredPatch } from 'diff';
import type { FileChange, FileSummary } from '../domain/changes';
import { hunksBetween, MAX_DIFF_EDITS, splitLines } from './lines';

export function summarize({ path, before, after, flags, binary }: FileChange): FileSummary {
  const hunks = binary ? [] : hunksBetween(splitLines(before ?? ''), splitLines(after ?? ''));
  return {
    path,
    kind: before === null ? 'create' : after === null ? 'delete' : 'edit',
    added: hunks.reduce((sum, hunk) => sum + hunk.newTo - hunk.newFrom, 0),
    removed: hunks.reduce((sum, hunk) => sum + hunk.to - hunk.from, 0),
    flags,
  };
}

export function unifiedDiff({ path, before, after, binary }: FileChange): string {
  const oldName = before === null ? '/dev/null' : `a/${path}`;
  const newName = after === null ? '/dev/null' : `b/${path}`;
  if (binary) return `Binary files ${oldName} and ${newName} differ\n`;
  const [oldText, newText] = [before ?? '', after ?? ''];
  const options = { context: 3, maxEditLength: MAX_DIFF_EDITS };
  const patch = structuredPatch(oldName, newName, oldText, newText, undefined, undefined, options);
  if (patch) return formatPatch(patch, FILE_HEADERS_ONLY);
  const [removed, added] = [splitLines(oldText), splitLines(newText)];
  const range = (lines: string[]) => `${Math.min(1, lines.length)},${lines.length}`;
  const body = (sign: string, lines: string[]) =>
    lines
      .map((line) => sign + line + (line.endsWith('\n') ? '' : '\n\\ No newline at end of file\n'))
      .join('');
  const header = `--- ${oldName}\n+++ ${newName}\n@@ -${range(removed)} +${range(added)} @@\n`;
  return header + body('-', removed) + body('+', added);
}
