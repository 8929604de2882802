import * as vscode from 'vscode';
import type { OpenSession } from '../app/open-session';
import { readIfAble } from '../edits/tracking/disk';
import { locationOf } from './adapters/documents';

/** Tells the record of changes what the user does to files, so that no running command is taken to have done it. */
export function reportUserWrites(
  { files }: Pick<OpenSession, 'files'>,
  warn: (error: unknown) => void,
): vscode.Disposable {
  const beforeSave = new Map<string, Uint8Array | null>();
  const absoluteOf = (uri: vscode.Uri) => locationOf(files.workspace.roots, uri)?.absolute;
  const handled = (uris: readonly vscode.Uri[]) =>
    Promise.all(
      uris
        .flatMap((uri) => absoluteOf(uri) ?? [])
        .map((absolute) => files.noteUserWrite({ absolute }).catch(warn)),
    );

  async function willSave(uri: vscode.Uri): Promise<void> {
    const absolute = absoluteOf(uri);
    if (absolute) beforeSave.set(absolute, readIfAble(absolute) ?? null);
  }

  function didSave(uri: vscode.Uri): void {
    const absolute = absoluteOf(uri);
    if (!absolute) return;
    const before = beforeSave.get(absolute);
    beforeSave.delete(absolute);
    // Read at once, so that the report is in line before the command's end can be.
    const after = readIfAble(absolute);
    files.noteUserWrite({ absolute, saved: after && { before, after } }).catch(warn);
  }

  const { workspace } = vscode;
  return vscode.Disposable.from(
    workspace.onWillSaveTextDocument((event) => event.waitUntil(willSave(event.document.uri))),
    workspace.onDidSaveTextDocument(({ uri }) => didSave(uri)),
    workspace.onWillSaveNotebookDocument((event) => event.waitUntil(willSave(event.notebook.uri))),
    workspace.onDidSaveNotebookDocument(({ uri }) => didSave(uri)),
    workspace.onDidCreateFiles((event) => handled(event.files)),
    workspace.onDidDeleteFiles((event) => handled(event.files)),
    workspace.onDidRenameFiles((event) =>
      handled(event.files.flatMap(({ oldUri, newUri }) => [oldUri, newUri])),
    ),
  );
}
