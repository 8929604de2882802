import fs from 'node:fs';
import path from 'node:path';
import { describePython, findOutsidePython } from './interpreter';
import type { Mirror } from './mirror';
import { inspectSite, type PythonImports, sitesIn } from './python';

const PYTHON_PROJECT = /(^|\/)(pyproject\.toml|setup\.(py|cfg))$/;
const BUILD_SETTINGS =
  /(^|\/)(package\.json|tsconfig\.json|go\.(mod|work)|Cargo\.toml|pyproject\.toml|pytest\.ini|conftest\.py|Gemfile|CMakeCache\.txt)$/;

/** Says where the sandbox would still load the real folder's code, and what PYTHONPATH can mend. */
export async function findLeaks(
  mirror: Mirror,
  files: string[],
  packages: string[],
  selectedPython: string | undefined,
): Promise<PythonImports> {
  const leaks: string[] = [];
  for (const file of files.filter((name) => BUILD_SETTINGS.test(name))) {
    const copy = path.join(mirror.tree, file);
    if (fs.existsSync(copy) && fs.readFileSync(copy, 'utf8').includes(mirror.top + path.sep)) {
      leaks.push(`${file} names the real folder by its absolute path.`);
    }
  }

  const ownSites = packages.flatMap((folder) => sitesIn(mirror.real(folder)));
  const isPython = files.some((file) => PYTHON_PROJECT.test(file));
  const outside = isPython ? findOutsidePython(mirror, selectedPython) : undefined;
  const isUsed = outside !== undefined && (outside === selectedPython || ownSites.length === 0);
  const otherSites = (isUsed ? await describePython(outside, mirror.top) : undefined)?.sites ?? [];
  const sites = [
    ...ownSites.map((site) => inspectSite(mirror, site, true)),
    ...otherSites.map((site) => inspectSite(mirror, site, false)),
  ];
  return {
    importPath: [...new Set(sites.flatMap((site) => site.importPath))],
    leaks: [...new Set([...leaks, ...sites.flatMap((site) => site.leaks)])],
  };
}
