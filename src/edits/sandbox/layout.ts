import path from 'node:path';

/** What one sandbox keeps on disk. */
export function layoutAt(home: string) {
  const inHome = (name: string) => path.join(home, name);
  return {
    home,
    tree: inHome('tree'),
    baseline: inHome('baseline'),
    manifest: inHome('manifest.json'),
    /** Tells a sandbox that has lost its manifest from one that never had it. */
    finished: inHome('finished'),
    /** Git's folder. `tree/.git` is a file that names it, so one atomic write puts it in use. */
    repository: inHome('repository'),
    /** Takes what is installed on top of a Python environment outside the project. */
    overlay: inHome('python'),
    /** Names the package that is being copied. */
    copying: inHome('copying'),
    /** Exists once commands may run. */
    ready: inHome('ready'),
    /** Held while the sandbox is made ready or removed, and so kept beside it. */
    lock: `${home}.work`,
  };
}
export type Layout = ReturnType<typeof layoutAt>;
