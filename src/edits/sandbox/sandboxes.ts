import { existsSync } from 'node:fs';
import { readdir, realpath, rm, stat } from 'node:fs/promises';
import path from 'node:path';
import { FreeCodeError } from '../../domain/errors';
import type { Sandbox, Sandboxes } from '../../domain/sandbox';
import { withLock } from '../../platform/lock';
import { unlessMissing } from '../../platform/private-files';
import { relativeInside } from '../../platform/workspace/locate';
import { build, type SandboxEditor } from './build';
import { compare } from './compare';
import { environmentFor, pythonPathFor } from './environment';
import { explainFailure } from './failure';
import { type Layout, layoutAt } from './layout';
import { findRepositoryTop } from './listing';
import { type Manifest, readManifest } from './manifest';
import { realPathOf } from './mirror';
import { makeReady } from './ready';
import { refsHaveChanged } from './repository';
import { forgetWorktree } from './worktree';

const ID = /^[\w-]{1,80}$/;

export interface SandboxOptions {
  projectFolder: string;
  /** Private to this project, and outside it. */
  folder: string;
  /** Adds the unsaved text and the selected interpreter. */
  editor?: SandboxEditor;
}

export function createSandboxes(options: SandboxOptions): Sandboxes {
  const { projectFolder, folder } = options;
  const locked = <T>(work: () => Promise<T>) => withLock(path.join(folder, 'sandboxes'), work);

  function layoutOf(id: string): Layout {
    if (!ID.test(id)) throw new FreeCodeError('usage', `"${id}" is not a sandbox's id.`);
    return layoutAt(path.join(realPathOf(path.resolve(folder)), id));
  }

  const storedIds = async () =>
    ((await unlessMissing(readdir(folder))) ?? []).filter((name) => ID.test(name));

  async function remove({ home, tree, finished, manifest, lock }: Layout): Promise<void> {
    // This stops a copy of packages, and an interrupted removal leaves what `prune` takes for unfinished.
    for (const file of [finished, manifest]) await rm(file, { force: true });
    await withLock(lock, async () => {
      await forgetWorktree(projectFolder, tree);
      await rm(home, { recursive: true, force: true, maxRetries: 5 });
    });
  }

  function sandboxOf(id: string, manifest: Manifest): Sandbox {
    const layout = layoutOf(id);
    return {
      id,
      folder: path.join(layout.tree, manifest.project),
      env: environmentFor(layout, manifest),
      pythonPath: pythonPathFor(layout, manifest),
      leaks: manifest.leaks,
      ready: (signal) => makeReady(layout, manifest, signal),
      compare: () => compare(layout, manifest),
      discard: () => locked(() => remove(layout)),
    };
  }

  return {
    async create(id) {
      const project = await realpath(projectFolder);
      if (
        [project, path.resolve(projectFolder)].some(
          (each) => relativeInside(each, layoutOf(id).home) !== undefined,
        )
      ) {
        throw new FreeCodeError(
          'settings',
          'Sandboxes cannot be kept inside the project. Move FREECODE_HOME.',
        );
      }
      const top = await findRepositoryTop(project);
      return locked(async () => {
        const layout = layoutOf(id);
        if (await manifestIfWhole(layout)) throw new FreeCodeError('conflict', `The sandbox ${id} exists.`);
        if (existsSync(layout.home)) await remove(layout);
        try {
          return sandboxOf(id, await build(layout, top, project, options.editor));
        } catch (error) {
          await remove(layout);
          throw explainFailure(error, layout, 'be made');
        }
      });
    },
    async open(id) {
      const manifest = await manifestIfWhole(layoutOf(id));
      return manifest && sandboxOf(id, manifest);
    },
    async list() {
      const found: { id: string; made: number }[] = [];
      for (const id of await storedIds()) {
        const layout = layoutOf(id);
        if (!(await manifestIfWhole(layout).catch(() => true))) continue;
        const info = await unlessMissing(stat(layout.baseline));
        found.push({ id, made: info?.mtimeMs ?? 0 });
      }
      return found.sort((a, b) => b.made - a.made).map(({ id }) => id);
    },
    async prune(keepIds) {
      for (const id of (await storedIds()).filter((each) => !keepIds.includes(each))) {
        const layout = layoutOf(id);
        await locked(async () => {
          // What cannot be read or compared may hold work.
          if (!(await holdsWork(layout).catch(() => true))) await remove(layout);
        });
      }
    },
  };
}

async function manifestIfWhole(layout: Layout): Promise<Manifest | undefined> {
  const manifest = await readManifest(layout.manifest);
  if (!existsSync(layout.tree)) return undefined;
  if (!manifest && existsSync(layout.finished)) {
    throw new FreeCodeError('storage', `The sandbox's record is missing. Its files are in ${layout.tree}.`);
  }
  return manifest;
}

async function holdsWork(layout: Layout): Promise<boolean> {
  const manifest = await manifestIfWhole(layout);
  if (!manifest) return false;
  const { changes, leftOut } = await compare(layout, manifest);
  return changes.length > 0 || leftOut.length > 0 || refsHaveChanged(layout);
}
