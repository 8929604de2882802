import fs from 'node:fs';
import path from 'node:path';
import { hasCode } from '../../domain/errors';
import { relativeInside } from '../../platform/workspace/locate';

/** The real repository and its copy. */
export class Mirror {
  constructor(
    readonly top: string,
    readonly tree: string,
  ) {}

  /** Where the sandbox has what `absolute` names. Undefined if that is not in the repository. */
  counterpart(absolute: string): string | undefined {
    if (!path.isAbsolute(absolute)) return undefined;
    const relative = relativeInside(this.top, absolute) ?? relativeInside(this.top, realPathOf(absolute));
    return relative === undefined ? undefined : path.join(this.tree, relative);
  }

  real(relative: string): string {
    return path.join(this.top, relative);
  }

  /** Its place in the sandbox, with the folder made. */
  place(relative: string): string {
    const file = path.join(this.tree, relative);
    fs.mkdirSync(path.dirname(file), { recursive: true });
    return file;
  }

  entries(relative: string): fs.Dirent[] {
    return fs.readdirSync(this.real(relative), { withFileTypes: true });
  }

  /** Links a folder to the real one. A file is copied, since writing to a link would change the real file. */
  share(relative: string): void {
    const real = this.real(relative);
    if (isFolder(real)) this.link(relative, real);
    else if (fs.statSync(real, { throwIfNoEntry: false })?.isFile()) {
      fs.copyFileSync(real, this.place(relative), fs.constants.COPYFILE_FICLONE);
    }
  }

  /** Repeats a symbolic link so that it leads into the sandbox wherever it led into the repository. */
  relink(relative: string): void {
    const written = fs.readlinkSync(this.real(relative));
    const target = path.resolve(path.dirname(this.real(relative)), written);
    const staysInside = !path.isAbsolute(written) && relativeInside(this.top, target) !== undefined;
    this.link(relative, staysInside ? written : (this.counterpart(target) ?? target));
  }

  private link(relative: string, target: string): void {
    const real = this.real(relative);
    try {
      fs.symlinkSync(target, this.place(relative), isFolder(real) ? 'junction' : 'file');
    } catch (error) {
      // Windows lets everyone make a junction, but not a link to a file.
      if (hasCode(error, 'EPERM') && !isFolder(real)) this.share(relative);
      else if (!hasCode(error, 'EEXIST')) throw error;
    }
  }
}

function isFolder(file: string): boolean {
  return fs.existsSync(file) && fs.statSync(file).isDirectory();
}

export function realPathOf(file: string): string {
  return fs.existsSync(file) ? fs.realpathSync.native(file) : file;
}
