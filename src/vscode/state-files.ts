import { readFileSync } from 'node:fs';
import { rm } from 'node:fs/promises';
import type { z } from 'zod';
import { writePrivateFile } from '../platform/private-files';
import { isFromNewerVersion, newerVersionError, toStoredJson } from '../platform/stored-json';

function readJson(file: string): unknown {
  try {
    return JSON.parse(readFileSync(file, 'utf8'));
  } catch {
    return undefined;
  }
}

/** Undefined for a file that is missing, damaged or a newer version's: the view then starts afresh. */
export function readState<T>(file: string, schema: z.ZodType<T>): T | undefined {
  const stored = readJson(file);
  return isFromNewerVersion(stored) ? undefined : schema.safeParse(stored).data;
}

/** With no `state`, removes the file. */
export async function writeState(file: string, state: object | undefined): Promise<void> {
  if (isFromNewerVersion(readJson(file))) throw newerVersionError(file);
  await (state ? writePrivateFile(file, toStoredJson(state)) : rm(file, { force: true }));
}
