import { FreeCodeError } from '../../domain/errors';
import { isSecretFile } from '../../domain/secret-files';
import { readStatus } from './objects';
import { pathOf, type Repository } from './repository';
import type { ScratchIndex } from './scratch-index';

/**
 * Tells the files that a commit hook must not stage, as `git add` after a formatter does: they hold more than
 * the commit. Call it before the hooks run, since they may rewrite files.
 */
export async function offLimitsToHooks(
  repository: Repository,
  index: ScratchIndex,
): Promise<(name: string) => boolean> {
  const status = await readStatus(repository, [], index.env);
  const unstaged = new Set(status.filter((file) => file.unstaged).map(({ name }) => name));
  return (name) => unstaged.has(name) || isSecretFile(name);
}

export function stagedByHook(repository: Repository, names: string[], outcome: string): FreeCodeError {
  const paths = names.map((name) => pathOf(repository, name)).join(', ');
  return new FreeCodeError(
    'conflict',
    `A commit hook staged ${paths}, with changes that are not the task's, so ${outcome}. Set those changes aside or alter the hook, and try again.`,
  );
}
