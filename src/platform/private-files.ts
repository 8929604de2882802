import { appendFile, mkdir, readFile } from 'node:fs/promises';
import path from 'node:path';
import writeFileAtomic from 'write-file-atomic';
import { hasCode } from '../domain/errors';

export async function makePrivateFolder(folder: string): Promise<void> {
  await mkdir(folder, { recursive: true, mode: 0o700 });
}

/** Atomic, and readable by the user alone. */
export async function writePrivateFile(file: string, content: string | Uint8Array): Promise<void> {
  await makePrivateFolder(path.dirname(file));
  await writeFileAtomic(file, Buffer.from(content), { mode: 0o600 });
}

export async function appendPrivateFile(file: string, text: string): Promise<void> {
  await makePrivateFolder(path.dirname(file));
  await appendFile(file, text, { mode: 0o600 });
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
