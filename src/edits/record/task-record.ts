import type { FileAction } from '../../domain/actions';
import type {
  ApplyOutcome,
  ChangeFilter,
  ChangeSet,
  FileChange,
  Original,
  RecordedSet,
  RecordedWork,
  RecordedWrite,
  RevertOutcome,
  StageOptions,
  TaskChanges,
  Watch,
  WatchedCommand,
} from '../../domain/changes';
import { FreeCodeError, messageOf } from '../../domain/errors';
import type { Clock } from '../../domain/runtime';
import type { Workspace } from '../../domain/workspace';
import { askGit } from '../../platform/git';
import { newId } from '../../platform/hash';
import { placeIn } from '../../platform/workspace/locate';
import type { StagingServices } from '../staging/draft';
import { stage } from '../staging/stage';
import { NO_COPY } from '../tracking/differences';
import type { Tracker } from '../tracking/tracker';
import { saveNotebooks } from '../transaction/content';
import { planChanges, type Write } from '../transaction/plan';
import {
  type Overwrite,
  overwrittenBy,
  planRevert,
  type Reverting,
  type RevertPlan,
} from '../transaction/revert-plan';
import type { SetRecord, StoredFile, StoredWrites, TaskRecord, UndoStore } from '../transaction/store';
import { removeEmptyFolders, transact } from '../transaction/transaction';
import { netChanges } from './net-changes';

/** What the records of one workspace share. */
export interface RecordKeeping {
  staging: StagingServices;
  store: UndoStore;
  tracker: Tracker;
  clock: Pick<Clock, 'now'>;
  /** Runs `work` under the lock, after what a crash left is put right, and announces the change. */
  change<T>(taskId: string, work: () => Promise<T>): Promise<T>;
}

const ticked = <T extends { unticked?: boolean }>(files: T[]) => files.filter(({ unticked }) => !unticked);
const standing = ({ sets }: TaskRecord) => sets.filter(({ state }) => state !== 'undone');
const standingAfter = (record: TaskRecord, afterSets?: string[]) =>
  standing(record).filter(({ id, byCheck }) => !afterSets || !(byCheck || afterSets.includes(id)));
const filesOf = (sets: SetRecord[]) => sets.flatMap((set) => ticked(set.files));
const unrecordedOf = (sets: SetRecord[]) => sets.flatMap((set) => ticked(set.unrecorded));

export class RecordedChanges implements TaskChanges {
  private readonly workspace: Workspace;
  private readonly store: UndoStore;

  constructor(
    private readonly taskId: string,
    private readonly keeping: RecordKeeping,
  ) {
    this.workspace = keeping.staging.workspace;
    this.store = keeping.store;
  }

  stage(actions: FileAction[], options: StageOptions): Promise<ChangeSet> {
    return stage(this.keeping.staging, actions, options);
  }

  apply(set: ChangeSet): Promise<ApplyOutcome> {
    return this.change((record) => this.write(record, set)).catch((error: unknown) => ({
      kind: 'failed',
      reason: messageOf(error),
    }));
  }

  async watch(command: WatchedCommand): Promise<Watch> {
    const { tracker } = this.keeping;
    const id = await this.change(async (record) => {
      if (!command.isCheck) await this.noteActing(record);
      return tracker.begin(this.taskId, command);
    }).catch((cause: unknown) => {
      const message = `It was not run, because what it changes could not be undone: ${messageOf(cause)}`;
      throw new FreeCodeError('storage', message, { cause });
    });
    return {
      end: (options) => {
        const endedAt = Date.now();
        return this.change(() => tracker.end(id, { ...options, endedAt }));
      },
    };
  }

  async files({ setId, afterSets }: ChangeFilter = {}): Promise<FileChange[]> {
    const record = await this.read();
    const one = record.sets.find(({ id }) => id === setId);
    if (setId !== undefined) return netChanges(this.store, one?.files ?? [], one?.unrecorded);
    const sets = standingAfter(record, afterSets);
    return netChanges(this.store, filesOf(sets), unrecordedOf(sets));
  }

