import { setImmediate } from 'node:timers/promises';
import type { IndexStatus } from '../../domain/context';
import { messageOf } from '../../domain/errors';
import { Queue } from '../../domain/queue';
import type { Host, IndexPlace } from '../host';
import { loadRecords, saveRecords } from './cache';
import { isListed, languageOf, roleOf } from './file-kinds';
import { MAX_FILE_BYTES, ProjectIndex } from './project-index';
import { hasSymbols } from './symbols';

const MAX_FILES = 20_000;
const FILES_PER_REPORT = 200;
/** Background work waits for this much quiet, so that it never competes with a prompt. */
const QUIET_MILLISECONDS = 1000;
const SAVE_DELAY_MILLISECONDS = 30_000;
const IGNORE_FILE = /(^|\/)\.(git|freecode)ignore$/;
const ROLES_KEPT_FIRST = ['source', 'test', 'text', 'aside'];

/** Keeps the index up to date. Scans, queries and the background pass take turns. */
export class Indexer {
  private readonly turns = new Queue();
  private readonly loaded: Promise<ProjectIndex>;
  private readonly changed = new Set<string>();
  private mustList = true;
  private waiting = 0;
  private closed = false;
  private savedVersion = 0;
  private limit: string | undefined;
  private state: IndexStatus['state'] = 'scanning';
  private quietTimer: NodeJS.Timeout | undefined;
  private saveTimer: NodeJS.Timeout | undefined;

  constructor(
    private readonly place: IndexPlace,
    private readonly host: Host,
    /** Done once, at the first quiet. */
    private warmUp?: (index: ProjectIndex) => Promise<void>,
  ) {
    this.loaded = loadRecords(place).then((records) => new ProjectIndex(place.roots, records));
    this.refresh().catch((error: unknown) => this.warn(error));
  }

  /** Runs `work` on an index that holds every change reported so far. */
  async use<T>(work: (index: ProjectIndex) => T | Promise<T>): Promise<T> {
    this.waiting++;
    try {
      return await this.inTurn(work);
    } finally {
      this.waiting--;
      this.resumeWhenQuiet();
    }
  }

  filesChanged(paths: string[]): void {
    for (const path of paths.filter(isListed)) this.changed.add(path);
    if (this.changed.size > 0) this.resumeWhenQuiet();
  }

  refresh(): Promise<void> {
    this.mustList = true;
    return this.use(() => {});
  }

  async close(): Promise<void> {
    this.closed = true;
    clearTimeout(this.quietTimer);
    await this.save();
  }

  private inTurn<T>(work: (index: ProjectIndex) => T | Promise<T>): Promise<T> {
    return this.turns.run(async () => {
      const index = await this.loaded;
      await this.catchUp(index);
      return work(index);
    });
  }

  private async catchUp(index: ProjectIndex): Promise<void> {
    // Only a new listing can tell whether an unknown path is ignored.
    for (const path of this.changed)
      if (!index.records.has(path) || IGNORE_FILE.test(path) || !index.update(path)) this.mustList = true;
    this.changed.clear();
    if (!this.mustList) return;
    this.mustList = false;
    await this.scan(index).catch((error: unknown) => {
      this.mustList = true;
      throw error;
    });
  }

  private async scan(index: ProjectIndex): Promise<void> {
    const paths = (await this.host.listFiles()).filter(isListed);
    const indexed = paths.length > MAX_FILES ? mostUseful(paths) : paths;
    const first = index.paths.length === 0;
    index.setPaths(paths, new Set(indexed));
    for (const [done, path] of indexed.entries()) {
      if (done % FILES_PER_REPORT === 0) {
        if (first) this.report('scanning', done, indexed.length);
        await setImmediate();
        if (this.closed) return;
      }
      index.update(path);
    }
    this.limit = describeLimits(index, paths.length - indexed.length);
    this.reportSymbols(index, unparsed(index).length);
  }

  private resumeWhenQuiet(): void {
    clearTimeout(this.quietTimer);
    if (this.closed) return;
    this.quietTimer = setTimeout(() => {
      this.inTurn((index) => this.parseSymbols(index)).catch((error: unknown) => this.warn(error));
    }, QUIET_MILLISECONDS).unref();
  }

  /** Gives way as soon as a query waits, whose end starts it again. */
  private async parseSymbols(index: ProjectIndex): Promise<void> {
    const { warmUp } = this;
    this.warmUp = undefined;
    await warmUp?.(index);
    const paths = unparsed(index);
    for (const [done, path] of paths.entries()) {
      if (this.waiting > 0 || this.closed) return;
      if (done % FILES_PER_REPORT === 0) this.reportSymbols(index, paths.length - done);
      await index.symbolsOf(path);
      await setImmediate();
    }
    if (paths.length > 0 || this.state !== 'ready') this.reportSymbols(index, 0);
    if (index.version !== this.savedVersion && !this.closed)
      this.saveTimer ??= setTimeout(() => void this.save(), SAVE_DELAY_MILLISECONDS).unref();
  }

  private async save(): Promise<void> {
    clearTimeout(this.saveTimer);
    this.saveTimer = undefined;
    const index = await this.loaded;
    if (index.version === this.savedVersion) return;
    this.savedVersion = index.version;
    await saveRecords(this.place, index.records).catch((error: unknown) => this.warn(error));
  }

  private reportSymbols({ records }: ProjectIndex, left: number): void {
    this.report(left > 0 ? 'symbols' : 'ready', records.size - left, records.size);
  }

  private report(state: IndexStatus['state'], done: number, total: number): void {
    this.state = state;
    this.host.report({ state, done, total, ...(this.limit && { limit: this.limit }) });
  }

  private warn(error: unknown): void {
    this.host.warn(`Code index: ${messageOf(error)}`);
  }
}

function unparsed({ records }: ProjectIndex): string[] {
  const paths: string[] = [];
  for (const [path, { content }] of records)
    if (content && content.symbols === undefined && hasSymbols(path)) paths.push(path);
  return paths;
}

function mostUseful(paths: string[]): string[] {
  const roles = paths.map(roleOf);
  return ROLES_KEPT_FIRST.flatMap((role) => paths.filter((_, at) => roles[at] === role)).slice(0, MAX_FILES);
}

function describeLimits({ records }: ProjectIndex, surplus: number): string | undefined {
  const large = [...records].filter(([path, { size }]) => size > MAX_FILE_BYTES && languageOf(path)).length;
  const notes = [
    surplus > 0 && `${surplus} beyond the limit of ${MAX_FILES} files`,
    large > 0 && `${large} over ${MAX_FILE_BYTES / 1024 / 1024} MB`,
  ].filter(Boolean);
  return notes.length > 0 ? `Files left out of the index: ${notes.join(', ')}.` : undefined;
}
