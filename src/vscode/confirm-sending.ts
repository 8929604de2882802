import * as vscode from 'vscode';
import type { ConfirmSending } from '../domain/session';

const SEND = 'Send Anyway';

export const confirmSending: ConfirmSending = async (doubts) => {
  const options = { modal: true, detail: doubts.join('\n\n') };
  return (await vscode.window.showWarningMessage('Send this message?', options, SEND)) === SEND;
};
