import type { FileProposal } from '../../domain/approval';
import { joinMoves } from '../../edits/summary';
import type { OpenTask } from '../tasks/open-task';

/** What one change set did or would do; without an id, the whole task or its sandbox. */
export async function changesOf({ task, changes }: OpenTask, setId?: string): Promise<FileProposal[]> {
  const unwritten = [...task.previewed, ...task.typedVersions].find(({ id }) => id === setId);
  const files = unwritten?.files ?? (await changes.files(setId === undefined ? undefined : { setId }));
  return joinMoves(files).map(({ path, movedFrom, before, after }) => ({
    itemId: path,
    path,
    movedFrom,
    before,
    after,
  }));
}
