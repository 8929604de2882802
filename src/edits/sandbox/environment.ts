import fs from 'node:fs';
import path from 'node:path';
import { relativeInside } from '../../platform/workspace/locate';
import { GIT_LOCATIONS } from './git';
import { findOutsidePython, usesPython } from './interpreter';
import type { Layout } from './layout';
import type { Manifest } from './manifest';
import { Mirror } from './mirror';
import { programsIn, pythonIn } from './overlay';

/** Variables that say where code is found or installed. */
const PLACES = [
  ...['PATH', 'NODE_PATH', 'INIT_CWD', 'npm_config_prefix', 'npm_config_local_prefix'],
  ...['PYTHONPATH', 'VIRTUAL_ENV', 'CONDA_PREFIX', 'UV_PROJECT_ENVIRONMENT'],
  ...['GEM_HOME', 'GEM_PATH', 'BUNDLE_PATH', 'BUNDLE_GEMFILE'],
];
// These installers would otherwise hard-link from their store the very files that the real project has.
const PYTHON_COPIES = { UV_LINK_MODE: 'copy', CONDA_ALWAYS_COPY: 'true' };
const PNPM_COPIES = {
  npm_config_package_import_method: 'clone-or-copy',
  pnpm_config_package_import_method: 'clone-or-copy',
};

/** What commands need so that they load, and change, the sandbox's files. It is the same before `ready` and after. */
export function environmentFor(layout: Layout, manifest: Manifest): Record<string, string> {
  const mirror = new Mirror(manifest.top, layout.tree, manifest.shared);
  const isPython = usesPython(manifest.files);
  const hasOverlay = isPython && findOutsidePython(mirror, manifest.python) !== undefined;
  const first: Record<string, string[]> = {
    PYTHONPATH: manifest.importPath,
    PATH: hasOverlay ? [programsIn(layout.overlay)] : [],
  };
  const willExist = (file: string) =>
    fs.existsSync(file) ||
    manifest.shared.some((folder) => relativeInside(path.join(layout.tree, folder), file) !== undefined);

  const env: Record<string, string> = {
    ...gitEnvironment(layout),
    ...(isPython && PYTHON_COPIES),
    ...(manifest.files.some((file) => file.path.endsWith('pnpm-lock.yaml')) && PNPM_COPIES),
  };
  for (const name of PLACES) {
    const inherited = process.env[name]?.split(path.delimiter) ?? [];
    const moved = inherited.map((entry) => {
      const counterpart = mirror.counterpart(entry);
      return counterpart && willExist(counterpart) ? counterpart : entry;
    });
    const value = [...(first[name] ?? []), ...moved].join(path.delimiter);
    if (value !== inherited.join(path.delimiter)) env[name] = value;
  }
  // uv and Poetry install into the active environment, whatever is first on PATH.
  const active = process.env.VIRTUAL_ENV ?? process.env.CONDA_PREFIX;
  if (hasOverlay && active && !mirror.counterpart(active)) env.VIRTUAL_ENV = layout.overlay;
  return env;
}

export function pythonPathFor(layout: Layout, { top, shared, files, python }: Manifest): string | undefined {
  if (!python || !path.isAbsolute(python)) return python;
  const copy = new Mirror(top, layout.tree, shared).counterpart(python);
  return copy ?? (usesPython(files) ? pythonIn(layout.overlay) : python);
}

function gitEnvironment({ home, tree, repository }: Layout): Record<string, string> {
  const inherited = Object.entries(GIT_LOCATIONS).filter(([name]) => process.env[name] !== undefined);
  return {
    // If a command deletes `.git`, git must not find a repository further up.
    GIT_CEILING_DIRECTORIES: [home, process.env.GIT_CEILING_DIRECTORIES].filter(Boolean).join(path.delimiter),
    ...Object.fromEntries(inherited.map(([name, place]) => [name, path.join(repository, place)])),
    ...((process.env.GIT_DIR ?? process.env.GIT_WORK_TREE) !== undefined && { GIT_WORK_TREE: tree }),
  };
}
