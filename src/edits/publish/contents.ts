import { lstat, readFile, readlink } from 'node:fs/promises';
import path from 'node:path';
import { git, gitBytes } from '../../platform/git';
import { unlessMissing } from '../../platform/private-files';
import { toLf } from '../lines';
import { type Entries, endWithNul, MODES, readBlobs, splitAtNul, type Updates, writeBlobs } from './objects';
import type { Repository } from './repository';

/** A file as it is in the working folder, but with the line ends that git would store. */
export interface Version {
  /** One character a byte. */
  text: string;
  mode: string;
}

/** The files of a base and of the disk, in one form, so that they can be compared and merged. */
export interface Contents {
  inBase(name: string): Version | null;
  onDisk(name: string): Promise<Version | null>;
  textOf(name: string, bytes: Uint8Array): string;
  /** Writes git's objects for these versions. */
  store(files: { name: string; after: Version | null }[]): Promise<Updates>;
}

type Attributes = Record<string, string>;

const REWRITING = ['filter', 'ident', 'working-tree-encoding'];

export const modeOf = (permissions: number): string => (permissions & 0o100 ? MODES.executable : MODES.file);

export async function readContents(
  repository: Repository,
  base: Entries,
  names: string[],
): Promise<Contents> {
  const { top } = repository;
  const [attributes, blobs] = await Promise.all([
    readAttributes(repository, names),
    readBlobs(
      repository,
      names.flatMap((name) => base.get(name)?.id ?? []),
    ),
  ]);
  const blobOf = (name: string) => blobs.get(base.get(name)?.id ?? '') ?? '';
  // Only these need a process each: git runs filters for one path at a time.
  const isFiltered = (name: string, mode: string) =>
    mode !== MODES.link && REWRITING.some((key) => (attributes.get(name)?.[key] ?? 'unset') !== 'unset');

  function textOf(name: string, bytes: Uint8Array): string {
    const text = Buffer.from(bytes).toString('latin1');
    const rule = lineEndRule(repository, attributes.get(name) ?? {});
    if (rule === 'keep' || !text.includes('\r\n')) return text;
    if (rule === 'auto' && (looksBinary(text) || blobOf(name).includes('\r\n'))) return text;
    return toLf(text);
  }

  const versions = new Map<string, Version>();
  for (const name of names) {
    const entry = base.get(name);
    if (!entry) continue;
    const bytes = isFiltered(name, entry.mode)
      ? await gitBytes(top, ['cat-file', '--filters', `--path=${name}`, entry.id])
      : Buffer.from(blobOf(name), 'latin1');
    versions.set(name, { text: textOf(name, bytes), mode: entry.mode });
  }

  return {
    textOf,
    inBase: (name) => versions.get(name) ?? null,
    async onDisk(name) {
      const file = path.join(top, name);
      const info = await unlessMissing(lstat(file));
      if (info?.isSymbolicLink()) {
        const target = (await readlink(file)).replaceAll(path.sep, '/');
        return { text: Buffer.from(target).toString('latin1'), mode: MODES.link };
      }
      if (!info?.isFile()) return null;
      return {
        text: textOf(name, await readFile(file)),
        mode: diskMode(repository, info.mode, base.get(name)?.mode),
      };
    },
    async store(files) {
      const updates: Updates = new Map();
      const plain = [];
      for (const { name, after } of files) {
        if (!after) updates.set(name, undefined);
        else if (!isFiltered(name, after.mode)) plain.push({ name, ...after });
        else {
          const input = Buffer.from(after.text, 'latin1');
          const id = await git(top, ['hash-object', '-w', `--path=${name}`, '--stdin'], { input });
          updates.set(name, { mode: after.mode, id: id.trim() });
        }
      }
      return new Map([...updates, ...(await writeBlobs(repository, plain))]);
    },
  };
}

/** Where the file system cannot hold a link or a run bit, git keeps the mode that it knows. */
function diskMode({ fileMode, symlinks }: Repository, permissions: number, known = MODES.file): string {
  if (known === MODES.link && !symlinks) return known;
  if (fileMode) return modeOf(permissions);
  return known === MODES.executable ? known : MODES.file;
}

async function readAttributes({ top }: Repository, names: string[]): Promise<Map<string, Attributes>> {
  const args = ['check-attr', '-z', '--stdin', 'text', 'crlf', 'eol', ...REWRITING];
  const fields = splitAtNul(await git(top, args, { input: endWithNul(names) }));
  const attributes = new Map<string, Attributes>();
  for (let index = 0; index < fields.length; index += 3) {
    const [name = '', key = '', value = ''] = fields.slice(index, index + 3);
    if (value !== 'unspecified') attributes.set(name, { ...attributes.get(name), [key]: value });
  }
  return attributes;
}

/** As in gitattributes(5). Asking git would take a process for each version of each file. */
function lineEndRule(
  { autoCrlf }: Repository,
  { crlf, text = crlf, eol }: Attributes,
): 'keep' | 'auto' | 'lf' {
  if (text === 'unset') return 'keep';
  if (text === 'auto') return 'auto';
  if (text === 'set' || text === 'input' || eol === 'lf' || eol === 'crlf') return 'lf';
  return autoCrlf ? 'auto' : 'keep';
}

/** Git's own test: a NUL, a lone CR, or more than one control character to 128 others. */
function looksBinary(text: string): boolean {
  if (/\0|\r(?!\n)/.test(text)) return true;
  // biome-ignore lint/suspicious/noControlCharactersInRegex: they are what is counted
  const controls = text.match(/[\x01-\x07\x0b\x0e-\x19\x1c-\x1f\x7f]|\x1a(?!$)/g)?.length ?? 0;
  return (text.replace(/[\r\n]/g, '').length - controls) >> 7 < controls;
}
