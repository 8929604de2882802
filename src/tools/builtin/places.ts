import { FreeCodeError } from '../../domain/errors';
import { isSecretFile } from '../../domain/secret-files';
import type { Workspace } from '../../domain/workspace';
import { locateShareable } from '../../platform/workspace/shareable';
import { didYouMean } from '../text';

export async function visibleFiles(workspace: Workspace): Promise<string[]> {
  return (await workspace.listFiles()).filter((file) => !isSecretFile(file));
}

/** With several roots the top is no real folder, so it cannot be located. */
export async function pathOrTop(workspace: Workspace, path: string): Promise<string> {
  if (/^\.?\/?$/.test(path)) return '';
  const located = (await locateShareable(workspace, path)).path;
  return located === '.' ? '' : located;
}

export async function noSuchFile(workspace: Workspace, path: string): Promise<FreeCodeError> {
  const suggestion = didYouMean(path, await visibleFiles(workspace));
  return new FreeCodeError('not-found', `${path} does not exist.${suggestion}`);
}

export async function workingFolder(workspace: Workspace, folder = ''): Promise<string> {
  if (await pathOrTop(workspace, folder)) return (await workspace.locate(folder)).absolute;
  const [root] = workspace.roots;
  if (!root) throw new FreeCodeError('usage', 'No folder is open.');
  return root.folder;
}
