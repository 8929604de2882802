import { z } from 'zod';
import { readStoredJson } from '../../platform/stored-json';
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

export function readManifest(file: string): Promise<Manifest | undefined> {
  return readStoredJson(file, manifest, `The sandbox's record ${file} is damaged. Its files are beside it.`);
}
