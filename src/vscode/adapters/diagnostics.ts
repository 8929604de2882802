import * as vscode from 'vscode';
import type { Diagnostic, Workspace } from '../../domain/workspace';
import { within } from './deadline';
import { isSameUri, locationOf, openDocumentOf, uriOf } from './documents';

/** A language server that finds the same problems as before says nothing, so this wait may run out. */
const SERVER_MILLISECONDS = 1_200;
const TYPESCRIPT_MILLISECONDS = 3_000;
const TYPESCRIPT_FILE = /\.[cm]?tsx?$/;

interface TypeScriptAnswer {
  body?: { start: { line: number }; text: string; category: string }[];
}

/** Hints and information are not. */
export const isProblem = ({ severity }: vscode.Diagnostic) => severity <= vscode.DiagnosticSeverity.Warning;

function published(workspace: Workspace): Diagnostic[] {
  return vscode.languages.getDiagnostics().flatMap(([uri, all]) => {
    const problems = all.filter(isProblem);
    const path = problems.length > 0 && locationOf(workspace.roots, uri)?.path;
    if (!path) return [];
    return problems.map(({ range, severity, message }) => ({
      path,
      line: range.start.line + 1,
      severity: severity === vscode.DiagnosticSeverity.Error ? ('error' as const) : ('warning' as const),
      message,
    }));
  });
}

async function nextEvent<T>(event: vscode.Event<T>, matches: (value: T) => boolean): Promise<void> {
  const listeners: vscode.Disposable[] = [];
  await within(
    SERVER_MILLISECONDS,
    new Promise<void>((resolve) => listeners.push(event((value) => matches(value) && resolve()))),
  );
  vscode.Disposable.from(...listeners).dispose();
}

/** TypeScript publishes problems only for files on show, but answers for any when asked. */
async function askTypeScript(workspace: Workspace, path: string, uri: vscode.Uri) {
  const text = (await workspace.readText(path))?.text;
  const document = await vscode.workspace.openTextDocument(uri);
  if (document.getText() !== text) {
    await nextEvent(vscode.workspace.onDidChangeTextDocument, (change) => change.document === document);
  }
  const answer = await vscode.commands.executeCommand<TypeScriptAnswer | undefined>(
    'typescript.tsserverRequest',
    'semanticDiagnosticsSync',
    { file: uri.fsPath },
  );
  return answer?.body
    ?.filter(({ category }) => category === 'error')
    .map(({ start, text }): Diagnostic => ({ path, line: start.line, severity: 'error', message: text }));
}

/** Undefined where what the language servers have published stands. */
async function lookAt(workspace: Workspace, path: string): Promise<Diagnostic[] | undefined> {
  const stat = await workspace.stat(path);
  if (!stat) return [];
  const uri = uriOf((await workspace.locate(path)).absolute);
  const typescript = vscode.extensions.getExtension('vscode.typescript-language-features');
  if (typescript?.isActive && TYPESCRIPT_FILE.test(path)) {
    return within(TYPESCRIPT_MILLISECONDS, askTypeScript(workspace, path, uri));
  }
  const justWritten = Date.now() - stat.modified < SERVER_MILLISECONDS;
  if (justWritten && openDocumentOf(uri)) {
    await nextEvent(vscode.languages.onDidChangeDiagnostics, ({ uris }) =>
      uris.some((each) => isSameUri(each, uri)),
    );
  }
  return undefined;
}

export async function diagnosticsOf(workspace: Workspace, paths: string[] = []): Promise<Diagnostic[]> {
  const answers = await Promise.all(paths.map((path) => lookAt(workspace, path)));
  const answered = new Set(paths.filter((_path, index) => answers[index]));
  return [
    ...answers.flatMap((answer) => answer ?? []),
    ...published(workspace).filter(({ path }) => !answered.has(path)),
  ];
}
