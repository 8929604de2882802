import fs from 'node:fs';
import path from 'node:path';
import type { FileChange } from '../../domain/changes';
import { decodeText, encodeText, fromCrLines, toCrLines } from '../../platform/workspace/encoding';
import { changeBetween } from '../transaction/content';
import { whyProtected } from '../writable';
import {
  type BaselineEntry,
  MAX_CARRIED_MEGABYTES,
  readBaseline,
  statIfPresent,
  withPauses,
} from './baseline';
import { isCache } from './ignored';
import type { Manifest } from './manifest';
import { listRepository } from './repository';

const EXECUTABLE = 0o100;

export interface Comparison {
  changes: FileChange[];
  leftOut: string[];
}

/** Compares bytes with the baseline, so nothing that a command did with git in the sandbox can hide a change. */
export async function compare(tree: string, baselineFile: string, manifest: Manifest): Promise<Comparison> {
  // With an empty index git lists every file that is not ignored, inside submodules too.
  const listing = await listRepository(tree, { GIT_INDEX_FILE: `${baselineFile}.no-index` });
  const start = new Map(manifest.files.map((entry) => [entry.path, entry]));
  const ignored = new Set(manifest.ignored);
  const isShared = (file: string) => manifest.shared.some((folder) => `${file}/`.startsWith(`${folder}/`));
  const result: Comparison = { changes: [], leftOut: [] };
  const baseline = fs.openSync(baselineFile, 'r');
  try {
    for await (const file of withPauses(
      [...new Set([...start.keys(), ...listing.files.filter((name) => !isShared(name))])].sort(),
    )) {
      const entry = start.get(file);
      const difference = await differenceOf(path.join(tree, file), entry, baseline);
      if (!difference) continue;
      const name = path.posix.relative(`/${manifest.project}`, `/${file}`);
      const obstacle = name.startsWith('../')
        ? 'is outside the project folder'
        : ignored.has(file) && 'is ignored by git';
      const reason = whyProtected(name) ?? (obstacle ? `${name} ${obstacle}.` : undefined);
      if (reason) result.leftOut.push(reason);
      else if (typeof difference === 'string') result.leftOut.push(`${name} ${difference}.`);
      else result.changes.push({ ...difference, path: name });
    }
  } finally {
    fs.closeSync(baseline);
  }
  const known = [...start.keys(), ...manifest.shared];
  for (const entry of listing.ignored) {
    const isNew =
      !start.has(entry) && !isShared(entry) && !known.some((file) => file.startsWith(`${entry}/`));
    const name = path.posix.relative(`/${manifest.project}`, `/${entry}`);
    if (isNew && !isCache(path.posix.basename(entry))) result.leftOut.push(`${name} is ignored by git.`);
  }
  return result;
}

/** A string says why the difference cannot be carried over. */
async function differenceOf(
  file: string,
  entry: BaselineEntry | undefined,
  baseline: number,
): Promise<FileChange | string | undefined> {
  const info = statIfPresent(file);
  const link = info?.isSymbolicLink() ? fs.readlinkSync(file) : undefined;
  if (link !== undefined || entry?.link !== undefined)
    return link === entry?.link ? undefined : 'is a symbolic link';
  const now = info?.isFile() ? info : undefined;
  if (entry?.modified !== undefined || (now?.size ?? 0) > MAX_CARRIED_MEGABYTES * 2 ** 20) {
    return now?.mtimeMs === entry?.modified ? undefined : `is larger than ${MAX_CARRIED_MEGABYTES} MB`;
  }
  const before = entry && readBaseline(baseline, entry);
  const after = now && fs.readFileSync(file);
  const modeChanged = now && (now.mode & EXECUTABLE) !== ((entry?.mode ?? 0) & EXECUTABLE);
  if (before && after ? before.equals(after) && !modeChanged : before === after) return undefined;

  // Text can be merged, but only what comes back as the same bytes travels as text.
  const contentOf = async (bytes: Buffer | undefined) => {
    if (!bytes) return null;
    const text = fromCrLines(decodeText(bytes));
    const again = await encodeText(toCrLines(text, before ? decodeText(before) : ''), before);
    return !text.includes('\0') && bytes.equals(again) ? { bytes, text } : { bytes };
  };
  const change = changeBetween(file, await contentOf(before), await contentOf(after));
  return modeChanged ? { ...change, mode: now.mode & 0o777 } : change;
}