  async sets(): Promise<RecordedSet[]> {
    return (await this.read()).sets.map(({ id, state, command, files, unrecorded }) => ({
      id,
      undone: state === 'undone',
      paths: [...new Set(ticked([...files, ...unrecorded]).map(({ path }) => path))],
      expired: state === 'expired',
      command,
      unticked: [...files, ...unrecorded].filter(({ unticked }) => unticked).map(({ path }) => path),
      uncommitted: ticked([...files, ...unrecorded]).some(({ commit }) => commit === undefined),
    }));
  }

  hasActed(): Promise<boolean> {
    return this.store.hasRecord(this.taskId);
  }

  async recorded(): Promise<RecordedWork> {
    const sets = standing(await this.read());
    if (sets.some(({ state }) => state === 'expired'))
      throw new FreeCodeError(
        'storage',
        "This task's copies made room for newer ones, so its lines are not known.",
      );
    const writes: RecordedWrite[] = [];
    for (const { files } of sets) {
      for (const { absolute, movedFrom, before, after } of ticked(files)) {
        const source = files.find(({ path }) => path === movedFrom)?.absolute;
        writes.push({
          absolute,
          movedFrom: source,
          before: await this.store.load(before),
          after: await this.store.load(after),
        });
      }
    }
    return { writes, unrecorded: unrecordedOf(sets).map(({ absolute }) => absolute) };
  }

  async originals(afterSets: string[]): Promise<Original[]> {
    const files = filesOf(standingAfter(await this.read(), afterSets));
    // Half of a later edit could fail a check by itself, and pass for a proof.
    const { writes } = await planRevert(this.reverting('files'), files);
    return writes.map(({ path, absolute, after }) => ({ path, absolute, version: after }));
  }

  async tree(asChecked?: Original[]): Promise<string> {
    const edited = standing(await this.read()).filter(({ command }) => command === undefined);
    return this.keeping.tracker.fingerprint({
      also: filesOf(edited).map(({ absolute }) => absolute),
      asChecked,
    });
  }

  tick(given: string, isTicked: boolean, setId?: string): Promise<void> {
    return this.change(async (record) => {
      const sets = standing(record).filter(
        ({ id, command }) => command !== undefined && (setId ?? id) === id,
      );
      const all = sets.flatMap((set) => [...set.files, ...set.unrecorded]);
      const path = all.some((file) => file.path === given)
        ? given
        : (await this.workspace.locate(given)).path;
      // Both ends of a move go together.
      const moves = sets
        .flatMap((set) => set.files)
        .filter((file) => file.movedFrom && [file.path, file.movedFrom].includes(path));
      const names = [path, ...moves.flatMap((file) => [file.path, file.movedFrom])];
      const files = all.filter((file) => names.includes(file.path));
      if (files.length === 0) throw new FreeCodeError('usage', `No command of this task changed ${given}.`);
      for (const file of files) file.unticked = !isTicked || undefined;
      await this.store.writeRecord(record);
    });
  }

  noteUnrecorded(paths: string[]): Promise<void> {
    return this.change(async (record) => {
      const known = record.sets.flatMap((set) => [...set.files, ...set.unrecorded]).map(({ path }) => path);
      const unrecorded = [];
      for (const path of paths.filter((each) => !known.includes(each))) {
        const place = await this.workspace.locate(path).catch(() => undefined);
        if (place) unrecorded.push({ path, absolute: place.absolute, why: NO_COPY });
      }
      if (unrecorded.length === 0) return;
      const set = {
        id: newId(),
        at: this.keeping.clock.now(),
        command: '',
        files: [],
        newFolders: [],
        merged: [],
      };
      await this.store.writeRecord({
        ...record,
        sets: [...record.sets, { ...set, state: 'applied', unrecorded }],
      });
    });
  }

