import fs from 'node:fs';
import path from 'node:path';
import { setImmediate } from 'node:timers/promises';
import { hasCode } from '../../domain/errors';
import { readIfPresent } from '../../platform/private-files';
import { statIfPresent } from './baseline';
import { cloneFolder } from './clone';
import { isCache, isReadable } from './ignored';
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
    fs.writeFileSync(this.journal, `${entry}\0`);
    const real = this.folders.includes(entry) ? realPathOf(this.mirror.real(entry)) : this.mirror.real(entry);
    await this.remove(entry);
    try {
      const isCloned =
        statIfPresent(real)?.isDirectory() === true && (await cloneFolder(real, this.own(entry)));
      if (!isCloned) await this.remove(entry);
      await this.copy(entry, isCloned);
    } catch (error) {
      // On a full disk this gives some room back.
      await this.remove(entry);
      throw error;
    }
  }

  private async remove(entry: string): Promise<void> {
    if (statIfPresent(this.own(entry)))
      await fs.promises.rm(this.own(entry), { recursive: true, force: true, maxRetries: 5 });
  }

  /** `isCloned`: it is there already, and only what leads to the real folder is left to do. */
  private async copy(entry: string, isCloned: boolean): Promise<void> {
    await this.pause();
    const [real, own] = [this.mirror.real(entry), this.own(entry)];
    try {
      const info = this.folders.includes(entry) ? fs.statSync(real) : fs.lstatSync(real);
      if (info.isDirectory()) {
        fs.mkdirSync(own, { recursive: true });
        for (const child of this.entriesOf(entry)) await this.copy(child, isCloned);
        return;
      }
      if (isCloned) {
        if (info.isFile() && !needsRelocating(entry, info) && !isGitLink(entry)) return;
        await this.remove(entry);
      }
      if (info.isSymbolicLink()) this.mirror.relink(entry);
      else if (info.isFile() && !isGitLink(entry)) await this.copyFile(entry, info);
    } catch (error) {
      // The user may be installing meanwhile, and what they may not read is of no use in the project either.
      if (!hasCode(error, 'ENOENT', 'EACCES') || isReadable(real)) throw error;
    }
  }

  private async copyFile(entry: string, info: fs.Stats): Promise<void> {
    const [real, own] = [this.mirror.real(entry), this.own(entry)];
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

/** A file of this name leads git to a repository somewhere else. */
const isGitLink = (entry: string) => entry.endsWith('/.git');
