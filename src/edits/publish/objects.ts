import { writeFile } from 'node:fs/promises';
import path from 'node:path';
import { FreeCodeError } from '../../domain/errors';
import type { Environment } from '../../domain/runtime';
import { git, gitBytes } from '../../platform/git';
import { type Repository, withScratchFolder } from './repository';

export const MODES = { file: '100644', executable: '100755', link: '120000', submodule: '160000' };

/** A file in a tree or in the index. */
export interface Entry {
  mode: string;
  id: string;
}

export type Entries = Map<string, Entry>;

/** By name. Where there is no entry, the file is removed. */
export type Updates = Map<string, Entry | undefined>;

export const sameEntry = (a?: Entry, b?: Entry): boolean => a?.id === b?.id && a?.mode === b?.mode;

export const splitAtNul = (output: string): string[] => output.split('\0').slice(0, -1);
export const endWithNul = (items: string[]): string => items.map((item) => `${item}\0`).join('');

function rowsOf(output: string): { name: string; fields: string[] }[] {
  return splitAtNul(output).map((row) => {
    const tab = row.indexOf('\t');
    return { name: row.slice(tab + 1), fields: row.slice(0, tab).split(' ') };
  });
}

/** Empty before the first commit. */
export async function readTree({ top }: Repository, tree: string | undefined): Promise<Entries> {
  const rows = tree ? rowsOf(await git(top, ['ls-tree', '-r', '-z', tree])) : [];
  return new Map(rows.map(({ name, fields: [mode = '', , id = ''] }) => [name, { mode, id }]));
}

export async function readIndex({ top }: Repository): Promise<{ staged: Entries; unmerged: Set<string> }> {
  const index = { staged: new Map<string, Entry>(), unmerged: new Set<string>() };
  for (const { name, fields } of rowsOf(await git(top, ['ls-files', '--stage', '-z']))) {
    const [mode = '', id = '', stage] = fields;
    if (stage === '0') index.staged.set(name, { mode, id });
    else index.unmerged.add(name);
  }
  return index;
}

/** Below `paths`, or anywhere: the files that git's status lists, and whether each differs from the index. */
export async function readStatus({ top }: Repository, paths: string[], env?: Environment) {
  const options = ['--porcelain', '-z', '--no-renames', '--untracked-files=all'];
  const output = await git(top, ['status', ...options, '--', ...paths], {
    env: { ...env, GIT_LITERAL_PATHSPECS: '1' },
  });
  return splitAtNul(output).map((row) => ({ name: row.slice(3), unstaged: row[1] !== ' ' }));
}

/** What turns the first listing into the second. */
export function updatesBetween(before: Entries, after: Entries): Updates {
  const names = [...new Set([...before.keys(), ...after.keys()])].sort();
  const changed = names.filter((name) => !sameEntry(before.get(name), after.get(name)));
  return new Map(changed.map((name) => [name, after.get(name)]));
}

/** In the user's index, unless `env` names another. */
export async function updateIndex({ top }: Repository, updates: Updates, env?: Environment): Promise<void> {
  if (updates.size === 0) return;
  const format = await git(top, ['rev-parse', '--show-object-format']);
  const absent = { mode: '0', id: '0'.repeat(format.trim() === 'sha256' ? 64 : 40) };
  const rows = [...updates].map(([name, { mode, id } = absent]) => `${mode} ${id}\t${name}`);
  await git(top, ['update-index', '-z', '--index-info'], { input: endWithNul(rows), env });
}

/** By id, one character a byte. */
export async function readBlobs({ top }: Repository, ids: string[]): Promise<Map<string, string>> {
  const blobs = new Map<string, string>();
  if (ids.length === 0) return blobs;
  const output = await gitBytes(top, ['cat-file', '--batch'], { input: `${ids.join('\n')}\n` });
  let offset = 0;
  for (const id of ids) {
    const start = output.indexOf('\n', offset) + 1;
    const [, type, size] = output.toString('latin1', offset, start - 1).split(' ');
    if (type !== 'blob')
      throw new FreeCodeError('not-found', `Git cannot read the object ${id}. Run git fsck.`);
    blobs.set(id, output.toString('latin1', start, start + Number(size)));
    offset = start + Number(size) + 1;
  }
  return blobs;
}

/** Stores the texts as they are, with one process for all. */
export async function writeBlobs(
  repository: Repository,
  files: { name: string; text: string; mode: string }[],
): Promise<Entries> {
  if (files.length === 0) return new Map();
  return withScratchFolder(repository, async (folder) => {
    let input = '';
    for (const [index, { text }] of files.entries()) {
      const file = path.join(folder, String(index));
      await writeFile(file, text, 'latin1');
      input += `${file}\n`;
    }
    const output = await git(repository.top, ['hash-object', '-w', '--no-filters', '--stdin-paths'], {
      input,
    });
    const ids = output.split('\n');
    return new Map(files.map(({ name, mode }, index) => [name, { mode, id: ids[index] ?? '' }]));
  });
}
