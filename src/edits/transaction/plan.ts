import type { FileChange } from '../../domain/changes';
import { isNotebook } from '../../domain/notebook';
import type { Workspace } from '../../domain/workspace';
import { hashOf } from '../../platform/hash';
import { mergeText } from '../merge';
import { mergeNotebook } from '../staging/notebooks';
import { locateWritable } from '../writable';
import { type Content, readContent, sameBytes } from './content';

export interface Write {
  path: string;
  absolute: string;
  before: Content | null;
  after: Content | null;
  /** It is about the disk, and leaves the file's unsaved buffer as it is. */
  pastBuffer?: boolean;
}

export interface Plan {
  writes: Write[];
  conflicts: string[];
}

const CONFLICT = Symbol('conflict');
type Resolution = Content | null | typeof CONFLICT;

export function changesAnything({ before, after }: Write): boolean {
  return !sameBytes(before, after) || (after?.mode !== undefined && after.mode !== before?.mode);
}

/** What each file must become, given what it is now. Writes nothing. */
export async function planChanges(
  workspace: Workspace,
  changes: FileChange[],
): Promise<Plan & { merged: string[] }> {
  const now = new Map<string, Content | null>();
  for (const path of changes.flatMap((change) => [change.path, change.movedFrom ?? change.path])) {
    if (!now.has(path)) now.set(path, await readContent(workspace, path));
  }
  const plan = { writes: [] as Write[], conflicts: [] as string[], merged: [] as string[] };
  const current = (path: string) => now.get(path) ?? null;
  for (const change of changes) {
    const { path, absolute, link } = await locateWritable(workspace, change.path);
    const before = current(change.path);
    const after = link ? CONFLICT : await resolve(workspace, change, changes, current);
    if (after === CONFLICT || plan.writes.some((write) => write.path === path)) {
      plan.conflicts.push(change.path);
      continue;
    }
    if (after && !change.binary && after.text !== change.after) plan.merged.push(path);
    plan.writes.push({ path, absolute, before, after });
  }
  return { ...plan, writes: plan.writes.filter(changesAnything) };
}

async function resolve(
  workspace: Workspace,
  change: FileChange,
  changes: FileChange[],
  current: (path: string) => Content | null,
): Promise<Resolution> {
  const now = current(change.path);
  const origin = current(change.movedFrom ?? change.path);
  const mode = change.mode ?? origin?.mode;
  if (change.binary) {
    const { beforeHash, after } = change.binary;
    const content = after === null ? null : { bytes: Buffer.from(after, 'base64'), mode };
    return (now && hashOf(now.bytes)) === beforeHash || sameBytes(now, content) ? content : CONFLICT;
  }
  const nowText = now === null ? null : now.text;
  // What the user typed into a file that moves goes along with it.
  const movesAway = changes.some((other) => other.movedFrom === change.path);
  const untouched = nowText === change.before || (movesAway && nowText !== undefined);
  if (change.after === null) return untouched || now === null ? null : CONFLICT;
  if (!change.movedFrom && nowText === change.after) return now && { ...now, mode };

  const source = changes.find((other) => other.path === change.movedFrom);
  if (source && !untouched) return CONFLICT;
  const [base, latest] = source ? [source.before, origin?.text] : [change.before, nowText];
  const bothExist = typeof base === 'string' && typeof latest === 'string';
  const merge = isNotebook(change.path) ? mergeNotebook : mergeText;
  const text = bothExist ? merge(base, latest, change.after) : base === latest ? change.after : undefined;
  if (text === undefined) return CONFLICT;
  const bytes =
    origin?.text === text ? origin.bytes : await workspace.encode(change.movedFrom ?? change.path, text);
  return { bytes, text, mode };
}
