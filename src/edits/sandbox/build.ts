import { writeFile } from 'node:fs/promises';
import path from 'node:path';
import { FreeCodeError } from '../../domain/errors';
import type { Editor } from '../../domain/workspace';
import { makePrivateFolder, readIfPresent, writePrivateFile } from '../../platform/private-files';
import { toStoredJson } from '../../platform/stored-json';
import { encodeText } from '../../platform/workspace/encoding';
import { relativeInside } from '../../platform/workspace/locate';
import { copyFiles } from './baseline';
import { sortIgnored } from './ignored';
import type { Layout } from './layout';
import { findLeaks } from './leaks';
import { listRepository } from './listing';
import type { Manifest } from './manifest';
import { Mirror } from './mirror';
import { linkTo, makeRepository } from './repository';

const MAX_FILES = 200_000;

export type SandboxEditor = Pick<Editor, 'view' | 'pythonPath'>;

/** Makes all of a sandbox but its installed packages. */
export async function build(
  layout: Layout,
  top: string,
  project: string,
  editor: SandboxEditor | undefined,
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
  await makePrivateFolder(layout.tree);
  await makeRepository(layout, top, top);
  await writeFile(path.join(layout.tree, '.git'), linkTo(layout));
  const ignored = sortIgnored(new Mirror(top, layout.tree), listing.ignored.filter(isOutsideStore));
  const mirror = new Mirror(top, layout.tree, ignored.packages);
  const python = await editor?.pythonPath();
  // Build outputs are copied first, so that they look older than their sources.
  const copied = [...new Set([...ignored.copied, ...files])];
  const manifest: Manifest = {
    top,
    project: relativeInside(top, project) ?? '',
    files: await copyFiles(mirror, copied, layout.baseline, await unsavedBytes(top, project, editor)),
    ignored: ignored.copied,
    shared: ignored.packages,
    standalone: true,
    python,
    ...(await findLeaks(mirror, copied, ignored.packages, python)),
  };
  await makePrivateFolder(path.join(layout.tree, manifest.project));
  await writePrivateFile(layout.manifest, toStoredJson(manifest));
  await writeFile(layout.finished, '');
  return manifest;
}

async function unsavedBytes(
  top: string,
  project: string,
  editor: SandboxEditor | undefined,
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
