import path from 'node:path';
import { z } from 'zod';
import { readStoredJson } from '../../platform/stored-json';
import { relativeInside } from '../../platform/workspace/locate';
import { baselineEntry, statIfPresent } from './baseline';
import { holdsPackages } from './ignored';
import { realPathOf } from './mirror';

/** Written last: a sandbox without one was never finished. Paths are relative to the repository's top. */
const manifest = z.object({
  top: z.string(),
  project: z.string(),
  files: z.array(baselineEntry),
  /** Those of `files` that git ignores. */
  ignored: z.array(z.string()),
  /** Folders of installed packages, which are copied when the sandbox is made ready. */
  shared: z.array(z.string()),
  /** Absent where 0.1.0 made it, as a worktree with links to the real packages. */
  standalone: z.boolean().optional(),
  importPath: z.array(z.string()),
  leaks: z.array(z.string()),
  /** The interpreter that was selected in the editor. */
  python: z.string().optional(),
});
export type Manifest = z.infer<typeof manifest>;

/** 0.1.0 recorded these for packages that it linked. They are untrue of copies. */
const LEAK_BY_LINK = /^(The installed package |Composer's )/;

export async function readManifest(file: string): Promise<Manifest | undefined> {
  const damaged = `The sandbox's record ${file} is damaged. Its files are beside it.`;
  const stored = await readStoredJson(file, manifest, damaged);
  if (!stored || stored.standalone) return stored;
  // 0.1.0 took a link to packages elsewhere, such as a shared node_modules, for one of the files.
  const linked = stored.files.filter(
    ({ path: entry, link }) =>
      link !== undefined &&
      path.isAbsolute(link) &&
      relativeInside(path.dirname(file), link) === undefined &&
      stored.ignored.includes(entry) &&
      statIfPresent(realPathOf(link))?.isDirectory() &&
      holdsPackages(entry, link),
  );
  return {
    ...stored,
    files: stored.files.filter((entry) => !linked.includes(entry)),
    shared: [...stored.shared, ...linked.map((entry) => entry.path)],
    leaks: stored.leaks.filter((leak) => !LEAK_BY_LINK.test(leak)),
  };
}
