import { FreeCodeError } from '../domain/errors';
import { isSecretFile } from '../domain/secret-files';
import type { Location, Workspace } from '../domain/workspace';

/** Says why no change set may touch the file, whatever the user has approved. */
export function whyProtected(path: string): string | undefined {
  if (isSecretFile(path)) return `${path} holds secrets, so FreeCode neither reads nor writes it.`;
  return /(^|\/)\.git(\/|$)/i.test(path)
    ? `${path} belongs to git, so FreeCode does not write it.`
    : undefined;
}

export async function locateWritable(workspace: Workspace, path: string): Promise<Location> {
  const location = await workspace.locate(path);
  const reason = whyProtected(location.path) ?? (location.link && whyProtected(path));
  if (reason) throw new FreeCodeError('usage', reason);
  return location;
}
