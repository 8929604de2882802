import { readdir, realpath, rm } from 'node:fs/promises';
import path from 'node:path';
import { FreeCodeError, hasCode } from '../../domain/errors';
import type { Sandbox, Sandboxes } from '../../domain/sandbox';
import type { Editor } from '../../domain/workspace';
import { withLock } from '../../platform/lock';
import { makePrivateFolder, readIfPresent, unlessMissing } from '../../platform/private-files';
import { writeAtomically } from '../../platform/safe-writes';
import { toStoredJson } from '../../platform/stored-json';
import { encodeText } from '../../platform/workspace/encoding';
import { relativeInside } from '../../platform/workspace/locate';
import { copyFiles } from './baseline';
import { compare } from './compare';
import { environmentFor, shareDependencies } from './dependencies';
import { sortIgnored } from './ignored';
import { type Manifest, readManifest } from './manifest';
import { Mirror, realPathOf } from './mirror';
import { addWorktree, findRepositoryTop, forgetWorktree, listRepository } from './repository';

const ID = /^[\w-]{1,80}$/;
const MAX_FILES = 200_000;

export interface SandboxOptions {
  projectFolder: string;
  /** Private to this project, and outside it. */
  folder: string;
  /** Adds the unsaved text and the selected interpreter. */
  editor?: Pick<Editor, 'view' | 'pythonPath'>;
}

interface Layout {
  home: string;
  tree: string;
  baseline: string;
  manifest: string;
}

export function createSandboxes(options: SandboxOptions): Sandboxes {
  const { projectFolder, folder } = options;
  const locked = <T>(work: () => Promise<T>) => withLock(path.join(folder, 'sandboxes'), work);

  function layoutOf(id: string): Layout {
    if (!ID.test(id)) throw new FreeCodeError('usage', `"${id}" is not a sandbox's id.`);
    const home = path.join(realPathOf(path.resolve(folder)), id);
    const inHome = (name: string) => path.join(home, name);
    return { home, tree: inHome('tree'), baseline: inHome('baseline'), manifest: inHome('manifest.json') };
  }

  async function remove({ home, tree, manifest }: Layout): Promise<void> {
    // In this order, an interrupted removal leaves an orphan that `prune` finds, never half a sandbox.
    await rm(manifest, { force: true });
    await rm(tree, { recursive: true, force: true, maxRetries: 5 });
    await forgetWorktree(projectFolder, tree);
    await rm(home, { recursive: true, force: true, maxRetries: 5 });
  }

  function sandboxOf(id: string, manifest: Manifest): Sandbox {
    const layout = layoutOf(id);
    const comparison = () => compare(layout.tree, layout.baseline, manifest);
    return {
      id,
      folder: path.join(layout.tree, manifest.project),
      env: environmentFor(new Mirror(manifest.top, layout.tree), manifest.importPath),
      leaks: manifest.leaks,
      changes: async () => (await comparison()).changes,
      leftOut: async () => (await comparison()).leftOut,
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
        const existing = await unlessMissing(readdir(layout.home));
        if ((await readManifest(layout.manifest)) && existing?.includes(path.basename(layout.tree)))
          throw new FreeCodeError('conflict', `The sandbox ${id} exists.`);
        if (existing) await remove(layout);
        try {
          return sandboxOf(id, await build(layout, top, project, options.editor));
        } catch (error) {
          await remove(layout);
          throw error;
        }
      });
    },
    async open(id) {
      const { manifest: file, tree } = layoutOf(id);
      const manifest = await readManifest(file);
      return manifest && (await unlessMissing(readdir(tree))) && sandboxOf(id, manifest);
    },
    async prune(keepIds) {
      const names = (await unlessMissing(readdir(folder))) ?? [];
      for (const id of names.filter((name) => ID.test(name) && !keepIds.includes(name))) {
        const layout = layoutOf(id);
        const failure = await readManifest(layout.manifest).catch((error: unknown) => error);
        if (!hasCode(failure, 'newer-version')) await locked(() => remove(layout));
      }
    },
  };
}

async function build(
  layout: Layout,
  top: string,
  project: string,
  editor: SandboxOptions['editor'],
): Promise<Manifest> {
  await makePrivateFolder(layout.home);
  const listing = await listRepository(top);
  // The repository may be the user's home folder, which holds the sandboxes too.
  const store = relativeInside(top, path.dirname(layout.home));
  const isOutsideStore = (file: string) =>
    store === undefined || !(`${file}/`.startsWith(`${store}/`) || store.startsWith(`${file}/`));
  const files = listing.files.filter(isOutsideStore);
  if (files.length > MAX_FILES) {
    throw new FreeCodeError(
      'too-large',
      `${top} has ${files.length} files; a sandbox holds up to ${MAX_FILES}.`,
    );
  }
  const mirror = new Mirror(top, layout.tree);
  await addWorktree(top, layout.tree);
  const ignored = sortIgnored(mirror, listing.ignored.filter(isOutsideStore));
  // Build outputs are copied first, so that they look older than their sources.
  const copied = [...new Set([...ignored.copied, ...files])];
  const manifest: Manifest = {
    top,
    project: relativeInside(top, project) ?? '',
    files: await copyFiles(mirror, copied, layout.baseline, await unsavedBytes(top, project, editor)),
    ignored: ignored.copied,
    shared: [...ignored.nodeModules, ...ignored.virtualEnvironments, ...ignored.linked],
    ...(await shareDependencies(mirror, copied, ignored, await editor?.pythonPath())),
  };
  await makePrivateFolder(path.join(layout.tree, manifest.project));
  // Syncing would wait until every copy has reached the disk.
  await writeAtomically(layout.manifest, toStoredJson(manifest));
  return manifest;
}

async function unsavedBytes(
  top: string,
  project: string,
  editor: SandboxOptions['editor'],
): Promise<Map<string, Uint8Array>> {
  const unsaved = new Map<string, Uint8Array>();
  for (const document of editor?.view().unsaved ?? []) {
    const file = path.join(project, document.path);
    unsaved.set(
      relativeInside(top, file) ?? file,
      await encodeText(document.text, await readIfPresent(file)),
    );
  }
  return unsaved;
}
