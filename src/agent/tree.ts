import type { Workspace } from '../domain/workspace';
import { hashOf } from '../platform/hash';
import { weakensChecks } from '../verify/tampering/weakening';

const MAX_HASHED_BYTES = 1024 * 1024;
const FILES_AT_ONCE = 32;

interface Entry {
  stamp: string;
  hash: string;
  /** Kept for tests and check configuration, to see what a command did to them. */
  text?: string;
}

export type Tree = ReadonlyMap<string, Entry>;

export function guardsChecks(path: string, text: string): boolean {
  return weakensChecks({ path, before: text, after: null, flags: [] }) !== undefined;
}

/** Tells trees apart by content, reading only the files that have moved since the last look. */
export class TreeReader {
  private last: Tree = new Map();

  constructor(private readonly workspace: Workspace) {}

  async read(): Promise<Tree> {
    const paths = await this.workspace.listFiles();
    const tree = new Map<string, Entry>();
    for (let start = 0; start < paths.length; start += FILES_AT_ONCE) {
      const batch = paths.slice(start, start + FILES_AT_ONCE);
      // A file that cannot be read is left out: no check can depend on it either.
      const entries = await Promise.all(batch.map((path) => this.entry(path).catch(() => undefined)));
      batch.forEach((path, index) => {
        if (entries[index]) tree.set(path, entries[index]);
      });
    }
    this.last = tree;
    return tree;
  }

  private async entry(path: string): Promise<Entry | undefined> {
    const stat = await this.workspace.stat(path);
    if (!stat) return undefined;
    const stamp = `${stat.size}:${stat.modified}:${stat.mode}`;
    const known = this.last.get(path);
    if (known?.stamp === stamp) return known;
    const bytes = stat.size > MAX_HASHED_BYTES ? undefined : await this.workspace.readBytes(path);
    if (!bytes) return { stamp, hash: stamp };
    const text = new TextDecoder().decode(bytes);
    return {
      stamp,
      hash: `${hashOf(bytes)}:${stat.mode}`,
      text: guardsChecks(path, text) ? text : undefined,
    };
  }
}

export function fingerprintOf(tree: Tree): string {
  return hashOf([...tree].map(([path, { hash }]) => `${path}\0${hash}`).join('\n'));
}

export function changedBetween(before: Tree, after: Tree): string[] {
  const paths = new Set([...before.keys(), ...after.keys()]);
  return [...paths].filter((path) => before.get(path)?.hash !== after.get(path)?.hash);
}
