import type { FileChange } from '../../domain/changes';
import type { Workspace } from '../../domain/workspace';
import { weakensChecks } from './weakening';

/** How this piece of work, as a whole, bends the checks that were there. With `files`, it knows which those are. */
export async function bentChecks(
  changes: FileChange[],
  _files?: Pick<Workspace, 'listFiles' | 'readText'>,
): Promise<{ path: string; text: string }[]> {
  return changes.flatMap((change) => {
    const text = weakensChecks(change);
    return text ? { path: change.path, text } : [];
  });
}
