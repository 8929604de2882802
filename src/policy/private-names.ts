import { readdir } from 'node:fs/promises';
import { posix } from 'node:path';
import type { Workspace } from '../domain/workspace';

/** A path as programs print it, without the line number or the full stop after it. */
export const PATH_WORD = /[\p{L}\p{N}_@.~+*/\\-]*[\p{L}\p{N}_*/]/gu;
/** A path with spaces is known by the quotes or brackets around it. */
const ENCLOSED = /["'(]([^"'():\r\n]{1,300}\.\w{1,10})[:"')]/g;
const MAX_PATH_CHARS = 300;
const MAX_NAMES = 3_000;
const MAX_SEGMENTS = 12;
/** A command and the folder that it ran in stand at the start. */
const OPENING_CHARS = 300;

const slashed = (name: string) => name.replaceAll('\\', '/');
const wordsOf = (text: string) =>
  [...new Set(text.match(PATH_WORD))].filter(({ length }) => length <= MAX_PATH_CHARS);

async function kindOf(workspace: Workspace, path: string) {
  return (await workspace.stat(path).catch(() => undefined))?.kind;
}

/** What a name may mean, the likeliest first: it may be absolute, or have a diff's `a/` before it. */
function meaningsOf(name: string, folders: string[]): string[] {
  const segments = posix.normalize(slashed(name)).split('/').filter(Boolean).slice(-MAX_SEGMENTS);
  const endings = segments.map((_, at) => segments.slice(at).join('/'));
  const inFolders = folders.map((folder) => posix.join(folder, slashed(name)));
  return [...endings.slice(0, 1), ...inFolders, ...endings.slice(1)].filter(
    (path) => !path.startsWith('../'),
  );
}

async function entriesOf(workspace: Workspace, folder: string): Promise<string[]> {
  const entries = workspace.locate(folder).then(({ absolute }) => readdir(absolute));
  return (await entries.catch(() => [])).slice(0, MAX_NAMES);
}

async function foldersNamed(workspace: Workspace, opening: string): Promise<string[]> {
  const { roots } = workspace;
  const folders = roots.length > 1 ? roots.map((root) => root.name) : [];
  for (const word of wordsOf(opening)) {
    const folder = posix.normalize(slashed(word).replace(/[^/]*\*.*/, '')).replace(/\/$/, '');
    if (!/^(\.\.)?(\/|$)/.test(folder) && (await kindOf(workspace, folder)) === 'folder')
      folders.push(folder);
  }
  return [...new Set(folders)];
}

export interface PrivateNames {
  /** As the text spells them. */
  names: Set<string>;
  /** The files of those names, and the private ones in a folder that the command names. */
  files: Set<string>;
}

/** The ignored and excluded files that a text names. */
export async function privateNamesIn(workspace: Workspace, text: string): Promise<PrivateNames> {
  const folders = await foldersNamed(workspace, text.slice(0, OPENING_CHARS));
  const spaced = [...text.matchAll(ENCLOSED)].flatMap(([, name = '']) => (name.includes(' ') ? [name] : []));
  // A plain word is taken for a name only if the project's folder has one like it, such as Makefile.
  const atTop = new Set(await entriesOf(workspace, '.'));
  const words = wordsOf(text).filter((word) => /[./\\]/.test(word) || atTop.has(word));
  const candidates = [...new Set([...spaced, ...words])]
    .slice(0, MAX_NAMES)
    .map((name) => ({ name, meanings: meaningsOf(name, folders) }));
  const inFolders = await Promise.all(
    folders.map(async (folder) =>
      (await entriesOf(workspace, folder)).map((entry) => posix.join(folder, entry)),
    ),
  );
  const withheld = await workspace.withheld([
    ...candidates.flatMap(({ meanings }) => meanings),
    ...inFolders.flat(),
  ]);
  const found: PrivateNames = { names: new Set(), files: new Set() };
  for (const { name, meanings } of candidates.filter((each) =>
    each.meanings.some((path) => withheld.has(path)),
  )) {
    const kinds = await Promise.all(meanings.map((path) => kindOf(workspace, path)));
    const meant = meanings[kinds.indexOf('file')];
    if (meant === undefined) {
      // It may have been deleted. Without a folder it is more likely code, as `console.log` is beside `*.log`.
      if (/[/\\]./.test(name) && withheld.has(meanings[0] ?? '')) found.names.add(name);
    } else if (withheld.has(meant)) {
      found.names.add(name);
      found.files.add(meant);
    }
  }
  for (const file of inFolders.flat()) if (withheld.has(file)) found.files.add(file);
  return found;
}
