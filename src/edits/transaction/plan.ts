import type { FileChange } from '../../domain/changes';
import type { Workspace } from '../../domain/workspace';
import { hashOf } from '../../platform/hash';
import { mergeText } from '../merge';
import { locateWritable } from '../writable';
import { type Content, readContent, sameBytes } from './content';
import type { StoredFile, UndoStore } from './store';

export interface Write {
  path: string;
  absolute: string;
  before: Content | null;
  after: Content | null;
}

export interface Plan {
  writes: Write[];
  conflicts: string[];
}

const CONFLICT = Symbol('conflict');
type Resolution = Content | null | typeof CONFLICT;

function changesAnything({ before, after }: Write): boolean {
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
  const text = bothExist ? mergeText(base, latest, change.after) : base === latest ? change.after : undefined;
  if (text === undefined) return CONFLICT;
  const bytes =
    origin?.text === text ? origin.bytes : await workspace.encode(change.movedFrom ?? change.path, text);
  return { bytes, text, mode };
}

/** Takes the writes back newest first, so that what others did between them is kept. */
export async function planRevert(
  workspace: Workspace,
  store: UndoStore,
  files: StoredFile[],
  force: boolean,
): Promise<Plan & { movedOn: string[] }> {
  const writes = new Map<string, Write>();
  const conflicts = new Set<string>();
  const movedOn = new Set<string>();
  for (const file of files.toReversed()) {
    // A command may have written a secret file, which no edit could.
    const { absolute, link } = await workspace.locate(file.absolute);
    let write = writes.get(absolute);
    if (!write) {
      const now = await readContent(workspace, absolute);
      write = { path: file.path, absolute, before: now, after: now };
      writes.set(absolute, write);
    }
    const [original, written] = [await store.load(file.before), await store.load(file.after)];
    const reverted = await revert(workspace, absolute, write.after, written, original);
    const blocked = link || (reverted === CONFLICT && !force);
    // An ignored file, such as a local database, changes all the time and must not hold up the rest.
    if (blocked && file.ignored) movedOn.add(file.path);
    else if (blocked) conflicts.add(file.path);
    else write.after = reverted === CONFLICT ? original : reverted;
  }
  return {
    writes: [...writes.values()].filter(changesAnything),
    conflicts: [...conflicts],
    movedOn: [...movedOn],
  };
}

/** `now` without the change from `original` to `written`. */
async function revert(
  workspace: Workspace,
  path: string,
  now: Content | null,
  written: Content | null,
  original: Content | null,
): Promise<Resolution> {
  const mode = now && written?.mode === original?.mode ? now.mode : original?.mode;
  if (sameBytes(now, written) || sameBytes(now, original)) return original && { ...original, mode };
  if (now && sameBytes(written, original)) return { ...now, mode };
  const text = revertedText(now, written, original);
  return text === undefined ? CONFLICT : { bytes: await workspace.encode(path, text), text, mode };
}

export function revertedText(now: Content | null, written: Content | null, original: Content | null) {
  if (now?.text === undefined || written?.text === undefined || original?.text === undefined)
    return undefined;
  return mergeText(written.text, now.text, original.text);
}
