import path from 'node:path';
import * as vscode from 'vscode';
import type { OpenSession } from '../app/open-session';
import { uriOf } from './adapters/documents';
import type { EditorParts } from './parts';

function faultyFile(session: OpenSession): string | undefined {
  const { home, project: folder } = session.folders;
  const files = [
    path.join(home, 'config.toml'),
    path.join(folder, '.freecode', 'config.toml'),
    path.join(folder, '.vscode', 'mcp.json'),
  ];
  return files.find((file) => session.state().settingsError?.includes(file));
}

/** The Settings UI, unless a settings file has an error, which cannot be mended there. */
export async function openSettings({ context, project }: EditorParts): Promise<void> {
  const file = project.session && faultyFile(project.session);
  if (file) await vscode.window.showTextDocument(uriOf(file));
  else await vscode.commands.executeCommand('workbench.action.openSettings', `@ext:${context.extension.id}`);
}
