import type { FileChange } from '../domain/changes';
import type { Task, Work } from '../domain/task';
import type { Workspace } from '../domain/workspace';
import { weakensChecks } from '../verify/tampering/weakening';
import { markRelevant } from './prompt/next-prompt';
import { guardsChecks } from './tree';

/** `before` is undefined where the earlier text is not known, and null for a new file. */
export function noteChanged(task: Task, path: string, before: string | null | undefined): void {
  const { work } = task;
  markRelevant(task, [{ path }]);
  task.shown.files = task.shown.files.map((file) => (file.path === path ? { ...file, hash: '' } : file));
  work.testChangesAccepted = false;
  if (work.changed.includes(path)) return;
  work.changed.push(path);
  if (before === null || (before !== undefined && guardsChecks(path, before))) {
    work.originals.push({ path, text: before });
  }
}

/** Judged from the start of the work, so that mending a test that the task itself added is no offence. */
export function weakening(work: Work, change: FileChange): string | undefined {
  const original = work.originals.find(({ path }) => path === change.path);
  return weakensChecks(original ? { ...change, before: original.text } : change);
}

export async function weakenedChecks(work: Work, workspace: Workspace): Promise<string[]> {
  if (work.testChangesAccepted) return [];
  const findings = await Promise.all(
    work.originals.map(async ({ path, text }) => {
      const now = await workspace.readText(path).catch(() => undefined);
      return weakensChecks({ path, before: text, after: now?.text ?? null, flags: [] });
    }),
  );
  return findings.filter((finding) => finding !== undefined);
}
