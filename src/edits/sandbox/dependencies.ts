import fs from 'node:fs';
import path from 'node:path';
import type { IgnoredFiles } from './ignored';
import type { Mirror } from './mirror';
import { shareNodeModules } from './node-modules';
import { findSites, inspectSite, type PythonImports, shareVirtualEnvironment } from './python';

const PYTHON_PROJECT = /(^|\/)(pyproject\.toml|setup\.(py|cfg))$/;
const BUILD_SETTINGS =
  /(^|\/)(package\.json|tsconfig\.json|go\.(mod|work)|Cargo\.toml|pyproject\.toml|pytest\.ini|conftest\.py|Gemfile|CMakeCache\.txt)$/;
const SEARCH_PATHS = ['PATH', 'PYTHONPATH', 'NODE_PATH', 'VIRTUAL_ENV'];

/** Makes what is installed usable from the sandbox, and says where that still leads back to the real code. */
export async function shareDependencies(
  mirror: Mirror,
  files: string[],
  ignored: IgnoredFiles,
  selectedPython: string | undefined,
): Promise<PythonImports> {
  const leaks = shareNodeModules(mirror, ignored.nodeModules);
  for (const folder of ignored.linked) {
    mirror.share(folder);
    if (fs.existsSync(mirror.real(`${folder}/autoload.php`))) {
      leaks.push(`Composer's ${folder}/autoload.php loads classes from the real folder.`);
    }
  }
  for (const file of files.filter((name) => BUILD_SETTINGS.test(name))) {
    const copy = path.join(mirror.tree, file);
    if (fs.existsSync(copy) && fs.readFileSync(copy, 'utf8').includes(mirror.top + path.sep)) {
      leaks.push(`${file} names the real folder by its absolute path.`);
    }
  }

  const ownSites = ignored.virtualEnvironments.flatMap((folder) => shareVirtualEnvironment(mirror, folder));
  const mayUseOther = selectedPython !== undefined || ownSites.length === 0;
  const isPython = files.some((file) => PYTHON_PROJECT.test(file));
  const otherSites = isPython && mayUseOther ? await findSites(selectedPython, mirror.top) : [];
  const sites = [
    ...ownSites.map((site) => inspectSite(mirror, site, true)),
    ...otherSites.map((site) => inspectSite(mirror, site, false)),
  ];
  return {
    importPath: [...new Set(sites.flatMap((site) => site.importPath))],
    leaks: [...new Set([...leaks, ...sites.flatMap((site) => site.leaks)])],
  };
}

/** Search paths that lead into the repository lead into the sandbox instead. */
export function environmentFor(mirror: Mirror, importPath: string[]): Record<string, string> {
  const env: Record<string, string> = {};
  for (const name of SEARCH_PATHS) {
    const inherited = process.env[name]?.split(path.delimiter) ?? [];
    const moved = inherited.map((entry) => {
      const counterpart = mirror.counterpart(entry);
      return counterpart && fs.existsSync(counterpart) ? counterpart : entry;
    });
    const value = [...(name === 'PYTHONPATH' ? importPath : []), ...moved].join(path.delimiter);
    if (value !== inherited.join(path.delimiter)) env[name] = value;
  }
  return env;
}
