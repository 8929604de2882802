import { rmdir, stat } from 'node:fs/promises';
import { FreeCodeError } from '../../domain/errors';
import type { FileStat, Location, TextDocument, Workspace, WorkspaceRoot } from '../../domain/workspace';
import { unlessMissing } from '../private-files';
import { fromCrLines, toCrLines } from './encoding';
import { ignoredByUser, listFiles } from './listing';
import { locate, resolveRoots } from './locate';
import { search } from './search';

const MAX_TEXT_MEGABYTES = 16;

/** All that differs between Node and an editor. Paths are absolute, inside the roots, and free of symlinks. */
export interface FileAccess {
  /** Called only for a file that exists. */
  read(file: string): Promise<Uint8Array>;
  /** Makes missing folders. Without `mode`, an existing file keeps its own. */
  write(file: string, bytes: Uint8Array, mode?: number): Promise<void>;
  remove(file: string): Promise<void>;
  /** Drops the BOM and keeps line ends. May throw for binary data. */
  decode(file: string, bytes: Uint8Array): Promise<string>;
  /** In the encoding, and with the BOM, of `current`: the file's bytes now, if it exists. */
  encode(file: string, text: string, current: Uint8Array | undefined): Promise<Uint8Array>;
  buffers?: UnsavedBuffers;
}

export interface UnsavedBuffers {
  files(): string[];
  /** Undefined unless the file has unsaved changes. */
  text(file: string): string | undefined;
  replaceAndSave(file: string, text: string): Promise<void>;
}

export interface WorkspaceOptions {
  /** The ripgrep program; by default the one on PATH. Search works without it. */
  ripgrep?: string;
}

export async function openWorkspace(
  folders: readonly string[],
  access: FileAccess,
  options: WorkspaceOptions = {},
): Promise<Workspace> {
  const roots = await resolveRoots(folders);
  const at = (path: string) => locate(roots, path);
  return {
    roots,
    locate: at,
    stat: async (path) => statOf(await at(path)),
    readBytes: async (path) => readBytes(access, await at(path)),
    readText: async (path) => readText(access, await at(path)),
    decode: async (path, bytes) => decode(access, await at(path), bytes).then(fromCrLines, () => undefined),
    encode: async (path, text) => encode(access, await at(path), text),
    writeText: async (path, text) => writeText(access, await at(path), text),
    writeBytes: async (path, bytes, mode) => access.write((await at(path)).absolute, bytes, mode),
    remove: async (path) => remove(access, roots, await at(path)),
    listFiles: () => listFiles(roots),
    withheld: (paths) => ignoredByUser(roots, paths),
    async search(query, signal) {
      const read = async (absolute: string) =>
        (await readText(access, { path: absolute, absolute }).catch(() => undefined))?.text;
      const unsaved = access.buffers?.files() ?? [];
      return search({ roots, files: await listFiles(roots), unsaved, read, ...options }, query, signal);
    },
  };
}

type Place = Pick<Location, 'path' | 'absolute'>;

async function statOf({ path, absolute }: Place): Promise<FileStat | undefined> {
  const info = await unlessMissing(stat(absolute));
  if (!info) return undefined;
  // Reading a pipe would wait for ever.
  if (!info.isFile() && !info.isDirectory()) {
    throw new FreeCodeError('not-text', `${path} is a pipe, socket or device, not a file.`);
  }
  const kind = info.isFile() ? 'file' : 'folder';
  return { kind, size: info.size, modified: info.mtimeMs, mode: info.mode & 0o777 };
}

async function readBytes(access: FileAccess, place: Place, maxMegabytes = 1024) {
  const info = await statOf(place);
  if (!info) return undefined;
  if (info.kind === 'folder') throw new FreeCodeError('not-text', `${place.path} is a folder.`);
  if (info.size > maxMegabytes * 2 ** 20) {
    throw new FreeCodeError('too-large', `${place.path} is larger than ${maxMegabytes} MB.`);
  }
  return access.read(place.absolute);
}

async function decode(access: FileAccess, place: Place, bytes: Uint8Array): Promise<string> {
  const text = await access.decode(place.absolute, bytes).catch(() => undefined);
  if (text === undefined || text.includes('\0')) {
    throw new FreeCodeError('not-text', `${place.path} is a binary file, or UTF-16 without a BOM.`);
  }
  return text;
}

async function readText(access: FileAccess, place: Place): Promise<TextDocument | undefined> {
  const unsaved = access.buffers?.text(place.absolute);
  if (unsaved !== undefined) return { text: unsaved, unsaved: true };
  const bytes = await readBytes(access, place, MAX_TEXT_MEGABYTES);
  return bytes && { text: fromCrLines(await decode(access, place, bytes)), unsaved: false };
}

async function encode(access: FileAccess, place: Place, given: string): Promise<Uint8Array> {
  const { path, absolute } = place;
  const isFile = (await statOf(place))?.kind === 'file';
  const current = isFile ? await readBytes(access, place, MAX_TEXT_MEGABYTES) : undefined;
  const stored = current ? await decode(access, place, current) : '';
  if (current) {
    const again = await access.encode(absolute, stored, current);
    if (Buffer.compare(again, current) !== 0) {
      const offset = current.findIndex((byte, index) => byte !== again[index]);
      throw new FreeCodeError(
        'not-text',
        `${path} is not valid in the encoding it is read with (see byte ${offset}), so saving would damage it. ` +
          'Convert it to UTF-8, or set files.encoding in VS Code.',
      );
    }
  }
  const text = toCrLines(given, stored);
  const bytes = await access.encode(absolute, text, current);
  const readBack = await decode(access, place, bytes).catch(() => undefined);
  // A new file's text may bring its own BOM.
  if (readBack !== text && `\uFEFF${readBack}` !== text) {
    throw new FreeCodeError(
      'not-text',
      `The new text has characters that the encoding of ${path} cannot hold.`,
    );
  }
  return bytes;
}

async function writeText(access: FileAccess, place: Place, text: string): Promise<void> {
  const bytes = await encode(access, place, text);
  if (access.buffers?.text(place.absolute) === undefined) await access.write(place.absolute, bytes);
  else await access.buffers.replaceAndSave(place.absolute, text);
}

async function remove(access: FileAccess, roots: WorkspaceRoot[], location: Location): Promise<void> {
  if (location.link) throw new FreeCodeError('usage', `That is a symbolic link to ${location.path}.`);
  if (roots.some((root) => root.folder === location.absolute)) {
    throw new FreeCodeError('usage', 'A root of the workspace cannot be removed.');
  }
  const info = await statOf(location);
  if (info) await (info.kind === 'folder' ? rmdir(location.absolute) : access.remove(location.absolute));
}
