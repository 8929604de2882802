import fs from 'node:fs';
import path from 'node:path';
import { fileURLToPath } from 'node:url';
import { statIfPresent } from './baseline';
import { type Mirror, realPathOf } from './mirror';

/** The files by which an editable install points at its source. */
export const POINTER = /\.(pth|egg-link)$|editable[^/]*\.py$/;
const QUOTED_PATH = /(['"])((?:\/|[a-z]:\\\\)[^'"\n]*)\1/gi;

export interface PythonImports {
  /** Sandbox folders to put first on PYTHONPATH. */
  importPath: string[];
  leaks: string[];
}

/** The site-packages folders of a virtual or conda environment. Any other folder has none. */
export function sitesIn(environment: string): string[] {
  const lib = path.join(environment, 'lib');
  const versions = statIfPresent(lib)?.isDirectory() ? fs.readdirSync(lib) : [];
  const sites = [path.join(environment, 'Lib'), ...versions.map((name) => path.join(lib, name))]
    .map((folder) => path.join(folder, 'site-packages'))
    .filter((site) => fs.existsSync(site));
  return [...new Set(sites.map(realPathOf))];
}

const unquote = (literal: string): string => literal.replaceAll('\\\\', '\\');

/** The text of a pointer, with its paths leading into the sandbox. */
export function repoint(mirror: Mirror, text: string): string {
  return text
    .replace(/^[^\r\n]+/gm, (line) => mirror.counterpart(line) ?? line)
    .replace(QUOTED_PATH, (literal, _quote, file: string) => {
      const moved = mirror.counterpart(unquote(file));
      return moved ? JSON.stringify(moved) : literal;
    });
}

/** `repointed`: the sandbox has its own copy of this site's pointers, so PYTHONPATH need not reach them all. */
export function inspectSite(mirror: Mirror, site: string, repointed: boolean): PythonImports {
  const result: PythonImports = { importPath: [], leaks: [] };
  for (const name of fs.readdirSync(site)) {
    if (name.endsWith('.dist-info') && isInstalledCopy(mirror, path.join(site, name, 'direct_url.json'))) {
      result.leaks.push(
        `Python may load the installed copy of ${name.split('-')[0]}. Install it with "pip install -e".`,
      );
    }
    if (!POINTER.test(name) || !fs.statSync(path.join(site, name), { throwIfNoEntry: false })?.isFile())
      continue;
    const text = fs.readFileSync(path.join(site, name), 'utf8');
    result.importPath.push(...text.split(/\r?\n/).flatMap((line) => mirror.counterpart(line) ?? []));
    for (const { 2: file = '', index } of text.matchAll(QUOTED_PATH)) {
      const moved = mirror.counterpart(unquote(file));
      if (!moved) continue;
      // setuptools' finder maps a package's name to its folder, and is asked only after the import path.
      const mapped =
        name.endsWith('_finder.py') && text.slice(0, index).endsWith(`'${path.parse(moved).name}': `);
      if (mapped) result.importPath.push(path.dirname(moved));
      else if (!repointed) result.leaks.push(`The editable install ${name} loads code from the real folder.`);
    }
  }
  return result;
}

function isInstalledCopy(mirror: Mirror, record: string): boolean {
  try {
    const { url, dir_info: folder } = JSON.parse(fs.readFileSync(record, 'utf8'));
    return Boolean(folder) && !folder.editable && mirror.counterpart(fileURLToPath(url)) !== undefined;
  } catch {
    return false;
  }
}
