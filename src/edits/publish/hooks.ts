import { FreeCodeError } from '../../domain/errors';
import { isSecretFile } from '../../domain/secret-files';
import { readBlobs, readStatus, type Updates } from './objects';
import type { Draft, PlannedFile } from './plan';
import { pathOf, type Repository } from './repository';
import type { ScratchIndex } from './scratch-index';
import { lineGains } from './task-lines';

/**
 * A commit hook may stage the user's work, as `git add` after a formatter does. Call this before the hooks run.
 * The function that it gives takes what they changed, and names the files where that happened.
 */
export async function watchHooks(
  { repository, contents }: Draft,
  index: ScratchIndex,
  files: PlannedFile[],
): Promise<(byHooks: Updates) => Promise<string[]>> {
  const readUnstaged = async () => {
    const status = await readStatus(repository, [], index.env);
    return new Set(status.filter(({ unstaged }) => unstaged).map(({ name }) => name));
  };
  const unstaged = await readUnstaged();
  const ownLines = new Map<string, Map<string, number>>();
  for (const { name, after } of files) {
    if (!after || !unstaged.has(name)) continue;
    ownLines.set(name, lineGains(after.text, (await contents.onDisk(name))?.text ?? null));
  }
  // lint-staged sets the user's lines aside while it formats a file, and puts them back unstaged.
  async function keptApart(name: string, id: string | undefined): Promise<boolean> {
    const [own, planned] = [ownLines.get(name), files.find((file) => file.name === name)?.after];
    if (!own || !planned || !id || !(await readUnstaged()).has(name)) return false;
    const gained = lineGains(planned.text, (await readBlobs(repository, [id])).get(id) ?? null);
    return ![...gained.keys()].some((line) => own.has(line) && /\w/.test(line));
  }
  return async (byHooks) => {
    const foreign = [];
    for (const [name, entry] of byHooks) {
      if (isSecretFile(name) || (unstaged.has(name) && !(await keptApart(name, entry?.id))))
        foreign.push(name);
    }
    return foreign;
  };
}

export function stagedByHook(repository: Repository, names: string[], outcome: string): FreeCodeError {
  const paths = names.map((name) => pathOf(repository, name)).join(', ');
  return new FreeCodeError(
    'conflict',
    `A commit hook staged ${paths}, with changes that are not the task's, so ${outcome}. Set those changes aside or alter the hook, and try again.`,
  );
}
