import fs from 'node:fs';
import path from 'node:path';
import { hasCode } from '../../domain/errors';
import { relativeInside } from '../../platform/workspace/locate';

/** The real repository and its copy. */
export class Mirror {
  /** Real folders, each with its place in the sandbox. The first that holds a path counts. */
  readonly roots: [real: string, copy: string][];

  /** A folder of `packages` may be a link to one elsewhere, which is then mirrored too. */
  constructor(
    readonly top: string,
    readonly tree: string,
    packages: string[] = [],
  ) {
    const elsewhere = packages
      .map((folder): [string, string] => [realPathOf(this.real(folder)), path.join(tree, folder)])
      .filter(([real]) => relativeInside(top, real) === undefined);
    // The repository may be the user's home folder, which holds the sandbox too.
    this.roots = [[tree, tree], [top, tree], ...elsewhere];
  }

  /** Where the sandbox has what `absolute` names, by whatever links. Undefined if it is not mirrored. */
  counterpart(absolute: string): string | undefined {
    if (!path.isAbsolute(absolute)) return undefined;
    const direct = this.placeOf(absolute);
    if (direct) return direct;
    const parent = path.dirname(absolute);
    const folder = parent === absolute ? undefined : this.counterpart(parent);
    return folder ? path.join(folder, path.basename(absolute)) : this.placeOf(realPathOf(absolute));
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

  /** Repeats a symbolic link so that it leads into the sandbox wherever it led into the repository. */
  relink(relative: string): void {
    const real = this.real(relative);
    const written = fs.readlinkSync(real);
    const original = path.resolve(realPathOf(path.dirname(real)), written);
    const moved = this.counterpart(original);
    // A link to a folder above the repository would be a way back into it.
    if (!moved && relativeInside(realPathOf(original), this.top) !== undefined) return;
    const link = this.place(relative);
    const target = path.resolve(path.dirname(link), written) === moved ? written : (moved ?? original);
    const info = fs.existsSync(real) ? fs.statSync(real) : undefined;
    try {
      fs.symlinkSync(target, link, info?.isDirectory() ? 'junction' : 'file');
    } catch (error) {
      // Windows lets everyone make a junction, but not a link to a file.
      if (hasCode(error, 'EPERM') && !info?.isDirectory()) {
        if (info) fs.copyFileSync(real, link, fs.constants.COPYFILE_FICLONE);
      } else if (!hasCode(error, 'EEXIST')) throw error;
    }
  }

  private placeOf(absolute: string): string | undefined {
    for (const [real, copy] of this.roots) {
      const relative = relativeInside(real, absolute);
      if (relative !== undefined) return path.join(copy, relative);
    }
    return undefined;
  }
}

export function realPathOf(file: string): string {
  return fs.existsSync(file) ? fs.realpathSync.native(file) : file;
}
