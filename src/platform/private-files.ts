import { appendFile, mkdir, open, readFile } from 'node:fs/promises';
import path from 'node:path';
import { hasCode } from '../domain/errors';
import { writeAtomically } from './safe-writes';

export async function makePrivateFolder(folder: string): Promise<void> {
  await mkdir(folder, { recursive: true, mode: 0o700 });
}

/** Atomic, and readable by the user alone. */
export async function writePrivateFile(file: string, content: string | Uint8Array): Promise<void> {
  await makePrivateFolder(path.dirname(file));
  await writeAtomically(file, content, 0o600);
}

export async function appendPrivateFile(file: string, text: string): Promise<void> {
  await makePrivateFolder(path.dirname(file));
  await appendFile(file, text, { mode: 0o600 });
}

/** Begins on a new line even where a full disk or a crash has torn the last one. */
export async function appendPrivateLines(file: string, lines: string[]): Promise<void> {
  await makePrivateFolder(path.dirname(file));
  const handle = await open(file, 'a+', 0o600);
  try {
    const { size } = await handle.stat();
    const last = Buffer.from('\n');
    if (size > 0) await handle.read(last, 0, 1, size - 1);
    await handle.appendFile((String(last) === '\n' ? '' : '\n') + lines.map((line) => `${line}\n`).join(''));
  } finally {
    await handle.close();
  }
}

/** Turns "no such file" into undefined. */
export async function unlessMissing<T>(operation: Promise<T>): Promise<T | undefined> {
  try {
    return await operation;
  } catch (error) {
    if (hasCode(error, 'ENOENT', 'ENOTDIR')) return undefined;
    throw error;
  }
}

export function readIfPresent(file: string): Promise<Buffer | undefined> {
  return unlessMissing(readFile(file));
}