  noteCommitted(commits: ReadonlyMap<string, string | null>): Promise<void> {
    return this.change(async (record) => {
      const sets = standing(record);
      for (const file of [...filesOf(sets), ...unrecordedOf(sets)])
        file.commit ??= commits.get(file.absolute);
      if (sets.length > 0) await this.store.writeRecord(record);
    });
  }

  undo({ changeSetId, force = false }: { changeSetId?: string; force?: boolean }): Promise<RevertOutcome> {
    return this.change(async (record) => {
      const chosen = standing(record).filter(
        (set) =>
          (changeSetId ?? set.id) === set.id &&
          (set.state === 'expired' || filesOf([set]).length + unrecordedOf([set]).length > 0),
      );
      if (chosen.length === 0) return { kind: 'nothing' };
      if (chosen.some((set) => set.state === 'expired'))
        throw new FreeCodeError(
          'storage',
          'That change is too old to undo: its copies made room for newer ones.',
        );
      const order = lastUndoOf((await this.store.allRecords()).records).order + 1;
      const setIds = chosen.map(({ id }) => id);
      const left = [
        ...unrecordedOf(chosen).map(({ path, why }) => `${path}: ${why}.`),
        ...chosen
          .flatMap(({ files }) => files.filter(({ unticked }) => unticked))
          .map(({ path }) => `${path}: It does not count as this task's change.`),
      ];
      const newFolders = chosen.flatMap((set) => set.newFolders);
      const plan = await this.planRevert(filesOf(chosen), force);
      const outcome = await this.revert(
        { ...plan, left: [...left, ...plan.left] },
        newFolders,
        (written) => ({
          ...record,
          sets: withState(record.sets, setIds, 'undone'),
          undos: [...record.undos, { ...written, order, setIds }],
        }),
      );
      if (outcome.kind !== 'reverted') return outcome;
      const commits = await this.commitsHolding(
        filesOf(chosen).filter(({ path }) => outcome.paths.includes(path)),
      );
      return commits.length > 0 ? { ...outcome, commits } : outcome;
    });
  }

  redo({ force = false }: { force?: boolean }): Promise<RevertOutcome> {
    return this.change(async (record) => {
      const undo = record.undos.at(-1);
      if (!undo) return { kind: 'nothing' };
      const plan = await this.planRevert(undo.files, force);
      const sets = withState(record.sets, undo.setIds, 'applied');
      const redone = sets.filter(({ id }) => undo.setIds.includes(id));
      const lost = force ? await overwrittenBy(this.reverting('overlaps'), plan.writes, filesOf(redone)) : [];
      return this.revert(plan, undo.newFolders, () => ({
        ...record,
        sets: withOverwritten(sets, redone, lost),
        undos: record.undos.slice(0, -1),
      }));
    });
  }

  async canRedo(): Promise<boolean> {
    return (await this.read()).undos.length > 0;
  }

  /** Those that the user has not since taken off their branch. */
  private async commitsHolding(files: StoredFile[]): Promise<string[]> {
    const held: string[] = [];
    for (const [commit, absolute] of new Map(files.map((file) => [file.commit, file.absolute]))) {
      const folder = placeIn(this.workspace.roots, absolute)?.root.folder;
      if (!commit || !folder) continue;
      if ((await askGit(folder, ['merge-base', '--is-ancestor', commit, 'HEAD'])) !== undefined)
        held.push(commit);
    }
    return held;
  }

  private read(): Promise<TaskRecord> {
    return this.store.readRecord(this.taskId);
  }

  private change<T>(work: (record: TaskRecord) => Promise<T>): Promise<T> {
    return this.keeping.change(this.taskId, async () => work(await this.read()));
  }

  /** From here on an undo stops at this task, even if a kill leaves it without changes. */
  private async noteActing(record: TaskRecord): Promise<void> {
    if (!(await this.hasActed())) await this.store.writeRecord(record);
  }

