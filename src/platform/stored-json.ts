import type { z } from 'zod';
import { FreeCodeError } from '../domain/errors';
import { readIfPresent } from './private-files';

/** Every JSON file and line that FreeCode stores has a version. Databases count their own migrations. */
const FIRST_VERSION = 1;

export const withVersion = <T extends object>(value: T, version = FIRST_VERSION) => ({ version, ...value });

export const toStoredJson = (value: object, version?: number) => JSON.stringify(withVersion(value, version));

export const isFromNewerVersion = (stored: unknown, version = FIRST_VERSION) =>
  Object(stored).version > version;

export function newerVersionError(file: string): FreeCodeError {
  return new FreeCodeError(
    'newer-version',
    `${file} was written by a newer FreeCode and was left untouched. Update FreeCode to open it.`,
  );
}

/** Undefined if there is no such file. `damaged` is the message for one that does not fit the schema. */
export async function readStoredJson<T>(
  file: string,
  schema: z.ZodType<T>,
  damaged: string,
  version?: number,
): Promise<T | undefined> {
  const bytes = await readIfPresent(file);
  if (!bytes) return undefined;
  let stored: unknown;
  try {
    stored = JSON.parse(String(bytes));
    if (!isFromNewerVersion(stored, version)) return schema.parse(stored);
  } catch (cause) {
    throw new FreeCodeError('storage', damaged, { cause });
  }
  throw newerVersionError(file);
}
