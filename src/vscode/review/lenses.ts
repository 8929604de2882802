import * as vscode from 'vscode';
import type { Subscribe } from '../../domain/lifecycle';
import type { Hunk } from '../../edits/lines';
import { type CommandName, commandId } from '../manifest';
import { PROPOSAL_SCHEME } from './proposal-files';

/** Accept and Reject below each hunk. At its start they would come between its old lines and its new ones. */
export function offerLenses(
  hunksIn: (uri: vscode.Uri) => Hunk[],
  onChange: Subscribe<void>,
): vscode.Disposable {
  const changed = new vscode.EventEmitter<void>();
  const provideCodeLenses = ({ uri, lineCount }: vscode.TextDocument) =>
    hunksIn(uri).flatMap(({ newFrom, newTo }) => {
      const at = new vscode.Position(Math.min(newTo, lineCount - 1), 0);
      const lens = (title: string, name: CommandName) =>
        new vscode.CodeLens(new vscode.Range(at, at), {
          title,
          command: commandId(name),
          arguments: [uri, newFrom],
        });
      return [lens('$(check)\u00a0Accept', 'acceptHunk'), lens('$(discard)\u00a0Reject', 'rejectHunk')];
    });
  return vscode.Disposable.from(
    vscode.languages.registerCodeLensProvider(
      { scheme: PROPOSAL_SCHEME },
      { provideCodeLenses, onDidChangeCodeLenses: changed.event },
    ),
    onChange(() => changed.fire()),
    changed,
  );
}
