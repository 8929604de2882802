import fs from 'node:fs';
import path from 'node:path';
import type { FileChange } from '../../domain/changes';
import type { SandboxComparison } from '../../domain/sandbox';
import { withPauses } from '../../platform/pauses';
import { decodeText, encodeText, fromCrLines, toCrLines } from '../../platform/workspace/encoding';
import { type Content, changeBetween, sameBytes } from '../transaction/content';
import { whyProtected } from '../writable';
import { type BaselineEntry, MAX_CARRIED_MEGABYTES, readBaseline, statIfPresent } from './baseline';
import { isCache } from './ignored';
import type { Layout } from './layout';
import { listSandbox } from './listing';
import type { Manifest } from './manifest';
import { type Difference, findMoves } from './moves';

const EXECUTABLE = 0o100;

/** Compares bytes with the baseline, so nothing that a command did with git in the sandbox can hide a change. */
export async function compare(layout: Layout, manifest: Manifest): Promise<SandboxComparison> {
  const listing = await listSandbox(layout);
  const start = new Map(manifest.files.map((entry) => [entry.path, entry]));
  const ignored = new Set(manifest.ignored);
  const isShared = (file: string) => manifest.shared.some((folder) => `${file}/`.startsWith(`${folder}/`));
  const nameOf = (file: string) => path.posix.relative(`/${manifest.project}`, `/${file}`);
  const differences: Difference[] = [];
  const leftOut: string[] = [];
  const baseline = fs.openSync(layout.baseline, 'r');
  try {
    for await (const file of withPauses(
      [...new Set([...start.keys(), ...listing.files.filter((name) => !isShared(name))])].sort(),
    )) {
      const entry = start.get(file);
      const difference = await differenceOf(path.join(layout.tree, file), entry, baseline);
      if (!difference) continue;
      const name = nameOf(file);
      const obstacle = name.startsWith('../')
        ? 'is outside the project folder'
        : ignored.has(file) && 'is ignored by git';
      const reason = whyProtected(name) ?? (obstacle ? `${name} ${obstacle}.` : undefined);
      if (reason) leftOut.push(reason);
      else if (typeof difference === 'string') leftOut.push(`${name} ${difference}.`);
      else differences.push({ ...difference, path: name });
    }
  } finally {
    fs.closeSync(baseline);
  }
  const known = [...start.keys(), ...manifest.shared];
  const newIn = (entry: string): string[] => {
    if (start.has(entry) || isShared(entry) || isCache(path.posix.basename(entry))) return [];
    const place = path.join(layout.tree, entry);
    const wasThere =
      statIfPresent(place)?.isDirectory() && known.some((file) => file.startsWith(`${entry}/`));
    return wasThere ? fs.readdirSync(place).flatMap((name) => newIn(`${entry}/${name}`)) : [entry];
  };
  leftOut.push(...listing.ignored.flatMap(newIn).map((entry) => `${nameOf(entry)} is ignored by git.`));
  const moves = findMoves(differences);
  return { changes: differences.map((file) => changeOf(file, moves.get(file))), leftOut };
}

function changeOf({ path: name, before, after }: Difference, source: Difference | undefined): FileChange {
  // Described as its source is, a moved file keeps its encoding and the user's edits can follow it.
  const change = changeBetween(
    name,
    before,
    source && sameBytes(source.before, after) ? source.before : after,
  );
  const modeChanged = after && isExecutable(after) !== isExecutable(source?.before ?? before);
  return { ...change, ...(source && { movedFrom: source.path }), ...(modeChanged && { mode: after.mode }) };
}

const isExecutable = (file: { mode?: number } | null | undefined) => ((file?.mode ?? 0) & EXECUTABLE) !== 0;

/** A string says why the difference cannot be carried over. */
async function differenceOf(
  file: string,
  entry: BaselineEntry | undefined,
  baseline: number,
): Promise<Omit<Difference, 'path'> | string | undefined> {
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
  const modeChanged = now && isExecutable(now) !== isExecutable(entry);
  if (before && after ? before.equals(after) && !modeChanged : before === after) return undefined;

  // Text can be merged, but only what comes back as the same bytes travels as text.
  const contentOf = async (bytes: Buffer | undefined, mode = 0): Promise<Content | null> => {
    if (!bytes) return null;
    const text = fromCrLines(decodeText(bytes));
    const again = await encodeText(toCrLines(text, before ? decodeText(before) : ''), before);
    return { bytes, mode: mode & 0o777, ...(!text.includes('\0') && bytes.equals(again) && { text }) };
  };
  return { before: await contentOf(before, entry?.mode), after: await contentOf(after, now?.mode) };
}
