import type { FileVersion, RecordedWrite } from '../../domain/changes';
import { hashOf } from '../../platform/hash';
import { nameOf, type Repository } from './repository';

export interface Write {
  before: FileVersion | null;
  after: FileVersion | null;
}

/** The task's writes to one file, since it came to have this name. */
export interface History {
  name: string;
  writes: Write[];
  move?: {
    /** The file under its earlier name, until it was moved. */
    source: History;
    /** What the source held then. Null if that was not recorded. */
    moved: FileVersion | null;
    /** What this name last held before. */
    replaced: FileVersion | null;
  };
}

export function historiesOf(repository: Repository, writes: RecordedWrite[]): Map<string, History> {
  const histories = new Map<string, History>();
  const historyOf = (absolute: string): History => {
    const name = nameOf(repository, absolute);
    return histories.get(name) ?? { name, writes: [] };
  };
  const earlier = new Map<RecordedWrite, History>();
  const deletions = deletionsByContent(writes);
  for (const [index, write] of writes.entries()) {
    const history = historyOf(write.absolute);
    const { name } = history;
    earlier.set(write, history);
    const deletion = sourceDeletion(writes, index, deletions);
    const from = write.movedFrom ?? deletion?.absolute;
    if (!from) {
      histories.set(name, { ...history, writes: [...history.writes, write] });
      continue;
    }
    const source = (deletion && earlier.get(deletion)) ?? historyOf(from);
    const moved = deletion?.before ?? null;
    const replaced = write.before ?? history.writes.at(-1)?.before ?? null;
    histories.set(name, {
      name,
      writes: [{ before: moved, after: write.after }],
      move: { source, moved, replaced },
    });
  }
  return histories;
}

/** The names that the file had before, latest first. */
export function earlierNames(history: History | undefined): string[] {
  const source = history?.move?.source;
  return source ? [source.name, ...earlierNames(source)] : [];
}

function deletionsByContent(writes: RecordedWrite[]): Map<string, RecordedWrite> {
  const deletions = new Map<string, RecordedWrite>();
  for (const write of writes) {
    if (!write.after && write.before?.bytes.length) deletions.set(hashOf(write.before.bytes), write);
  }
  return deletions;
}

function sourceDeletion(
  writes: RecordedWrite[],
  index: number,
  deletions: Map<string, RecordedWrite>,
): RecordedWrite | undefined {
  const { absolute, movedFrom, before, after } = writes[index] as RecordedWrite;
  if (movedFrom) {
    const neighbours = [writes[index - 1], writes[index + 1]];
    return neighbours.find((other) => other?.absolute === movedFrom && !other.after);
  }
  // A command's `mv` is recorded as a deletion and a creation, with nothing but their bytes to link them.
  const twin = after && !before ? deletions.get(hashOf(after.bytes)) : undefined;
  if (!twin || twin.absolute === absolute) return undefined;
  const position = writes.indexOf(twin);
  const touchedBetween = writes
    .slice(index + 1, position)
    .some((other) => [absolute, twin.absolute].includes(other.absolute));
  return touchedBetween ? undefined : twin;
}
