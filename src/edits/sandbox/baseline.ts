import fs from 'node:fs';
import path from 'node:path';
import { z } from 'zod';
import { FreeCodeError, hasCode } from '../../domain/errors';
import { withPauses } from '../../platform/pauses';
import type { Mirror } from './mirror';

export const MAX_CARRIED_MEGABYTES = 32;
const MAX_TOTAL_GIGABYTES = 4;
const FILES_A_WRITE = 200;

/** A file as the sandbox began with it. Its bytes are in the baseline file at `offset`, unless it is too large. */
export const baselineEntry = z.object({
  path: z.string(),
  size: z.number(),
  mode: z.number(),
  offset: z.number().optional(),
  modified: z.number().optional(),
  link: z.string().optional(),
});
export type BaselineEntry = z.infer<typeof baselineEntry>;

export function statIfPresent(file: string): fs.Stats | undefined {
  try {
    return fs.lstatSync(file);
  } catch (error) {
    if (hasCode(error, 'ENOENT', 'ENOTDIR')) return undefined;
    throw error;
  }
}

/**
 * Copies the user's own bytes, so no git filter or line-end setting comes between, and appends them to
 * `baselineFile`: one more sequential write, where a second tree would double the time.
 */
export async function copyFiles(
  mirror: Mirror,
  files: string[],
  baselineFile: string,
  unsaved: Map<string, Uint8Array>,
): Promise<BaselineEntry[]> {
  const entries: BaselineEntry[] = [];
  const links: string[] = [];
  const folders = new Set<string>();
  const baseline = fs.openSync(baselineFile, 'w', 0o600);
  const pending: Uint8Array[] = [];
  const flush = () => fs.writeFileSync(baseline, Buffer.concat(pending.splice(0)));
  let [offset, total] = [0, 0];
  try {
    for await (const file of withPauses(files)) {
      const source = `${mirror.top}/${file}`;
      const info = statIfPresent(source);
      if (info?.isSymbolicLink()) links.push(file);
      if (!info?.isFile()) continue;
      total += info.size;
      if (total > MAX_TOTAL_GIGABYTES * 2 ** 30) {
        throw new FreeCodeError(
          'too-large',
          `A sandbox holds up to ${MAX_TOTAL_GIGABYTES} GB. Add large files to .gitignore.`,
        );
      }
      const folder = file.slice(0, file.lastIndexOf('/') + 1);
      const target = folders.has(folder) ? `${mirror.tree}/${file}` : mirror.place(file);
      folders.add(folder);
      const mode = info.mode & 0o777;
      if (info.size > MAX_CARRIED_MEGABYTES * 2 ** 20) {
        await fs.promises.copyFile(source, target, fs.constants.COPYFILE_FICLONE);
        entries.push({ path: file, size: info.size, mode, modified: fs.statSync(target).mtimeMs });
        continue;
      }
      const bytes = unsaved.get(file) ?? fs.readFileSync(source);
      fs.writeFileSync(target, bytes, { mode });
      pending.push(bytes);
      entries.push({ path: file, size: bytes.length, mode, offset });
      offset += bytes.length;
      if (pending.length === FILES_A_WRITE || bytes.length > 2 ** 20) flush();
    }
    flush();
  } finally {
    fs.closeSync(baseline);
  }
  // Links come last, so that no copy is written through one.
  for (const file of links) {
    mirror.relink(file);
    const target = path.join(mirror.tree, file);
    if (statIfPresent(target)?.isSymbolicLink())
      entries.push({ path: file, size: 0, mode: 0, link: fs.readlinkSync(target) });
  }
  return entries;
}

export function readBaseline(baseline: number, { offset = 0, size, path: file }: BaselineEntry): Buffer {
  const bytes = Buffer.alloc(size);
  if (fs.readSync(baseline, bytes, 0, size, offset) === size) return bytes;
  throw new FreeCodeError('storage', `The sandbox's record of ${file} is damaged.`);
}
