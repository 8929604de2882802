import type { Workspace } from '../../domain/workspace';
import { hashOf } from '../../platform/hash';

/** What `task.shown` keeps of a file, to tell later whether it is still what the model saw. */
export async function hashOfFile(workspace: Workspace, path: string): Promise<string> {
  const document = await workspace.readText(path).catch(() => undefined);
  return hashOf(document?.text ?? '');
}
