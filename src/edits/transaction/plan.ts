import type { FileChange } from '../../domain/changes';
import { isNotebook } from '../../domain/notebook';
import type { Workspace } from '../../domain/workspace';
import { hashOf } from '../../platform/hash';
import { mergeText } from '../merge';
import { mergeWithoutAdditions } from '../merge-additions';
import { mergeNotebook } from '../staging/notebooks';
import { locateWritable } from '../writable';
import { type Content, readContent, readSaved, sameBytes } from './content';
import type { StoredFile, UndoStore } from './store';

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
  const merge = isNotebook(change.path) ? mergeNotebook : mergeText;
  const text = bothExist ? merge(base, latest, change.after) : base === latest ? change.after : undefined;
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
  const byFile = new Map<string, { path: string; steps: Step[] }>();
  for (const { path, ignored, ...file } of files.toReversed()) {
    // A command may have written a secret file, which no edit could.
    const { absolute, link } = await workspace.locate(file.absolute);
    const history = byFile.get(absolute) ?? { path, steps: [] };
    history.steps.push({ before: file.before, after: file.after, ignored, isLink: Boolean(link) });
    byFile.set(absolute, history);
  }
  const plan = { writes: [] as Write[], conflicts: [] as string[], movedOn: [] as string[] };
  for (const [absolute, { path, steps }] of byFile) {
    const from = async (before: Content | null) => {
      const { after, blocked } = await revertSteps(workspace, store, absolute, before, steps, force);
      return { write: { path, absolute, before, after }, blocked };
    };
    const now = await readContent(workspace, absolute);
    let { write, blocked }: { write: Write; blocked: Step[] } = await from(now);
    if (now?.unsaved) {
      // A command writes to the disk, so a buffer that was unsaved by then holds nothing of its change.
      const saved = await readSaved(workspace, absolute);
      if (!saved || (blocked.length === 0 && sameBytes(now, write.after))) {
        const onDisk = await from(saved);
        [write, blocked] = [{ ...onDisk.write, pastBuffer: true }, onDisk.blocked];
      }
    }
    // An ignored file, such as a local database, changes all the time and must not hold up the rest.
    if (blocked.some(({ ignored }) => ignored)) plan.movedOn.push(path);
    if (blocked.some(({ ignored }) => !ignored)) plan.conflicts.push(path);
    if (changesAnything(write)) plan.writes.push(write);
  }
  return plan;
}

type Step = Pick<StoredFile, 'before' | 'after' | 'ignored'> & { isLink: boolean };

async function revertSteps(
  workspace: Workspace,
  store: UndoStore,
  absolute: string,
  now: Content | null,
  steps: Step[],
  force: boolean,
): Promise<{ after: Content | null; blocked: Step[] }> {
  let after = now;
  const blocked: Step[] = [];
  for (const step of steps) {
    const [original, written] = [await store.load(step.before), await store.load(step.after)];
    const reverted = await revert(workspace, absolute, after, written, original);
    if (step.isLink || (reverted === CONFLICT && !force)) blocked.push(step);
    else after = reverted === CONFLICT ? original : reverted;
  }
  return { after, blocked };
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
  return (
    mergeText(written.text, now.text, original.text) ??
    mergeWithoutAdditions(written.text, now.text, original.text)
  );
}
