import path from 'node:path';
import type { StoredContent } from '../transaction/store';
import type { Meanwhile } from './watch-files';

/** Nobody switches to another program and saves a file in less. */
const INSTANT_MILLISECONDS = 1_000;
/** A killed process beat last this long before it died, at most. */
const BEAT_SLACK_MILLISECONDS = 2_000;

/** What package managers are known to write without naming it. */
const WRITES_UNNAMED: [command: RegExp, file: RegExp][] = [
  [/\b(npm|pnpm|yarn|bun)\b/, /^(package(-lock)?\.json|pnpm-lock\.yaml|yarn\.lock|bun\.lockb?)$/],
  [/\b(uv|poetry|pdm|pipenv)\b/, /^(pyproject\.toml|Pipfile|\w+\.lock)$/],
  [/\bgo\b/, /^go\.(mod|sum)$/],
  [/\bcargo\b/, /^Cargo\.(toml|lock)$/],
  [/\bbundle\b/, /^Gemfile(\.lock)?$/],
  [/\bcomposer\b/, /^composer\.(json|lock)$/],
];

export interface Circumstances {
  /** Nobody else writes there, as in a sandbox. */
  exclusive: boolean;
  title: string;
  /** The commands of other tasks that ran at the same time. */
  rivals: string[];
  milliseconds: number;
  /** Set if FreeCode was killed: when it was last known to be alive. */
  lastAlive?: number;
  doubtful?: boolean;
}

/** `unsure` counts as the task's until the user unticks it; `unlikely` does not until they tick it. */
export type Writer = 'command' | 'unsure' | 'unlikely' | 'rival';

function namesFile(command: string, absolute: string): boolean {
  const name = path.basename(absolute);
  return (
    command.split(/[\s"'`<>|;&=(),/\\]+/).includes(name) ||
    (name.includes(' ') && command.includes(name)) ||
    WRITES_UNNAMED.some(([writer, file]) => writer.test(command) && file.test(name))
  );
}

/** Who wrote a file that changed during a command, where neither the editor nor another task has owned up. */
export function writerOf(absolute: string, changedAt: number, circumstances: Circumstances): Writer {
  if (circumstances.exclusive) return 'command';
  const { title, rivals, milliseconds, lastAlive, doubtful } = circumstances;
  const named = namesFile(title, absolute);
  const namedByRival = rivals.some((rival) => namesFile(rival, absolute));
  if (namedByRival && !named) return 'rival';
  if (doubtful || changedAt > (lastAlive ?? Infinity) + BEAT_SLACK_MILLISECONDS) return 'unlikely';
  if (namedByRival || lastAlive !== undefined) return 'unsure';
  return named || (rivals.length === 0 && milliseconds < INSTANT_MILLISECONDS) ? 'command' : 'unsure';
}

/** The steps from `before` to `after` that lie between other people's writes. */
export function stepsBetween(
  before: StoredContent,
  after: StoredContent,
  writes: Extract<Meanwhile, { kind: 'write' }>[],
): { before: StoredContent; after: StoredContent }[] {
  const sameBytes = (a: StoredContent, b: StoredContent) => a?.bytes === b?.bytes;
  const steps = [];
  let current = before;
  for (const write of writes) {
    // A save of the editor is heard of twice where an edit of FreeCode's caused it.
    if (sameBytes(current, write.after)) continue;
    if (write.before !== undefined && !sameBytes(current, write.before))
      steps.push({ before: current, after: write.before });
    current = write.after;
  }
  if (!sameBytes(current, after) || (current === before && current?.mode !== after?.mode))
    steps.push({ before: current, after });
  return steps;
}
