import * as vscode from 'vscode';
import type { Editor, EditorView, Workspace } from '../../domain/workspace';
import { toLf, withLineEnds } from '../../edits/lines';
import { within } from './deadline';
import { diagnosticsOf } from './diagnostics';
import { allTabs, linesOf, locationOf, unsavedDocuments, uriOf } from './documents';
import { notebookText, unsavedNotebooks } from './notebooks';
import { documentSymbols } from './symbols';

const RENAME_MILLISECONDS = 10_000;
const IMPORTS_MILLISECONDS = 6_000;
const MAX_IMPORT_LINES = 10;
const SYMBOLS_MILLISECONDS = 1_500;
const PYTHON_MILLISECONDS = 3_000;

interface PythonApi {
  environments: {
    getActiveEnvironmentPath(resource?: vscode.Uri): { path: string };
    resolveEnvironment(path: { path: string }): Promise<{ executable: { uri?: vscode.Uri } } | undefined>;
  };
}

function viewOf({ roots }: Workspace): EditorView {
  const pathOf = (uri: vscode.Uri) => locationOf(roots, uri)?.path;
  // While the chat's tab or a diff is active, the file beside it is the one that the user means.
  const editor = [vscode.window.activeTextEditor, ...vscode.window.visibleTextEditors].find(
    (each) => each && pathOf(each.document.uri),
  );
  const path = editor && pathOf(editor.document.uri);
  const openPaths = allTabs().flatMap(
    ({ input }) =>
      ((input instanceof vscode.TabInputText || input instanceof vscode.TabInputNotebook) &&
        pathOf(input.uri)) ||
      [],
  );
  return {
    active: path
      ? { path, selection: editor.selection.isEmpty ? undefined : linesOf(editor.selection) }
      : undefined,
    openPaths: [...new Set(openPaths)],
    unsaved: [...unsavedDocuments(), ...unsavedNotebooks()].flatMap((document) => {
      const path = pathOf(document.uri);
      return path
        ? [{ path, text: 'getText' in document ? document.getText() : notebookText(document) }]
        : [];
    }),
  };
}

/** The file's document with the core's text for it, unless the editor has not caught up with the disk. */
async function currentDocument(workspace: Workspace, path: string) {
  const text = (await workspace.readText(path))?.text;
  const document = await vscode.workspace.openTextDocument(uriOf((await workspace.locate(path)).absolute));
  return text !== undefined && toLf(text) === toLf(document.getText()) ? { document, text } : undefined;
}

function withEdits(document: vscode.TextDocument, edits: vscode.TextEdit[]): string {
  return edits
    .toSorted((a, b) => b.range.start.compareTo(a.range.start))
    .reduce(
      (text, { range, newText }) =>
        text.slice(0, document.offsetAt(range.start)) + newText + text.slice(document.offsetAt(range.end)),
      document.getText(),
    );
}

async function renameSymbol(workspace: Workspace, path: string, offset: number, newName: string) {
  const source = await currentDocument(workspace, path);
  if (!source) return undefined;
  const linesBefore = source.text.slice(0, offset).split('\n');
  const edit = await vscode.commands.executeCommand<vscode.WorkspaceEdit | undefined>(
    'vscode.executeDocumentRenameProvider',
    source.document.uri,
    new vscode.Position(linesBefore.length - 1, linesBefore.at(-1)?.length ?? 0),
    newName,
  );
  const texts = new Map<string, string>();
  for (const [uri, edits] of edit?.entries() ?? []) {
    const target = locationOf(workspace.roots, uri)?.path;
    const file = target && (await currentDocument(workspace, target));
    if (!file) return undefined;
    texts.set(target, withLineEnds(file.text, toLf(withEdits(file.document, edits))));
  }
  return texts.size > 0 ? texts : undefined;
}

/** Language servers say in a quick fix's title what it imports and from where, so one title is one answer. */
async function onlyImportAt(document: vscode.TextDocument, line: number): Promise<vscode.TextEdit[]> {
  const actions = await vscode.commands.executeCommand<vscode.CodeAction[] | undefined>(
    'vscode.executeCodeActionProvider',
    document.uri,
    document.lineAt(line - 1).range,
    vscode.CodeActionKind.QuickFix.value,
    MAX_IMPORT_LINES,
  );
  const imports = (actions ?? []).filter(
    ({ title }) => /^(add|update|import)\b(?!.*\ball\b)/i.test(title) && /import/i.test(title),
  );
  const [only, ...others] = new Map(imports.map((action) => [action.title, action])).values();
  return only?.edit?.size === 1 && others.length === 0 ? only.edit.get(document.uri) : [];
}

async function addImports(workspace: Workspace, path: string, lines: number[]) {
  const errors = (await diagnosticsOf(workspace, [path])).filter(
    (problem) => problem.path === path && problem.severity === 'error' && lines.includes(problem.line),
  );
  const source = errors.length > 0 ? await currentDocument(workspace, path) : undefined;
  if (!source) return undefined;
  const edits = new Map<string, vscode.TextEdit>();
  for (const line of [...new Set(errors.map(({ line }) => line))].slice(0, MAX_IMPORT_LINES))
    for (const edit of await onlyImportAt(source.document, line))
      if (edit.range.isEmpty)
        edits.set(`${source.document.offsetAt(edit.range.start)} ${edit.newText}`, edit);
  return edits.size > 0
    ? withLineEnds(source.text, toLf(withEdits(source.document, [...edits.values()])))
    : undefined;
}

async function pythonPath(): Promise<string | undefined> {
  const python = vscode.extensions.getExtension<PythonApi>('ms-python.python');
  if (!python?.isActive) return undefined;
  const { environments } = python.exports;
  const selected = environments.getActiveEnvironmentPath(vscode.workspace.workspaceFolders?.[0]?.uri);
  return (await environments.resolveEnvironment(selected))?.executable.uri?.fsPath;
}

export function createEditor(workspace: Workspace): Editor {
  return {
    view: () => viewOf(workspace),
    diagnostics: (paths) => diagnosticsOf(workspace, paths),
    renameSymbol: (path, offset, newName) =>
      within(RENAME_MILLISECONDS, renameSymbol(workspace, path, offset, newName)),
    addImports: (path, lines) => within(IMPORTS_MILLISECONDS, addImports(workspace, path, lines)),
    symbols: (path) =>
      within(
        SYMBOLS_MILLISECONDS,
        workspace.locate(path).then(({ absolute }) => documentSymbols(uriOf(absolute))),
      ),
    pythonPath: () => within(PYTHON_MILLISECONDS, pythonPath()),
  };
}
