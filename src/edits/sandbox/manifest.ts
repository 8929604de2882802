import { z } from 'zod';
import { FreeCodeError } from '../../domain/errors';
import { readIfPresent } from '../../platform/private-files';
import { baselineEntry } from './baseline';

/** Written last: a sandbox without one was never finished. Paths are relative to the repository's top. */
const manifest = z.object({
  top: z.string(),
  project: z.string(),
  files: z.array(baselineEntry),
  /** Those of `files` that git ignores. */
  ignored: z.array(z.string()),
  /** Folders of dependencies. */
  shared: z.array(z.string()),
  importPath: z.array(z.string()),
  leaks: z.array(z.string()),
});
export type Manifest = z.infer<typeof manifest>;

export async function readManifest(file: string): Promise<Manifest | undefined> {
  const bytes = await readIfPresent(file);
  try {
    return bytes && manifest.parse(JSON.parse(String(bytes)));
  } catch (cause) {
    throw new FreeCodeError('storage', `The sandbox's record ${file} is damaged. Its files are beside it.`, {
      cause,
    });
  }
}
