import { z } from 'zod';
import { FreeCodeError } from '../../domain/errors';
import { isSecretFile } from '../../domain/secret-files';
import type { Workspace } from '../../domain/workspace';
import { didYouMean, listOf } from '../text';
import { defineTool, looking, PAGE_CHARS } from '../tool';

export async function visibleFiles(workspace: Workspace): Promise<string[]> {
  return (await workspace.listFiles()).filter((file) => !isSecretFile(file));
}

/** With several roots the top is no real folder, so it cannot be located. */
export async function pathOrTop(workspace: Workspace, path: string): Promise<string> {
  if (/^\.?\/?$/.test(path)) return '';
  const located = (await workspace.locate(path)).path;
  return located === '.' ? '' : located;
}

export async function noSuchFile(workspace: Workspace, path: string): Promise<FreeCodeError> {
  const suggestion = didYouMean(path, await visibleFiles(workspace));
  return new FreeCodeError('not-found', `${path} does not exist.${suggestion}`);
}

/** Every file below the folder if they are few; otherwise its own entries, with a count for each folder. */
export async function listFolder(workspace: Workspace, folder: string): Promise<string> {
  const prefix = folder && `${folder}/`;
  const files = (await visibleFiles(workspace)).filter((file) => file.startsWith(prefix));
  if (files.length <= 100) return listOf(files, PAGE_CHARS, 'The folder is empty, or its files are ignored.');
  const counts = new Map<string, number>();
  for (const file of files) {
    const entry = file.slice(0, file.indexOf('/', prefix.length) + 1) || file;
    counts.set(entry, (counts.get(entry) ?? 0) + 1);
  }
  const entries = [...counts].map(([name, count]) =>
    name.endsWith('/') ? `${name} (${count} files)` : name,
  );
  return listOf(entries, PAGE_CHARS, '');
}

export const list = defineTool({
  name: 'list',
  description: 'Lists the files in a folder of the project.',
  access: 'read',
  input: z.object({ folder: z.string().optional(), path: z.string().optional() }),
  advertised: z.object({ folder: z.string().optional() }),
  async plan({ folder, path }, { workspace }) {
    const located = await pathOrTop(workspace, folder ?? path ?? '');
    return { ...looking(`List ${located || 'the project'}`), arguments: { folder: located } };
  },
  async run({ folder = '' }, { workspace }) {
    const stat = folder ? await workspace.stat(folder) : { kind: 'folder' };
    if (!stat) throw await noSuchFile(workspace, folder);
    return stat.kind === 'file' ? `${folder} is a file.` : listFolder(workspace, folder);
  },
});
