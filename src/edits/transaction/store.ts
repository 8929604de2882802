import { readdir, rm, stat } from 'node:fs/promises';
import path from 'node:path';
import { z } from 'zod';
import { FreeCodeError, hasCode } from '../../domain/errors';
import { hashOf } from '../../platform/hash';
import { readIfPresent, unlessMissing, writePrivateFile } from '../../platform/private-files';
import { readStoredJson, toStoredJson } from '../../platform/stored-json';
import type { Content } from './content';

/** What a copy takes on disk, however small it is. */
const BLOCK_BYTES = 4096;

/** Names of copies. For plain UTF-8 the text and the bytes are the same copy. */
const storedContent = z
  .object({ bytes: z.string(), text: z.string().optional(), mode: z.number().optional() })
  .nullable();
/** `absolute` finds the file also from a window whose roots give it another `path`. */
const storedFile = z.object({
  path: z.string(),
  absolute: z.string(),
  movedFrom: z.string().optional(),
  before: storedContent,
  after: storedContent,
});
const storedWrites = z.object({ files: z.array(storedFile), newFolders: z.array(z.string()) });
const setRecord = storedWrites.extend({
  id: z.string(),
  at: z.number(),
  merged: z.array(z.string()),
  state: z.enum(['applied', 'undone', 'expired']),
});
const ledger = z.object({ taskId: z.string(), lastTransaction: z.string(), sets: z.array(setRecord) });
const journal = storedWrites.extend({ taskId: z.string(), transaction: z.string() });

type StoredContent = z.infer<typeof storedContent>;
export type StoredFile = z.infer<typeof storedFile>;
export type StoredWrites = z.infer<typeof storedWrites>;
export type SetRecord = z.infer<typeof setRecord>;
type Ledger = z.infer<typeof ledger>;
export type Journal = z.infer<typeof journal>;

/** Copies of the changed files, a ledger for each task, and the journal. Change it only under the lock. */
export class UndoStore {
  private readonly copies: string;
  private readonly ledgers: string;
  private readonly journalFile: string;

  constructor(
    folder: string,
    private readonly maxBytes: number,
  ) {
    this.copies = path.join(folder, 'copies');
    this.ledgers = path.join(folder, 'ledgers');
    this.journalFile = path.join(folder, 'journal.json');
  }

  async keep(content: Content | null): Promise<StoredContent> {
    if (!content) return null;
    const bytes = await this.writeCopy(content.bytes);
    const text = content.text === undefined ? undefined : await this.writeCopy(Buffer.from(content.text));
    return { bytes, text, mode: content.mode };
  }

  async load(stored: StoredContent): Promise<Content | null> {
    if (!stored) return null;
    const text = stored.text === undefined ? undefined : String(await this.readCopy(stored.text));
    return { bytes: await this.readCopy(stored.bytes), text, mode: stored.mode };
  }

  async readLedger(taskId: string): Promise<Ledger> {
    return (await readJson(this.ledgerFile(taskId), ledger)) ?? { taskId, lastTransaction: '', sets: [] };
  }

  writeLedger(value: Ledger): Promise<void> {
    return writePrivateFile(this.ledgerFile(value.taskId), toStoredJson(value));
  }

  readJournal(): Promise<Journal | undefined> {
    return readJson(this.journalFile, journal);
  }

  async journalTime(): Promise<number> {
    return (await stat(this.journalFile)).mtimeMs;
  }

  writeJournal(value: Journal): Promise<void> {
    return writePrivateFile(this.journalFile, toStoredJson(value));
  }

  clearJournal(): Promise<void> {
    return rm(this.journalFile, { force: true });
  }

  /** Over the cap, keeps the copies of the newest change sets that fit, and always those of the very newest. */
  async trim(): Promise<void> {
    const sizes = await this.copySizes();
    const total = (names: Iterable<string>) =>
      [...names].reduce((sum, name) => sum + (sizes.get(name) ?? 0), 0);
    if (total(sizes.keys()) <= this.maxBytes) return;
    const names = (await readdir(this.ledgers)).filter((name) => name.endsWith('.json'));
    const read = await Promise.allSettled(
      names.map((name) => readJson(path.join(this.ledgers, name), ledger)),
    );
    // There is no telling which copies a newer version still needs.
    if (read.some((each) => each.status === 'rejected' && hasCode(each.reason, 'newer-version'))) return;
    const all = read.flatMap((each) => (each.status === 'fulfilled' && each.value) || []);
    const sets = all.flatMap((owner) => owner.sets.map((set) => ({ owner, set })).reverse());
    const needed = new Set<string>();
    const changed = new Set<Ledger>();
    let used = 0;
    for (const { owner, set } of sets.sort((a, b) => b.set.at - a.set.at)) {
      if (set.state !== 'applied') continue;
      const extra = new Set(copiesOf(set).filter((name) => !needed.has(name)));
      used += total(extra);
      if (used <= this.maxBytes || needed.size === 0) {
        for (const name of extra) needed.add(name);
      } else {
        Object.assign(set, { state: 'expired', files: [] });
        changed.add(owner);
      }
    }
    for (const owner of changed) await this.writeLedger(owner);
    for (const name of sizes.keys()) if (!needed.has(name)) await rm(path.join(this.copies, name));
  }

  private async copySizes(): Promise<Map<string, number>> {
    const names = (await unlessMissing(readdir(this.copies))) ?? [];
    const sizeOf = async (name: string) =>
      Math.max(BLOCK_BYTES, (await stat(path.join(this.copies, name))).size);
    return new Map(await Promise.all(names.map(async (name) => [name, await sizeOf(name)] as const)));
  }

  private ledgerFile(taskId: string): string {
    return path.join(this.ledgers, `${hashOf(taskId)}.json`);
  }

  private async writeCopy(bytes: Uint8Array): Promise<string> {
    const name = hashOf(bytes);
    const file = path.join(this.copies, name);
    if (!(await readIfPresent(file))?.equals(bytes)) await writePrivateFile(file, bytes);
    return name;
  }

  private async readCopy(name: string): Promise<Buffer> {
    const file = path.join(this.copies, name);
    const bytes = await readIfPresent(file);
    if (bytes && hashOf(bytes) === name) return bytes;
    throw new FreeCodeError('storage', `The undo copy ${file} is missing or damaged.`);
  }
}

function copiesOf(set: SetRecord): string[] {
  const contents = set.files.flatMap((file) => [file.before, file.after]);
  return contents.flatMap((content) => [content?.bytes, content?.text]).filter((name) => name !== undefined);
}

function readJson<T>(file: string, schema: z.ZodType<T>): Promise<T | undefined> {
  return readStoredJson(file, schema, `The undo record ${file} is damaged. Move it away to go on.`);
}
