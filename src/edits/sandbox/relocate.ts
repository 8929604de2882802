import { isUtf8 } from 'node:buffer';
import path from 'node:path';
import { escapeRegExp } from '../../platform/regexp';
import { redirectLauncher } from './launchers';
import type { Mirror } from './mirror';
import { POINTER, repoint } from './python';

const PROGRAMS = /^(\.?bin|Scripts|condabin)$/;

/** Whether an installed file is of a kind that names its own folder, or the project's, by an absolute path. */
export function mayNameRealFolder(file: string): boolean {
  const folder = path.posix.basename(path.posix.dirname(file));
  return PROGRAMS.test(folder) || (folder === 'site-packages' && POINTER.test(file));
}

/** What such a file must hold in the sandbox. Undefined for a launcher that would go on starting the real Python. */
export function relocate(mirror: Mirror, file: string, bytes: Buffer): Buffer | undefined {
  const launcher = redirectLauncher(bytes, (python) => mirror.counterpart(python));
  if (launcher) return launcher;
  if (bytes.includes(0) || !isUtf8(bytes)) {
    const programs = path.dirname(mirror.real(file));
    return file.endsWith('.exe') && bytes.includes(path.join(programs, 'python')) ? undefined : bytes;
  }
  const text = bytes.toString();
  return Buffer.from(POINTER.test(file) ? repoint(mirror, text) : relocateScript(mirror, file, text));
}

/** Such as `activate`, and pnpm's scripts, which set NODE_PATH. */
function relocateScript(mirror: Mirror, file: string, script: string): string {
  const roots = mirror.roots.map(([real]) => escapeRegExp(real)).join('|');
  const environment = escapeRegExp(path.posix.basename(path.posix.join(file, '../..')));
  // The environment may have been made by way of a link to the project, so its name is looked for too.
  const paths = new RegExp(`(?<![\\w./-])(?:${roots}|/[^\\s'":;=]+/${environment})(?=[\\\\/'"\\s]|$)`, 'g');
  return script.replace(paths, (found: string, at: number) => {
    const moved = mirror.counterpart(found) ?? found;
    const isBare = /VIRTUAL_ENV[= ]$/.test(script.slice(Math.max(0, at - 20), at));
    return isBare && moved.includes(' ') ? `"${moved}"` : moved;
  });
}
