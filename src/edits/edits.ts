import path from 'node:path';
import type { ApplyOutcome, ChangeSet, Edits, FileChange, UndoOutcome } from '../domain/changes';
import { FreeCodeError, messageOf } from '../domain/errors';
import type { Clock } from '../domain/runtime';
import { withLock } from '../platform/lock';
import type { StagingServices } from './staging/draft';
import { stage } from './staging/stage';
import { changeBetween } from './transaction/content';
import { planChanges, planUndo } from './transaction/plan';
import { type SetRecord, type StoredFile, UndoStore } from './transaction/store';
import { recover, removeEmptyFolders, transact } from './transaction/transaction';

const MAX_UNDO_BYTES = 200 * 2 ** 20;

export interface EditsOptions extends StagingServices {
  /** Private to this workspace: the journal, the lock and the undo copies. */
  folder: string;
  clock: Pick<Clock, 'now'>;
  maxUndoBytes?: number;
}

export function createEdits(options: EditsOptions): Edits {
  const { workspace, folder, clock } = options;
  const store = new UndoStore(folder, options.maxUndoBytes ?? MAX_UNDO_BYTES);
  const locked = <T>(work: () => Promise<T>) => withLock(path.join(folder, 'write'), work);

  async function apply(taskId: string, set: ChangeSet): Promise<ApplyOutcome> {
    await recover(workspace, store);
    const { sets } = await store.readLedger(taskId);
    const proposed = (path: string) => set.files.find((file) => file.path === path);
    let record = sets.find((each) => each.id === set.id && each.state !== 'undone');
    if (!record) {
      const { writes, conflicts, merged } = await planChanges(workspace, set.files);
      if (conflicts.length > 0) return { kind: 'conflict', paths: conflicts };
      await transact(workspace, store, taskId, writes, (written) => {
        const files = written.files.map((file) => ({ ...file, movedFrom: proposed(file.path)?.movedFrom }));
        record = { ...written, files, id: set.id, at: clock.now(), merged, state: 'applied' };
        return [...sets.filter((each) => each.id !== set.id), record];
      });
    }
    const files = (await loadChanges(store, record?.files ?? [])).map((change) => ({
      ...change,
      flags: proposed(change.path)?.flags ?? [],
    }));
    return { kind: 'applied', files, merged: record?.merged ?? [] };
  }

  async function undo(taskId: string, changeSetId: string | undefined, force: boolean): Promise<UndoOutcome> {
    await recover(workspace, store);
    const { sets } = await store.readLedger(taskId);
    const chosen = choose(sets, changeSetId);
    if (chosen.length === 0) return { kind: 'nothing' };
    if (chosen.some((set) => set.state === 'expired')) {
      throw new FreeCodeError(
        'storage',
        'That change is too old to undo: its copies made room for newer ones.',
      );
    }
    const { writes, conflicts } = await planUndo(workspace, store, chosen, force);
    if (conflicts.length > 0) return { kind: 'conflict', paths: conflicts };
    await transact(workspace, store, taskId, writes, () =>
      sets.map((set) => (chosen.includes(set) ? { ...set, state: 'undone', files: [] } : set)),
    );
    await removeEmptyFolders(
      workspace,
      chosen.flatMap((set) => set.newFolders),
    );
    const paths = writes.map((write) => write.path).sort();
    return { kind: 'undone', paths, changeSetIds: chosen.map((set) => set.id) };
  }

  async function history(taskId: string, changeSetId?: string): Promise<FileChange[]> {
    const spans = new Map<string, StoredFile>();
    for (const file of choose((await store.readLedger(taskId)).sets, changeSetId).flatMap(
      (set) => set.files,
    )) {
      spans.set(file.absolute, { ...(spans.get(file.absolute) ?? file), after: file.after });
    }
    const differs = ({ before, after }: StoredFile) =>
      before?.bytes !== after?.bytes || before?.mode !== after?.mode;
    return loadChanges(store, [...spans.values()].filter(differs));
  }

  return {
    stage: (actions, stageOptions) => stage(options, actions, stageOptions),
    apply: (taskId, set) =>
      locked(() => apply(taskId, set)).catch((error: unknown) => ({
        kind: 'failed',
        reason: messageOf(error),
      })),
    undo: (taskId, { changeSetId, force = false }) => locked(() => undo(taskId, changeSetId, force)),
    history,
    recover: async () => ((await store.readJournal()) ? locked(() => recover(workspace, store)) : []),
  };
}

function choose(sets: SetRecord[], changeSetId: string | undefined): SetRecord[] {
  const hasEffect = (set: SetRecord) => set.state === 'expired' || set.files.length > 0;
  return sets.filter((set) => hasEffect(set) && (changeSetId ?? set.id) === set.id);
}

async function loadChanges(store: UndoStore, files: StoredFile[]): Promise<FileChange[]> {
  const changes: FileChange[] = [];
  for (const { path, movedFrom, before, after } of files) {
    const change = changeBetween(path, await store.load(before), await store.load(after));
    changes.push({ ...change, ...(movedFrom && { movedFrom }) });
  }
  return changes;
}
