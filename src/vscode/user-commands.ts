import * as vscode from 'vscode';
import type { OpenSession } from '../app/open-session';
import { locationOf } from './adapters/documents';

/** Tells the session of commands that succeed at the project's top, in the user's own terminals. */
export function reportUserCommands(
  session: Pick<OpenSession, 'files' | 'folders' | 'noteUserCommand'>,
  warn: (error: unknown) => void,
): vscode.Disposable {
  return vscode.window.onDidEndTerminalShellExecution(({ exitCode, execution: { commandLine, cwd } }) => {
    const isAtTop =
      cwd && locationOf(session.files.workspace.roots, cwd)?.absolute === session.folders.project;
    if (exitCode === 0 && isAtTop && commandLine.isTrusted)
      session.noteUserCommand(commandLine.value).catch(warn);
  });
}
