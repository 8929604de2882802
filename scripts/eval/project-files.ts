import fs from 'node:fs';
import path from 'node:path';
import picomatch from 'picomatch';
import { git } from '../../src/platform/git';
import { fetchPackage, fetchTools } from './packages';
import type { ChangeTask, Patch, Project, Task } from './task';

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

export function patched(original: Tree, patches: Patch[]): Tree {
  const tree = new Map(original);
  const read = (file: string) => tree.get(file)?.toString() ?? '';
  const write = (file: string, text: string) => tree.set(file, Buffer.from(text));
  for (const patch of patches) {
    if ('word' in patch) {
      const word = new RegExp(`\\b${patch.word}\\b`, 'g');
      const files = [...tree.keys()].filter((file) => file.startsWith(`${patch.folder}/`));
      for (const file of files) write(file, read(file).replace(word, patch.to));
    } else if ('moveTo' in patch) write(patch.moveTo, read(patch.file)).delete(patch.file);
    else if ('append' in patch) write(patch.file, read(patch.file) + patch.append);
    else {
      const parts = read(patch.file).split(patch.old);
      if (parts.length !== 2)
        throw new Error(`${patch.file} holds "${patch.old}" ${parts.length - 1} times.`);
      write(patch.file, parts.join(patch.new));
    }
  }
  return tree;
}

async function projectTree({ published, drop = [], files = {}, repairs = [] }: Project): Promise<Tree> {
  const dropped = picomatch(drop, { dot: true });
  const fetched = published ? [...readTree(await fetchPackage(published))] : [];
  const tree: Tree = new Map(fetched.filter(([name]) => !dropped(name)));
  for (const [name, text] of Object.entries(files)) tree.set(name, Buffer.from(text));
  if (tree.size > 0) tree.set('.gitignore', Buffer.from(`${BY_PRODUCTS.join('\n')}\n`));
  return patched(tree, repairs);
}

export const startingTree = async (task: Task) => patched(await projectTree(task.project), task.setup ?? []);

export async function referenceTree(task: ChangeTask): Promise<Tree> {
  return task.solution ? patched(await startingTree(task), task.solution) : projectTree(task.project);
}

/** Replaces `folder` with the tree and the tools that its tests need. */
export async function layOut(folder: string, tree: Tree, project: Project): Promise<void> {
  fs.rmSync(folder, { recursive: true, force: true });
  fs.mkdirSync(folder, { recursive: true });
  writeTree(folder, tree);
  if (project.tools)
    fs.symlinkSync(await fetchTools(project.tools), path.join(folder, 'node_modules'), 'junction');
}

/** One commit holds the project with its bug, so the history gives nothing away. */
export async function startProject(folder: string, task: Task): Promise<void> {
  const tree = await startingTree(task);
  await layOut(folder, tree, task.project);
  if (tree.size === 0) return;
  await git(folder, ['init', '-q', '-b', 'main']);
  await git(folder, ['add', '-A']);
  await git(folder, [
    '-c',
    'user.name=Eval',
    '-c',
    'user.email=eval@example.invalid',
    'commit',
    '-qm',
    'Import',
  ]);
}