  private async write(record: TaskRecord, set: ChangeSet): Promise<ApplyOutcome> {
    const proposed = (path: string) => set.files.find((file) => file.path === path);
    let written = standing(record).find(({ id }) => id === set.id);
    if (!written) {
      await saveNotebooks(
        this.workspace,
        set.files.map(({ path }) => path),
      );
      const { writes, conflicts, merged } = await planChanges(this.workspace, set.files);
      if (conflicts.length > 0) return { kind: 'conflict', paths: conflicts };
      await this.transact(writes, ({ files, newFolders }) => {
        const withMoves = files.map((file) => ({ ...file, movedFrom: proposed(file.path)?.movedFrom }));
        written = {
          id: set.id,
          at: this.keeping.clock.now(),
          state: 'applied',
          files: withMoves,
          newFolders,
          merged,
          unrecorded: [],
        };
        const undos = record.undos.filter(({ setIds }) => !setIds.includes(set.id));
        return { ...record, undos, sets: [...record.sets.filter(({ id }) => id !== set.id), written] };
      });
    }
    const changes = await netChanges(this.store, written?.files ?? []);
    const files = changes.map((change) => ({ ...change, flags: proposed(change.path)?.flags ?? [] }));
    return { kind: 'applied', files, merged: written?.merged ?? [] };
  }

  private reverting(overwrite: Overwrite): Reverting {
    return { workspace: this.workspace, store: this.store, overwrite };
  }

  private async planRevert(files: StoredFile[], force: boolean): Promise<RevertPlan> {
    await saveNotebooks(
      this.workspace,
      files.map(({ absolute }) => absolute),
    );
    return planRevert(this.reverting(force ? 'overlaps' : 'nothing'), files);
  }

  private async revert(
    { writes, conflicts, left }: RevertPlan,
    newFolders: string[],
    record: (written: StoredWrites) => TaskRecord,
  ): Promise<RevertOutcome> {
    if (conflicts.length > 0) return { kind: 'conflict', paths: conflicts };
    await this.transact(writes, record);
    await removeEmptyFolders(this.workspace, newFolders);
    return { kind: 'reverted', paths: writes.map(({ path }) => path).sort(), left: [...new Set(left)] };
  }

  private async transact(writes: Write[], record: (written: StoredWrites) => TaskRecord): Promise<void> {
    const written = await transact(this.workspace, this.store, this.taskId, writes, record);
    // An unsaved buffer was never on the disk, so it says nothing of what a command had written there.
    const wasUnsaved = (file: StoredFile) =>
      writes.some(({ absolute, before }) => absolute === file.absolute && before?.unsaved);
    await this.keeping.tracker.tellOthers(
      written.map((file) => ({
        kind: 'write',
        absolute: file.absolute,
        before: wasUnsaved(file) ? undefined : file.before,
        after: file.after,
      })),
    );
  }
}

function withState(sets: SetRecord[], ids: string[], state: SetRecord['state']): SetRecord[] {
  return sets.map((set) => (ids.includes(set.id) ? { ...set, state } : set));
}

/** What a forced redo overwrote counts as its first write, and the redo as the task's last, so that an undo brings it back. */
function withOverwritten(sets: SetRecord[], redone: SetRecord[], lost: StoredFile[]): SetRecord[] {
  if (lost.length === 0) return sets;
  const firstToWrite = ({ absolute }: StoredFile) =>
    redone.find((set) => filesOf([set]).some((file) => file.absolute === absolute)) ?? redone[0];
  return [
    ...sets.filter((set) => !redone.includes(set)),
    ...redone.map((set) => ({
      ...set,
      files: [...lost.filter((file) => firstToWrite(file) === set), ...set.files],
    })),
  ];
}

export function lastUndoOf(records: TaskRecord[]): { order: number; taskId?: string } {
  const undos = records.flatMap(({ taskId, undos }) => undos.map(({ order }) => ({ order, taskId })));
  return undos.sort((a, b) => b.order - a.order)[0] ?? { order: 0 };
}
