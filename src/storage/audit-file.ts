import { rename, stat } from 'node:fs/promises';
import { unlessMissing } from '../platform/private-files';

const MAX_BYTES = 20 * 2 ** 20;

/** A log of over 20 MB starts afresh, and the one before it is kept. */
export async function rotateAudit(file: string): Promise<void> {
  const size = (await unlessMissing(stat(file)))?.size ?? 0;
  if (size > MAX_BYTES) await unlessMissing(rename(file, `${file}.1`));
}
