import type { FileChange } from '../../domain/changes';
import { hasCode } from '../../domain/errors';
import { isNotebook } from '../../domain/notebook';
import type { Workspace } from '../../domain/workspace';
import { hashOf } from '../../platform/hash';
import { revertedText } from '../revert/text';

/** A file as the user sees it. Where a `Content` is null, there is no file. */
export interface Content {
  bytes: Uint8Array;
  /** Absent for a file that is not text. */
  text?: string;
  mode?: number;
  /** `text` and `bytes` are an editor's buffer, not what is on disk. */
  unsaved?: boolean;
}

/** A folder counts as no file, since a change may turn the one into the other. */
export async function readContent(workspace: Workspace, path: string): Promise<Content | null> {
  const info = await workspace.stat(path);
  if (info?.kind === 'folder') return null;
  const document = await workspace.readText(path).catch((error: unknown) => {
    if (!hasCode(error, 'not-text', 'too-large')) throw error;
  });
  const bytes = await (document?.unsaved ? workspace.encode(path, document.text) : workspace.readBytes(path));
  return bytes ? { ...document, bytes, mode: info?.mode } : null;
}

/** What is on the disk, whatever an editor's buffer holds. */
export async function readSaved(workspace: Workspace, path: string): Promise<Content | null> {
  const [info, bytes] = [await workspace.stat(path), await workspace.readBytes(path)];
  return bytes ? { bytes, text: await workspace.decode(path, bytes), mode: info?.mode } : null;
}

export function sameBytes(a: Content | null, b: Content | null): boolean {
  return a && b ? Buffer.compare(a.bytes, b.bytes) === 0 : a === b;
}

/** The change between two contents, as plain data. */
export function changeBetween(path: string, before: Content | null, after: Content | null): FileChange {
  const textOf = (content: Content | null) =>
    content &&
    (content.text ?? `(binary, ${content.bytes.length} bytes, ${hashOf(content.bytes).slice(0, 8)})\n`);
  const change: FileChange = { path, before: textOf(before), after: textOf(after), flags: [] };
  if ([before, after].some((content) => content && content.text === undefined)) {
    change.binary = {
      beforeHash: before && hashOf(before.bytes),
      after: after && Buffer.from(after.bytes).toString('base64'),
    };
  }
  return change;
}

/** Only the editor can write out a notebook's unsaved outputs, so it saves the notebook before a change to it is planned. */
export async function saveNotebooks(workspace: Workspace, paths: string[]): Promise<void> {
  for (const path of paths.filter(isNotebook)) {
    const content = await readContent(workspace, path);
    if (content?.unsaved) await workspace.writeText(path, content.text ?? '');
  }
}

/** `revertedText`, where all three are text. */
export function textWithout(
  path: string,
  ...versions: [now: Content | null, written: Content | null, original: Content | null]
) {
  const [now, written, original] = versions.map((content) => content?.text);
  if (now === undefined || written === undefined || original === undefined) return undefined;
  return revertedText({ path, now, written, original });
}
