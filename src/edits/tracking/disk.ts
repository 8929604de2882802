import { createHash } from 'node:crypto';
import fs from 'node:fs';
import { z } from 'zod';
import { hashOf } from '../../platform/hash';

export const MAX_TRACKED_MEGABYTES = 16;
/** File times are coarse, so a file this fresh may change again and keep its stamp. */
const SETTLE_MILLISECONDS = 2_000;

export const sighting = z.object({
  stamp: z.string(),
  size: z.number(),
  mode: z.number(),
  /** Absent for a link, and for a file that is too large or cannot be read. */
  hash: z.string().optional(),
  link: z.string().optional(),
});

/** A file as it was seen on disk. */
export type Sighting = z.infer<typeof sighting>;

/** The id that git would give these bytes. */
export const blobIdOf = (bytes: Uint8Array) =>
  createHash('sha1').update(`blob ${bytes.length}\0`).update(bytes).digest('hex');

export function readIfAble(file: string): Buffer | undefined {
  try {
    return fs.readFileSync(file);
  } catch {
    return undefined;
  }
}

export function lookAt(file: string): fs.Stats | undefined {
  try {
    return fs.lstatSync(file, { throwIfNoEntry: false });
  } catch {
    return undefined;
  }
}

/** Tells files apart by content, reading only those that have moved since the last look. */
export class Disk {
  private readonly seen = new Map<string, Sighting & { blob?: string }>();

  /** Undefined where there is neither a file nor a link. */
  see(file: string): (Sighting & { blob?: string }) | undefined {
    const info = lookAt(file);
    const earlier = this.seen.get(file);
    if (!info?.isFile() && !info?.isSymbolicLink()) return void this.seen.delete(file);
    const stamp = `${info.size}:${info.mtimeMs}:${info.ctimeMs}:${info.ino}`;
    if (earlier?.stamp === stamp) return earlier;
    const link = info.isSymbolicLink() ? fs.readlinkSync(file) : undefined;
    const bytes =
      link === undefined && info.size <= MAX_TRACKED_MEGABYTES * 2 ** 20 ? readIfAble(file) : undefined;
    const content = link === undefined ? bytes : Buffer.from(link);
    const now = {
      stamp,
      size: info.size,
      mode: info.mode & 0o777,
      link,
      hash: bytes && hashOf(bytes),
      blob: content && blobIdOf(content),
    };
    if (Date.now() - info.ctimeMs > SETTLE_MILLISECONDS) this.seen.set(file, now);
    return now;
  }
}

export function looksTheSame(a: Sighting | undefined, b: Sighting | undefined): boolean {
  if (!a || !b) return a === b;
  if (a.link !== undefined || b.link !== undefined) return a.link === b.link;
  return a.hash && b.hash ? a.hash === b.hash && a.mode === b.mode : a.stamp === b.stamp;
}
