import path from 'node:path';
import type { Edits } from '../domain/changes';
import { Emitter } from '../domain/lifecycle';
import { Queue } from '../domain/queue';
import type { Clock } from '../domain/runtime';
import { withLock } from '../platform/lock';
import type { RecordKeeping } from './record/task-record';
import { lastUndoOf, RecordedChanges } from './record/task-record';
import type { StagingServices } from './staging/draft';
import { Tracker } from './tracking/tracker';
import { UndoStore } from './transaction/store';
import { recover } from './transaction/transaction';

const MAX_UNDO_BYTES = 200 * 2 ** 20;

export interface EditsOptions extends StagingServices {
  /** Private to this workspace: the records, the journal, the lock and the undo copies. */
  folder: string;
  /** What FreeCode itself writes below the project's roots, which is no task's change. */
  ownFolders?: string[];
  /** Nobody but the task writes these files. */
  exclusive?: boolean;
  clock: Pick<Clock, 'now'>;
  maxUndoBytes?: number;
}

export function createEdits(options: EditsOptions): Edits {
  const { workspace, folder, clock, ownFolders = [], exclusive = false } = options;
  const store = new UndoStore(folder, options.maxUndoBytes ?? MAX_UNDO_BYTES);
  const tracker = new Tracker({ workspace, store, folder, ownFolders, exclusive, clock });
  const changed = new Emitter<string>();
  // The lock keeps other processes out. The queue keeps a user's save ahead of the command's end that follows it.
  const turns = new Queue();
  const locked = <T>(work: () => Promise<T>) => turns.run(() => withLock(path.join(folder, 'write'), work));

  async function recoverAll(): Promise<string[]> {
    const rolledBack = await recover(workspace, store);
    for (const taskId of await tracker.recover()) changed.emit(taskId);
    return rolledBack;
  }

  const keeping: RecordKeeping = {
    staging: options,
    store,
    tracker,
    clock,
    change: (taskId, work) => locked(() => recoverAll().then(work)).finally(() => changed.emit(taskId)),
  };

  return {
    of: (taskId) => new RecordedChanges(taskId, keeping),
    onChange: changed.subscribe,
    noteUserWrite: (write) =>
      turns.run(async () => {
        if (await tracker.anyOpen())
          await withLock(path.join(folder, 'write'), () => tracker.noteUserWrite(write));
      }),
    lastUndone: async () => lastUndoOf((await store.allRecords()).records).taskId,
    recover: async () => ((await store.readJournal()) || (await tracker.anyOpen()) ? locked(recoverAll) : []),
    dispose: () => turns.drained(),
  };
}

/** Asks a folder of records without opening the files that they are about. */
export async function hasChangeSets(folder: string, taskId: string): Promise<boolean> {
  return (await new UndoStore(folder, MAX_UNDO_BYTES).readRecord(taskId)).sets.some(
    ({ state }) => state !== 'undone',
  );
}
