import fs from 'node:fs';
import path from 'node:path';

/** A project's files in memory, by relative path. */
export type Tree = Map<string, Buffer>;

const BY_PRODUCTS = ['node_modules', 'target', '__pycache__', '.pytest_cache', 'Cargo.lock'];

export function readTree(root: string, folder = '', tree: Tree = new Map()): Tree {
  for (const entry of fs.readdirSync(path.join(root, folder), { withFileTypes: true })) {
    const name = path.posix.join(folder, entry.name);
    if (entry.name === '.git' || BY_PRODUCTS.includes(entry.name)) continue;
    if (entry.isDirectory()) readTree(root, name, tree);
    else if (entry.isFile()) tree.set(name, fs.readFileSync(path.join(root, name)));
  }
  return tree;
}

export function writeTree(folder: string, tree: Tree): void {
  for (const [name, bytes] of tree) {
    fs.mkdirSync(path.dirname(path.join(folder, name)), { recursive: true });
    fs.writeFileSync(path.join(folder, name), bytes);
  }
}
