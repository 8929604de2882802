import { access, chmod, constants, mkdir, readFile, stat, unlink, writeFile } from 'node:fs/promises';
import path from 'node:path';
import type { Workspace } from '../../domain/workspace';
import { unlessMissing } from '../private-files';
import { restoringOnFailure, writeAtomically } from '../safe-writes';
import { decodeText, encodeText } from './encoding';
import { type FileAccess, openWorkspace, type WorkspaceOptions } from './workspace';

export const nodeFileAccess: FileAccess = {
  read: (file) => readFile(file),
  async write(file, bytes, mode) {
    const existing = await unlessMissing(stat(file));
    // An atomic write replaces the file, which would get past a read-only mode and cut a hard link.
    if (existing) await access(file, constants.W_OK);
    else await mkdir(path.dirname(file), { recursive: true });
    if (!existing || existing.nlink <= 1) return writeAtomically(file, bytes, mode);
    await restoringOnFailure(file, () => writeFile(file, bytes));
    if (mode !== undefined && mode !== (existing.mode & 0o777)) await chmod(file, mode);
  },
  remove: (file) => unlink(file),
  decode: async (_file, bytes) => decodeText(bytes),
  encode: (_file, text, current) => encodeText(text, current),
};

export function openNodeWorkspace(folders: string[], options?: WorkspaceOptions): Promise<Workspace> {
  return openWorkspace(folders, nodeFileAccess, options);
}
