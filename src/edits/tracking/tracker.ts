import path from 'node:path';
import type { UserWrite, WatchedCommand } from '../../domain/changes';
import type { Clock } from '../../domain/runtime';
import { isSecretFile } from '../../domain/secret-files';
import type { Workspace } from '../../domain/workspace';
import { newId } from '../../platform/hash';
import type { UndoStore } from '../transaction/store';
import { adopt, keepVersion } from './adopt';
import { differencesSince } from './differences';
import { Disk } from './disk';
import { type FingerprintOptions, fingerprintOf } from './fingerprint';
import { takeSnapshot } from './snapshot';
import type { Survey } from './survey';
import { surveyFiles } from './survey';
import type { Meanwhile, StoredWatch } from './watch-files';
import { WatchFiles } from './watch-files';

const BEAT_MILLISECONDS = 1_000;

export interface TrackerOptions {
  workspace: Workspace;
  store: UndoStore;
  folder: string;
  /** What FreeCode itself writes below the project's roots. */
  ownFolders: string[];
  /** Nobody but the task writes these files. */
  exclusive: boolean;
  clock: Pick<Clock, 'now'>;
}

/** Finds out what commands write. Apart from `fingerprint` and `anyOpen`, call it only under the lock. */
export class Tracker {
  private readonly disk = new Disk();
  private readonly watches: WatchFiles;
  /** What only the process that began a watch has. */
  private readonly live = new Map<string, { inMemory: Map<string, Buffer>; heartbeat: NodeJS.Timeout }>();

  constructor(private readonly options: TrackerOptions) {
    this.watches = new WatchFiles(path.join(options.folder, 'watches'));
  }

  async fingerprint(options: FingerprintOptions): Promise<string> {
    return fingerprintOf(await this.survey(), options, this.disk, this.options.workspace.roots);
  }

  async anyOpen(): Promise<boolean> {
    return (await this.watches.openIds()).length > 0;
  }

  /** Gives the watch's id. */
  async begin(taskId: string, command: WatchedCommand): Promise<string> {
    const { watches } = this;
    const { inMemory, ...snapshot } = await takeSnapshot(await this.survey(), this.disk, watches);
    const id = newId();
    const others = await this.open();
    await watches.write({
      id,
      taskId,
      process: process.pid,
      command,
      startedAt: watches.fileTime(),
      ...snapshot,
    });
    await watches.tell(
      others.map((other) => other.id),
      [{ kind: 'command', taskId, title: command.title }],
    );
    await watches.tell(
      [id],
      others.map((other) => ({ kind: 'command', taskId: other.taskId, title: other.command.title })),
    );
    this.live.set(id, {
      inMemory,
      heartbeat: setInterval(() => watches.beat(id), BEAT_MILLISECONDS).unref(),
    });
    return id;
  }

  /** Adds what the command wrote to its task's record, and names the files that count. */
  async end(id: string, { doubtful = false, endedAt = Date.now() } = {}): Promise<string[]> {
    const { workspace, store, clock } = this.options;
    const live = this.live.get(id);
    clearInterval(live?.heartbeat);
    this.live.delete(id);
    const watch = await this.watches.read(id);
    if (!watch) return [];
    const { taskId, command } = watch;
    const readCopy = (hash: string) => live?.inMemory.get(hash) ?? this.watches.readCopy(hash);
    const differences = await differencesSince(watch, await this.survey(), this.disk, readCopy);
    const [heard, record] = await Promise.all([this.watches.heard(id), store.readRecord(taskId)]);
    const circumstances = {
      exclusive: this.options.exclusive,
      title: command.title,
      rivals: heard.flatMap((event) =>
        event.kind === 'command' && event.taskId !== taskId ? event.title : [],
      ),
      milliseconds: endedAt - watch.startedAt,
      lastAlive: live ? undefined : this.watches.lastBeat(id),
      doubtful: doubtful || (!live && command.inBackground),
    };
    const known = new Set(record.sets.flatMap(({ files }) => files.map(({ absolute }) => absolute)));
    const adopted = await adopt(differences, { workspace, store, watch, heard, circumstances, known });
    const changed = [...adopted.files, ...adopted.unrecorded];
    // A kill may have come between the record and the closing of the watch.
    if (changed.length > 0 && !record.sets.some((set) => set.id === id)) {
      const origin = { command: command.title, byCheck: command.isCheck };
      record.sets.push({ id, at: clock.now(), merged: [], state: 'applied', ...origin, ...adopted });
      await store.writeRecord(record);
    }
    await this.watches.close(watch);
    const counted = adopted.files.filter(({ unticked }) => !unticked);
    await this.tellOthers(counted.map(({ absolute, after }) => ({ kind: 'write', absolute, after })));
    if (changed.length > 0) await store.trim(taskId);
    return [...new Set(changed.filter(({ unticked }) => !unticked).map((file) => file.path))];
  }

  /** Ends the watches of processes that died, and names their tasks. */
  async recover(): Promise<string[]> {
    const abandoned = (await this.open()).filter(
      (watch) => !this.live.has(watch.id) && this.watches.isAbandoned(watch),
    );
    for (const { id } of abandoned) await this.end(id);
    return abandoned.map(({ taskId }) => taskId);
  }

  /** Keeps these writes out of the record of every command that is running. */
  async tellOthers(events: Meanwhile[]): Promise<void> {
    await this.watches.tell(await this.watches.openIds(), events);
  }

  async noteUserWrite({ absolute, saved }: UserWrite): Promise<void> {
    const { workspace, store } = this.options;
    if (!saved || isSecretFile(absolute.replaceAll(path.sep, '/')))
      return this.tellOthers([{ kind: 'handled', absolute }]);
    const mode = this.disk.see(absolute)?.mode;
    const keep = (bytes: Uint8Array | null) =>
      keepVersion(workspace, store, absolute, bytes && { bytes, mode });
    const before = saved.before === undefined ? undefined : await keep(saved.before);
    await this.tellOthers([{ kind: 'write', absolute, before, after: await keep(saved.after) }]);
  }

  private async open(): Promise<StoredWatch[]> {
    const read = await Promise.all((await this.watches.openIds()).map((id) => this.watches.read(id)));
    return read.filter((watch) => watch !== undefined);
  }

  private survey(): Promise<Survey> {
    return surveyFiles(this.options.workspace.roots, this.options.ownFolders);
  }
}
