import type { FileVersion, RecordedWrite } from '../../domain/changes';
import { findMoves } from './moves';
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
  const moves = findMoves(writes);
  for (const write of writes) {
    const history = historyOf(write.absolute);
    const { name } = history;
    earlier.set(write, history);
    const deletion = moves.get(write);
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
