import { realpathSync } from 'node:fs';
import path from 'node:path';
import * as vscode from 'vscode';
import type { Location, WorkspaceRoot } from '../../domain/workspace';
import { placeIn, relativeInside } from '../../platform/workspace/locate';

// The core names a file with its symbolic links resolved. The editor names it as it was opened.

/** Also for a file that is gone. */
export function realPathOf(file: string): string {
  try {
    return realpathSync.native(file);
  } catch {
    const parent = path.dirname(file);
    return parent === file ? file : path.join(realPathOf(parent), path.basename(file));
  }
}

export function locationOf(roots: readonly WorkspaceRoot[], uri: vscode.Uri): Location | undefined {
  return uri.scheme === 'file' ? placeIn(roots, realPathOf(uri.fsPath)) : undefined;
}

/** The name under which the editor knows this file, so that it does not get a second tab. */
export function uriOf(absolute: string): vscode.Uri {
  for (const { uri } of vscode.workspace.workspaceFolders ?? []) {
    const relative = relativeInside(realPathOf(uri.fsPath), absolute);
    if (relative !== undefined) return vscode.Uri.joinPath(uri, relative);
  }
  return vscode.Uri.file(absolute);
}

export const isSameUri = (a: vscode.Uri | undefined, b: vscode.Uri) => a?.toString() === b.toString();

export const allTabs = () => vscode.window.tabGroups.all.flatMap((group) => group.tabs);

export function unsavedDocuments(): vscode.TextDocument[] {
  return vscode.workspace.textDocuments.filter(({ uri, isDirty }) => isDirty && uri.scheme === 'file');
}

export function openDocumentOf(uri: vscode.Uri): vscode.TextDocument | undefined {
  return vscode.workspace.textDocuments.find((document) => isSameUri(document.uri, uri));
}

/** One undoable edit. The editor narrows it to what differs, so cursors stay where they are. */
export async function replaceText(document: vscode.TextDocument, text: string): Promise<boolean> {
  const edit = new vscode.WorkspaceEdit();
  edit.replace(document.uri, document.validateRange(new vscode.Range(0, 0, document.lineCount, 0)), text);
  return vscode.workspace.applyEdit(edit);
}

/** The lines of a range, counted from 1. A selection that ends at a line's start leaves that line out. */
export function linesOf({ start, end }: vscode.Range): [number, number] {
  return [start.line + 1, end.character === 0 && end.line > start.line ? end.line : end.line + 1];
}
