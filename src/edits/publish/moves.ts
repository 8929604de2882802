import type { FileVersion, RecordedWrite } from '../../domain/changes';
import { trimmedLines } from './task-lines';

/** A line that more of the deleted files hold says nothing about where a file came from. */
const MAX_HOLDERS = 50;

interface Deletion {
  write: RecordedWrite;
  /** The position of the task's previous write to the file. From then on, it had the deleted content. */
  since: number;
}

const linesOf = (version: FileVersion | null): Set<string> =>
  new Set(trimmedLines(version && Buffer.from(version.bytes).toString('latin1')));

/**
 * For each write that moves a file, the write that deletes its source. A command's `mv` is recorded as a
 * deletion and a creation, and only their lines link them. Unlinked, the user's lines would pass for new ones.
 */
export function findMoves(writes: RecordedWrite[]): Map<RecordedWrite, RecordedWrite> {
  const holders = deletionsByLine(writes);
  const moves = new Map<RecordedWrite, RecordedWrite>();
  const used = new Set<RecordedWrite>();
  for (const [index, write] of writes.entries()) {
    const neighbours = [writes[index - 1], writes[index + 1]];
    const source = write.movedFrom
      ? neighbours.find((other) => other?.absolute === write.movedFrom && !other?.after)
      : likelySource(write, index, holders);
    // An edit that restores a moved file's first content is no second move.
    if (!source || (write.before && !write.movedFrom && used.has(source))) continue;
    moves.set(write, source);
    used.add(source);
  }
  return moves;
}

function deletionsByLine(writes: RecordedWrite[]): Map<string, Deletion[]> {
  const holders = new Map<string, Deletion[]>();
  const positions = new Map<string, number>();
  for (const [index, write] of writes.entries()) {
    const deletion = { write, since: positions.get(write.absolute) ?? -1 };
    positions.set(write.absolute, index);
    if (write.after) continue;
    for (const line of linesOf(write.before)) {
      if (!holders.has(line)) holders.set(line, []);
      holders.get(line)?.push(deletion);
    }
  }
  return holders;
}

/** The latest deleted file that has the most of a new file's lines, and at least half. An overwrite must equal it. */
function likelySource(
  { absolute, before, after }: RecordedWrite,
  index: number,
  holders: Map<string, Deletion[]>,
): RecordedWrite | undefined {
  if (!after || holders.size === 0) return undefined;
  const lines = linesOf(after);
  const shared = new Map<Deletion, number>();
  for (const line of lines) {
    const deletions = holders.get(line) ?? [];
    if (deletions.length > MAX_HOLDERS) continue;
    for (const deletion of deletions) shared.set(deletion, (shared.get(deletion) ?? 0) + 1);
  }
  const isCopyOf = ({ before: old }: RecordedWrite) => old && Buffer.compare(old.bytes, after.bytes) === 0;
  const [best] = [...shared]
    .filter(
      ([{ write, since }, count]) => since < index && write.absolute !== absolute && 2 * count >= lines.size,
    )
    .filter(([{ write }]) => !before || isCopyOf(write))
    .sort(([a, inA], [b, inB]) => inB - inA || b.since - a.since);
  return best?.[0].write;
}
