import { FILE_HEADERS_ONLY, formatPatch, structuredPatch } from 'diff';
import type { FileChange, FileSummary } from '../domain/changes';
import { hunksBetween, MAX_DIFF_EDITS, splitLines } from './lines';

/** For showing only: a move's creation and deletion as one change, from the old text to the new. */
export function joinMoves(files: FileChange[]): FileChange[] {
  const deleted = new Map(files.filter(({ after }) => after === null).map((file) => [file.path, file]));
  const joined = files.map(({ movedFrom, ...file }): FileChange => {
    const source = file.before === null && deleted.get(movedFrom ?? '');
    return source
      ? { ...file, movedFrom, before: source.before, flags: [...source.flags, ...file.flags] }
      : file;
  });
  const sources = new Set(joined.map(({ movedFrom }) => movedFrom));
  return joined.filter(({ path }) => !sources.has(path));
}

export const summarize = (files: FileChange[]) => joinMoves(files).map(summaryOf);

function summaryOf({ path, movedFrom, before, after, flags, binary }: FileChange): FileSummary {
  const hunks = binary ? [] : hunksBetween(splitLines(before ?? ''), splitLines(after ?? ''));
  return {
    path,
    kind: movedFrom ? 'move' : before === null ? 'create' : after === null ? 'delete' : 'edit',
    ...(movedFrom && { movedFrom }),
    added: hunks.reduce((sum, hunk) => sum + hunk.newTo - hunk.newFrom, 0),
    removed: hunks.reduce((sum, hunk) => sum + hunk.to - hunk.from, 0),
    flags,
  };
}

export function unifiedDiff({ path, movedFrom, before, after, binary }: FileChange): string {
  const oldName = before === null ? '/dev/null' : `a/${movedFrom ?? path}`;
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
