import * as vscode from 'vscode';
import type { Disposable } from '../../domain/lifecycle';
import { decodeText } from '../../platform/workspace/encoding';
import { openDocumentOf, replaceText } from '../adapters/documents';
import { openInMemory } from '../viewer';
import { asShown } from './outcome';

export const PROPOSAL_SCHEME = 'freecode-proposal';

function refuse(): never {
  throw vscode.FileSystemError.NoPermissions('A proposal can only be edited.');
}

/** The editable right-hand sides of the diffs. They live in memory: saving one writes nothing to the project. */
export class ProposalFiles implements vscode.FileSystemProvider, Disposable {
  private readonly files = new Map<string, { bytes: Uint8Array; mtime: number }>();
  private readonly changes = new vscode.EventEmitter<vscode.FileChangeEvent[]>();
  private readonly registration: vscode.Disposable;
  readonly onDidChangeFile = this.changes.event;
  readonly createDirectory = refuse;
  readonly delete = refuse;
  readonly rename = refuse;

  constructor() {
    this.registration = vscode.workspace.registerFileSystemProvider(PROPOSAL_SCHEME, this, {
      isCaseSensitive: true,
    });
  }

  add(uri: vscode.Uri, text: string): void {
    this.writeFile(uri, Buffer.from(text));
  }

  forget(uri: vscode.Uri): void {
    this.files.delete(uri.toString());
  }

  /** With what has been typed and not yet saved. */
  text(uri: vscode.Uri): string {
    return asShown(openDocumentOf(uri)?.getText() ?? decodeText(this.readFile(uri)));
  }

  async edit(uri: vscode.Uri, text: string): Promise<void> {
    const document = await openInMemory(uri);
    await replaceText(document, text);
    await document.save();
  }

  stat(uri: vscode.Uri): vscode.FileStat {
    const { bytes, mtime } = this.entry(uri);
    return { type: vscode.FileType.File, ctime: 0, mtime, size: bytes.length };
  }

  readFile(uri: vscode.Uri): Uint8Array {
    return this.entry(uri).bytes;
  }

  writeFile(uri: vscode.Uri, bytes: Uint8Array): void {
    this.files.set(uri.toString(), { bytes, mtime: Date.now() });
  }

  readDirectory(): [] {
    return [];
  }

  watch(): vscode.Disposable {
    return vscode.Disposable.from();
  }

  dispose(): void {
    this.registration.dispose();
    this.changes.dispose();
  }

  private entry(uri: vscode.Uri) {
    const entry = this.files.get(uri.toString());
    if (!entry) throw vscode.FileSystemError.FileNotFound(uri);
    return entry;
  }
}
