import * as vscode from 'vscode';
import { FreeCodeError } from '../../domain/errors';
import { type Cell, isNotebook } from '../../domain/notebook';
import { toLf } from '../../edits/lines';
import { withEditorCells } from '../../edits/staging/notebooks';
import { readIfAble } from '../../edits/tracking/disk';

export function unsavedNotebooks(): vscode.NotebookDocument[] {
  return vscode.workspace.notebookDocuments.filter(
    ({ uri, isDirty }) => isDirty && uri.scheme === 'file' && isNotebook(uri.path),
  );
}

function cellOf({ kind, document }: vscode.NotebookCell): Cell {
  const codeKind = document.languageId === 'raw' ? 'raw' : 'code';
  return {
    kind: kind === vscode.NotebookCellKind.Markup ? 'markdown' : codeKind,
    source: toLf(document.getText()),
  };
}

/** The saved file with the cells that are on show. The editor gives out no JSON, so unsaved outputs are missing. */
export function notebookText(notebook: vscode.NotebookDocument): string {
  const saved = new TextDecoder().decode(readIfAble(notebook.uri.fsPath));
  return withEditorCells(saved, notebook.getCells().map(cellOf));
}

/** Takes only the notebook's own text: a change is made to the file, once that is saved. */
export async function saveNotebook(notebook: vscode.NotebookDocument, text: string): Promise<void> {
  const file = notebook.uri.fsPath;
  if (text !== notebookText(notebook))
    throw new FreeCodeError('conflict', `${file} was being typed in, so it was left alone.`);
  if (!(await notebook.save()))
    throw new FreeCodeError(
      'conflict',
      `The editor could not save ${file}. Save or revert it, then try again.`,
    );
}
