import { chmod } from 'node:fs/promises';
import { getBOMEncoding } from '@exodus/bytes/encoding-lite.js';
import * as vscode from 'vscode';
import { FreeCodeError } from '../../domain/errors';
import type { Workspace } from '../../domain/workspace';
import { restoringOnFailure } from '../../platform/safe-writes';
import { encodeText } from '../../platform/workspace/encoding';
import { type FileAccess, openWorkspace } from '../../platform/workspace/workspace';
import { bundledRipgrep } from './bundled-ripgrep';
import { realPathOf, replaceText, unsavedDocuments, uriOf } from './documents';
import { notebookText, saveNotebook, unsavedNotebooks } from './notebooks';

const unsavedDocument = (file: string) =>
  unsavedDocuments().find(({ uri }) => realPathOf(uri.fsPath) === file);

const unsavedNotebook = (file: string) =>
  unsavedNotebooks().find(({ uri }) => realPathOf(uri.fsPath) === file);

async function replaceAndSave(file: string, text: string): Promise<void> {
  const notebook = unsavedNotebook(file);
  if (notebook) return saveNotebook(notebook, text);
  const document = unsavedDocument(file) ?? (await vscode.workspace.openTextDocument(uriOf(file)));
  const typed = document.getText();
  if (!(await replaceText(document, text))) {
    throw new FreeCodeError('conflict', `${file} was being typed in, so it was left alone.`);
  }
  const written = document.version;
  if ((await document.save()) || !document.isDirty) return;
  if (document.version === written) await replaceText(document, typed);
  throw new FreeCodeError(
    'conflict',
    `The editor could not save ${file}. Save or revert it, then try again.`,
  );
}

const editorFileAccess: FileAccess = {
  read: async (file) => vscode.workspace.fs.readFile(vscode.Uri.file(file)),
  async write(file, bytes, mode) {
    await restoringOnFailure(file, async () => vscode.workspace.fs.writeFile(vscode.Uri.file(file), bytes));
    if (mode !== undefined) await chmod(file, mode);
  },
  async remove(file) {
    // An unsaved buffer would outlive its file, and stand in for it.
    await (unsavedNotebook(file) ?? unsavedDocument(file))?.save();
    await vscode.workspace.fs.delete(vscode.Uri.file(file));
  },
  decode: async (file, bytes) => vscode.workspace.decode(bytes, { uri: uriOf(file) }),
  // The editor encodes by its settings, and knows of a file's BOM only while the file is open.
  encode: async (file, text, current) =>
    current && getBOMEncoding(current)
      ? encodeText(text, current)
      : vscode.workspace.encode(text, { uri: uriOf(file) }),
  buffers: {
    files: () => [...unsavedDocuments(), ...unsavedNotebooks()].map(({ uri }) => realPathOf(uri.fsPath)),
    text(file) {
      const notebook = unsavedNotebook(file);
      return notebook ? notebookText(notebook) : unsavedDocument(file)?.getText();
    },
    replaceAndSave,
  },
};

export function openEditorWorkspace(folders: string[]): Promise<Workspace> {
  return openWorkspace(folders, editorFileAccess, { ripgrep: bundledRipgrep(vscode.env.appRoot) });
}
