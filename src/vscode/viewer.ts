import path from 'node:path';
import { stripVTControlCharacters } from 'node:util';
import * as vscode from 'vscode';
import type { FileProposal } from '../domain/approval';
import type { Disposable } from '../domain/lifecycle';
import { makeVisible } from '../domain/visible';
import { newId } from '../platform/hash';
import { reviewLanguage } from './review/languages';

const SCHEME = 'freecode-view';
/** The editor keeps the text of an open document itself; this many more are held for documents to come. */
const MAX_VIEWS = 20;

export interface Comparison {
  path: string;
  left: vscode.Uri;
  right: vscode.Uri;
}

/** A proposal's bytes are UTF-8, whatever files.encoding says. A read-only document has no bytes. */
export const openInMemory = (uri: vscode.Uri) =>
  vscode.workspace.openTextDocument(uri, uri.scheme === SCHEME ? undefined : { encoding: 'utf8' });

/** On the left, the private language keeps language servers from working on a copy. */
async function showInline({ left, right }: Comparison): Promise<void> {
  for (const document of await Promise.all([left, right].map(openInMemory))) {
    await vscode.languages.setTextDocumentLanguage(document, reviewLanguage(document.languageId));
  }
}

export async function openDiff(file: Comparison, what: string, options?: vscode.TextDocumentShowOptions) {
  await showInline(file);
  const title = `${makeVisible(path.posix.basename(file.path))} (${what})`;
  await vscode.commands.executeCommand('vscode.diff', file.left, file.right, title, options);
}

export async function openDiffs(title: string, files: Comparison[]): Promise<void> {
  await Promise.all(files.map(showInline));
  const resources = files.map(({ left, right }) => [right, left, right]);
  await vscode.commands.executeCommand('vscode.changes', title, resources);
}

/** Read-only documents that exist only in memory. */
export class Viewer implements Disposable {
  private readonly texts = new Map<string, string>();
  private readonly views: vscode.Uri[][] = [];
  private readonly changed = new vscode.EventEmitter<vscode.Uri>();
  private readonly registration = vscode.workspace.registerTextDocumentContentProvider(SCHEME, {
    onDidChange: this.changed.event,
    provideTextDocumentContent: ({ query }) => this.texts.get(query) ?? '',
  });

  add(name: string, text: string): vscode.Uri {
    const query = newId();
    this.texts.set(query, text);
    return vscode.Uri.from({ scheme: SCHEME, path: `/${name}`, query });
  }

  update(uri: vscode.Uri, text: string): void {
    this.texts.set(uri.query, text);
    this.changed.fire(uri);
  }

  forget({ query }: vscode.Uri): void {
    this.texts.delete(query);
  }

  async showText(name: string, text: string): Promise<void> {
    const uri = this.add(name, name.endsWith('.log') ? stripVTControlCharacters(text) : text);
    this.retain([uri]);
    await vscode.window.showTextDocument(uri, { preview: true });
  }

  async showChanges(changes: FileProposal[]): Promise<void> {
    const files = changes.map(({ path, movedFrom, before, after }) => ({
      path,
      left: this.add(movedFrom ?? path, before ?? ''),
      right: this.add(path, after ?? ''),
    }));
    this.retain(files.flatMap(({ left, right }) => [left, right]));
    const [only, ...more] = files;
    await (only && more.length === 0 ? openDiff(only, 'changed') : openDiffs('FreeCode: changes', files));
  }

  dispose(): void {
    this.registration.dispose();
    this.changed.dispose();
  }

  private retain(uris: vscode.Uri[]): void {
    this.views.unshift(uris);
    for (const uri of this.views.splice(MAX_VIEWS).flat()) this.forget(uri);
  }
}
