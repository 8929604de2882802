import type { Workspace } from '../../domain/workspace';
import { importsInUse } from '../revert/imports-in-use';
import { forcedText, revertedText } from '../revert/text';
import { type Content, readContent, readSaved, sameBytes } from './content';
import { changesAnything, type Plan, type Write } from './plan';
import type { StoredFile, UndoStore } from './store';

/** What gives way where a later edit overlaps: nothing, that edit, or all later edits of its file. */
export type Overwrite = 'nothing' | 'overlaps' | 'files';

export interface Reverting {
  workspace: Workspace;
  store: UndoStore;
  overwrite: Overwrite;
}

export interface RevertPlan extends Plan {
  /** What stays, and why. */
  left: string[];
}

type Step = Pick<StoredFile, 'before' | 'after' | 'ignored'> & { isLink?: boolean };
type Place = Pick<Write, 'path' | 'absolute'>;

/** Takes the writes back newest first, so that what others did between them is kept. */
export async function planRevert(reverting: Reverting, files: StoredFile[]): Promise<RevertPlan> {
  const { workspace } = reverting;
  const byFile = new Map<string, { path: string; steps: Step[] }>();
  for (const { path, ignored, ...file } of files.toReversed()) {
    // A command may have written a secret file, which no edit could.
    const { absolute, link } = await workspace.locate(file.absolute);
    const history = byFile.get(absolute) ?? { path, steps: [] };
    history.steps.push({ before: file.before, after: file.after, ignored, isLink: Boolean(link) });
    byFile.set(absolute, history);
  }
  const plan = { writes: [] as Write[], conflicts: [] as string[], left: [] as string[] };
  for (const [absolute, { path, steps }] of byFile) {
    const now = await readContent(workspace, absolute);
    let reverted = await revertSteps(reverting, { path, absolute }, now, steps);
    if (now?.unsaved) {
      // A command writes to the disk, so a buffer that was unsaved by then holds nothing of its change.
      const saved = await readSaved(workspace, absolute);
      if (!saved || (reverted.blocked.length === 0 && sameBytes(now, reverted.write.after))) {
        reverted = await revertSteps(reverting, { path, absolute }, saved, steps);
        reverted.write.pastBuffer = true;
      }
    }
    const { write, blocked, imports } = reverted;
    // An ignored file, such as a local database, changes all the time and must not hold up the rest.
    if (blocked.some(({ ignored }) => ignored))
      plan.left.push(`${path}: Git ignores it, and it has changed since.`);
    if (blocked.some(({ ignored }) => !ignored)) plan.conflicts.push(path);
    plan.left.push(...imports.map((line) => `${path}: \`${line.trim()}\`, which later lines use.`));
    if (changesAnything(write)) plan.writes.push(write);
  }
  return plan;
}

/** What a forced redo of `files` destroys with its `writes`: each file's way from now to where the next undo would end. */
export async function overwrittenBy(
  reverting: Reverting,
  writes: Write[],
  files: StoredFile[],
): Promise<StoredFile[]> {
  const { store } = reverting;
  const lost: StoredFile[] = [];
  for (const { path, absolute, before, after } of writes) {
    const steps = files.filter((file) => file.absolute === absolute).reverse();
    const undone = (await revertSteps(reverting, { path, absolute }, after, steps)).write.after;
    if (sameBytes(before, undone)) continue;
    lost.push({ path, absolute, before: await store.keep(before), after: await store.keep(undone) });
  }
  return lost;
}

async function revertSteps(reverting: Reverting, place: Place, now: Content | null, steps: Step[]) {
  const { store } = reverting;
  const write: Write = { ...place, before: now, after: now };
  const blocked: Step[] = [];
  const imports: string[] = [];
  for (const step of steps) {
    const [original, written] = [await store.load(step.before), await store.load(step.after)];
    const reverted = step.isLink ? undefined : await revert(reverting, place, write.after, written, original);
    if (reverted) write.after = reverted.content;
    else blocked.push(step);
    imports.push(...(reverted?.imports ?? []));
  }
  return { write, blocked, imports };
}

/** `now` without the change from `original` to `written`, and the imports that had to stay. Undefined for a conflict. */
async function revert(
  { workspace, overwrite }: Reverting,
  { path, absolute }: Place,
  now: Content | null,
  written: Content | null,
  original: Content | null,
): Promise<{ content: Content | null; imports?: string[] } | undefined> {
  const mode = now && written?.mode === original?.mode ? now.mode : original?.mode;
  if (sameBytes(now, written) || sameBytes(now, original))
    return { content: original && { ...original, mode } };
  if (now && sameBytes(written, original)) return { content: { ...now, mode } };
  const whole = overwrite === 'nothing' ? undefined : { content: original };
  if (now?.text === undefined || written?.text === undefined || original?.text === undefined) return whole;
  const versions = { path, now: now.text, written: written.text, original: original.text };
  const plain = revertedText(versions) ?? (overwrite === 'overlaps' ? forcedText(versions) : undefined);
  if (plain === undefined) return whole;
  const needed = importsInUse(versions, plain);
  const withImports = needed && revertedText({ ...versions, original: needed.original });
  const text = withImports ?? plain;
  const content = { bytes: await workspace.encode(absolute, text), text, mode };
  return { content, imports: text === plain ? [] : needed?.lines };
}
