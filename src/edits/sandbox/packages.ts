import fs from 'node:fs';
import path from 'node:path';
import { setImmediate } from 'node:timers/promises';
import { hasCode } from '../../domain/errors';
import { readIfPresent } from '../../platform/private-files';
import { statIfPresent } from './baseline';
import { isCache } from './ignored';
import { MAX_LAUNCHER_BYTES } from './launchers';
import { type Mirror, realPathOf } from './mirror';
import { mayNameRealFolder, relocate } from './relocate';

const MILLISECONDS_BETWEEN_PAUSES = 10;
/** Smaller files are copied synchronously, which is several times faster. */
const LARGE_FILE_BYTES = 2 ** 20;
const { COPYFILE_FICLONE } = fs.constants;

/**
 * Copies installed packages into the sandbox, one at a time. The one under way is named in `journal`, so a
 * later run does it again and goes on. What the sandbox has of its own is kept.
 */
export class PackageCopy {
  private folders: string[] = [];
  private lastPause = performance.now();

  /** `throwIfStopped` is asked at every pause. */
  constructor(
    private readonly mirror: Mirror,
    private readonly journal: string,
    private readonly throwIfStopped: () => void,
  ) {}

  /** Adds every package that the sandbox lacks. */
  addMissing(folders: string[]): Promise<void> {
    return this.run(folders, (folder) => this.fill(folder));
  }

  /** Replaces the links by which 0.1.0 shared packages. What was removed or upgraded there stays so. */
  replaceLinks(folders: string[]): Promise<void> {
    return this.run(folders, (folder) => this.unshare(folder));
  }

  private async run(folders: string[], work: (folder: string) => Promise<void>): Promise<void> {
    this.folders = folders;
    const noted = String((await readIfPresent(this.journal)) ?? '');
    // A name that was cut short could be that of a folder of sources.
    if (noted.endsWith('\0')) await this.replace(noted.slice(0, -1));
    for (const folder of folders) await work(folder);
    await fs.promises.rm(this.journal, { force: true });
  }

  private own(entry: string): string {
    return path.join(this.mirror.tree, entry);
  }

  private async fill(folder: string): Promise<void> {
    if (!statIfPresent(realPathOf(this.mirror.real(folder)))?.isDirectory()) return;
    fs.mkdirSync(this.own(folder), { recursive: true });
    for (const entry of this.entriesOf(folder)) {
      await this.pause();
      const own = statIfPresent(this.own(entry));
      if (!own) await this.replace(entry);
      else if (own.isDirectory()) await this.fill(entry);
    }
  }

  private async unshare(entry: string): Promise<void> {
    await this.pause();
    const own = this.own(entry);
    const info = statIfPresent(own);
    if (info?.isDirectory()) {
      for (const name of fs.readdirSync(own)) await this.unshare(`${entry}/${name}`);
    } else if (info?.isSymbolicLink()) {
      const target = path.resolve(path.dirname(own), fs.readlinkSync(own));
      if ((this.mirror.counterpart(target) ?? target) !== target) await this.replace(entry);
    } else if (info && needsRelocating(entry, info)) {
      // Windows launchers, and the scripts of pnpm, were copied as they were.
      const bytes = fs.readFileSync(own);
      if (!relocate(this.mirror, entry, bytes)?.equals(bytes)) await this.replace(entry);
    }
  }

  private async replace(entry: string): Promise<void> {
    const remove = () => fs.promises.rm(this.own(entry), { recursive: true, force: true, maxRetries: 5 });
    fs.writeFileSync(this.journal, `${entry}\0`);
    if (statIfPresent(this.own(entry))) await remove();
    try {
      await this.copy(entry);
    } catch (error) {
      // On a full disk this gives some room back.
      await remove();
      throw error;
    }
  }

  private async copy(entry: string): Promise<void> {
    await this.pause();
    const [real, own] = [this.mirror.real(entry), this.own(entry)];
    try {
      const info = this.folders.includes(entry) ? fs.statSync(real) : fs.lstatSync(real);
      if (info.isSymbolicLink()) this.mirror.relink(entry);
      else if (info.isDirectory()) {
        fs.mkdirSync(own, { recursive: true });
        for (const child of this.entriesOf(entry)) await this.copy(child);
      } else if (info.isFile()) await this.copyFile(entry, info);
    } catch (error) {
      // The user may be installing meanwhile.
      if (!hasCode(error, 'ENOENT') || fs.existsSync(real)) throw error;
    }
  }

  private async copyFile(entry: string, info: fs.Stats): Promise<void> {
    const [real, own] = [this.mirror.real(entry), this.own(entry)];
    // A file of this name leads git to a repository somewhere else.
    if (entry.endsWith('/.git')) return;
    if (needsRelocating(entry, info)) {
      const bytes = fs.readFileSync(real);
      const moved = relocate(this.mirror, entry, bytes);
      if (!moved) return;
      if (!moved.equals(bytes)) return fs.writeFileSync(own, moved, { mode: info.mode });
    }
    if (info.size > LARGE_FILE_BYTES) await fs.promises.copyFile(real, own, COPYFILE_FICLONE);
    else fs.copyFileSync(real, own, COPYFILE_FICLONE);
    // Python's bytecode, and make, go by these times.
    fs.utimesSync(own, info.atime, info.mtime);
  }

  /** Without the caches that tools keep in node_modules, which describe the real folder's code. */
  private entriesOf(folder: string): string[] {
    const holdsCaches = path.posix.basename(folder) === 'node_modules';
    return fs
      .readdirSync(this.mirror.real(folder))
      .filter((name) => !(holdsCaches && name.startsWith('.') && isCache(name)))
      .map((name) => `${folder}/${name}`);
  }

  private async pause(): Promise<void> {
    if (performance.now() - this.lastPause < MILLISECONDS_BETWEEN_PAUSES) return;
    await setImmediate();
    this.throwIfStopped();
    this.lastPause = performance.now();
  }
}

const needsRelocating = (entry: string, info: fs.Stats) =>
  info.isFile() && info.size <= MAX_LAUNCHER_BYTES && mayNameRealFolder(entry);
