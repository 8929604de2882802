import type { FileVersion } from '../../domain/changes';
import { type Contents, modeOf, type Version } from './contents';
import type { History } from './histories';
import { MODES } from './objects';
import { distance, withTaskLines } from './task-lines';

export interface TaskVersion {
  version: Version | null;
  /** The name in the base that the file comes from, where that is another. */
  origin?: string;
}

interface Sources {
  contents: Contents;
  /** Whether the file system's run bits mean anything. */
  fileMode: boolean;
}

/** The base's file with the task's changes and no others. Undefined where they cannot be separated. */
export function taskVersion(
  history: History,
  now: Version | null,
  sources: Sources,
): TaskVersion | undefined {
  const { contents, fileMode } = sources;
  const start = startOf(history, sources);
  if (!start || [start.version?.mode, now?.mode].includes(MODES.link)) return undefined;
  const textOf = (version: FileVersion | null) => version && contents.textOf(history.name, version.bytes);
  const steps = history.writes.map(({ before, after }) => ({ before: textOf(before), after: textOf(after) }));
  const text = withTaskLines(start.version?.text ?? null, steps, now?.text ?? null);
  if (text === undefined) return undefined;
  if (text === null) return { version: null };
  const own = fileMode ? modeSetBy(history) : undefined;
  // A new file whose mode was not recorded has the one that it has now.
  const otherwise = start.version?.mode ?? (own ? MODES.file : (now?.mode ?? MODES.file));
  return { version: { text, mode: own && own === now?.mode ? own : otherwise }, origin: start.origin };
}

/** A moved file starts from the base's version of its source, which has none of the user's lines. */
function startOf(history: History, sources: Sources): TaskVersion | undefined {
  const { contents } = sources;
  const { name, move } = history;
  if (!move || isMoveInBase(history, contents)) return { version: contents.inBase(name) };
  if (!move.moved) return undefined;
  const { source, moved } = move;
  const then = { text: contents.textOf(source.name, moved.bytes), mode: modeOf(moved.mode ?? 0) };
  const start = taskVersion(source, then, sources);
  return start?.version ? { version: start.version, origin: start.origin ?? source.name } : undefined;
}

function isMoveInBase({ name, writes, move }: History, contents: Contents): boolean {
  const base = contents.inBase(name);
  if (!base || !move?.replaced) return base !== null;
  // The base has a file of this name either way, so it counts as the one that it resembles more.
  const away = ({ bytes }: FileVersion) => distance(base.text, contents.textOf(name, bytes));
  const replaced = away(move.replaced);
  return writes.some(({ after }) => after && away(after) < replaced);
}

function modeSetBy({ writes }: History): string | undefined {
  let mode: string | undefined;
  for (const { before, after } of writes) {
    if (after?.mode === undefined) continue;
    if (!before || (before.mode !== undefined && modeOf(before.mode) !== modeOf(after.mode))) {
      mode = modeOf(after.mode);
    }
  }
  return mode;
}
