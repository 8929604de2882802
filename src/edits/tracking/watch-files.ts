import fs from 'node:fs';
import { readdir, rm, utimes } from 'node:fs/promises';
import path from 'node:path';
import { z } from 'zod';
import { hashOf } from '../../platform/hash';
import { isAlive } from '../../platform/lock';
import {
  appendPrivateFile,
  makePrivateFolder,
  readIfPresent,
  unlessMissing,
  writePrivateFile,
} from '../../platform/private-files';
import { readStoredJson, toStoredJson } from '../../platform/stored-json';
import { storedContent } from '../transaction/store';
import { lookAt, readIfAble, sighting } from './disk';

const ID_OF_WATCH = /^(\w+)\.json$/;
/** A watch whose process id is in use but that has been silent this long belongs to an earlier boot. */
const SILENT_MILLISECONDS = 10 * 60_000;

const storedWatch = z.object({
  id: z.string(),
  taskId: z.string(),
  process: z.number(),
  command: z.object({
    title: z.string(),
    isCheck: z.boolean().optional(),
    inBackground: z.boolean().optional(),
  }),
  /** By the clock that stamps files. */
  startedAt: z.number(),
  repositories: z.array(
    z.object({ folder: z.string(), top: z.string(), gitFolder: z.string(), head: z.string().optional() }),
  ),
  /** Every file that git could not answer for. Null: it was deleted. */
  files: z.record(z.string(), sighting.nullable()),
  ignored: z.array(z.string()),
  ignoredFolders: z.array(z.string()),
});

const meanwhile = z.discriminatedUnion('kind', [
  /** Without `before`, all that the file gained up to then is theirs. */
  z.object({
    kind: z.literal('write'),
    absolute: z.string(),
    before: storedContent.optional(),
    after: storedContent,
  }),
  /** The user made, moved or deleted this file or folder. */
  z.object({ kind: z.literal('handled'), absolute: z.string() }),
  z.object({ kind: z.literal('command'), taskId: z.string(), title: z.string() }),
]);

/** The project as it was when a command began. */
export type StoredWatch = z.infer<typeof storedWatch>;
/** What somebody else did while it ran. */
export type Meanwhile = z.infer<typeof meanwhile>;

/** The open watches of every process, on disk so that they outlive a kill. Change them only under the lock. */
export class WatchFiles {
  private readonly copies: string;

  constructor(private readonly folder: string) {
    this.copies = path.join(folder, 'copies');
  }

  async openIds(): Promise<string[]> {
    const names = (await unlessMissing(readdir(this.folder))) ?? [];
    return names.flatMap((name) => ID_OF_WATCH.exec(name)?.[1] ?? []);
  }

  /** A damaged one counts as none: there is nothing to adopt from it. */
  read(id: string): Promise<StoredWatch | undefined> {
    return readStoredJson(this.fileOf(id), storedWatch, '').catch(() => undefined);
  }

  write(watch: StoredWatch): Promise<void> {
    return writePrivateFile(this.fileOf(watch.id), toStoredJson(watch));
  }

  /** Now, as a file would be stamped. That clock is coarser than the one that programs read. */
  fileTime(): number {
    const file = path.join(this.folder, 'now');
    fs.writeFileSync(file, '.', { mode: 0o600 });
    return fs.statSync(file).ctimeMs;
  }

  /** Shows until when its process was alive. */
  async beat(id: string): Promise<void> {
    await utimes(this.fileOf(id), new Date(), new Date()).catch(() => {});
  }

  lastBeat(id: string): number {
    return lookAt(this.fileOf(id))?.mtimeMs ?? 0;
  }

  isAbandoned({ id, process }: StoredWatch): boolean {
    return !isAlive(process) || Date.now() - this.lastBeat(id) > SILENT_MILLISECONDS;
  }

  async tell(ids: string[], events: Meanwhile[]): Promise<void> {
    const lines = events.map((event) => `\n${toStoredJson(event)}`).join('');
    for (const id of lines ? ids : []) await appendPrivateFile(`${this.fileOf(id)}l`, lines);
  }

  async heard(id: string): Promise<Meanwhile[]> {
    const lines = (await readIfPresent(`${this.fileOf(id)}l`))?.toString().split('\n') ?? [];
    return lines.flatMap((line) => {
      try {
        return meanwhile.parse(JSON.parse(line));
      } catch {
        return []; // Torn by a crash.
      }
    });
  }

  async copyNames(): Promise<Set<string>> {
    await makePrivateFolder(this.copies);
    return new Set(await readdir(this.copies));
  }

  /** Not synced, since there may be thousands. `readCopy` checks each. */
  writeCopy(hash: string, bytes: Uint8Array): void {
    const file = path.join(this.copies, hash);
    try {
      fs.writeFileSync(file, bytes, { mode: 0o600 });
    } catch (error) {
      fs.rmSync(file, { force: true });
      throw error;
    }
  }

  readCopy(hash: string): Buffer | undefined {
    const bytes = readIfAble(path.join(this.copies, hash));
    return bytes && hashOf(bytes) === hash ? bytes : undefined;
  }

  /** Its copies stay for the next command, and older ones go. */
  async close({ id, files }: StoredWatch): Promise<void> {
    await rm(this.fileOf(id), { force: true });
    await rm(`${this.fileOf(id)}l`, { force: true });
    if ((await this.openIds()).length > 0) return;
    const needed = new Set(Object.values(files).map((file) => file?.hash));
    for (const name of await this.copyNames()) if (!needed.has(name)) await rm(path.join(this.copies, name));
  }

  private fileOf(id: string): string {
    return path.join(this.folder, `${id}.json`);
  }
}
