import { execFile } from 'node:child_process';
import fs from 'node:fs';
import path from 'node:path';
import { fileURLToPath } from 'node:url';
import { promisify } from 'node:util';
import { findProgram } from '../../platform/programs';
import { type Mirror, realPathOf } from './mirror';

const MAX_SCRIPT_BYTES = 64 * 1024;
/** The files by which an editable install points at its source. */
const POINTER = /\.(pth|egg-link)$|editable.*\.py$/;
const QUOTED_PATH = /(['"])((?:\/|[a-z]:\\\\)[^'"\n]*)\1/gi;
const PRINT_SITES = 'import site; print(*site.getsitepackages(), site.getusersitepackages(), sep="\\n")';

export interface PythonImports {
  /** Sandbox folders to put first on PYTHONPATH. */
  importPath: string[];
  leaks: string[];
}

/**
 * Gives the sandbox a virtual environment of its own that links to the installed packages, with scripts and
 * editable installs that point into the sandbox. Returns the real site-packages folders.
 */
export function shareVirtualEnvironment(mirror: Mirror, environment: string): string[] {
  const sites: string[] = [];
  const rewrite = (entry: string, change: (text: string) => string) => {
    const real = mirror.real(entry);
    fs.writeFileSync(mirror.place(entry), change(fs.readFileSync(real, 'utf8')), {
      mode: fs.statSync(real).mode,
    });
  };

  function share(folder: string): void {
    const kind = path.posix.basename(folder);
    if (kind === 'site-packages') sites.push(mirror.real(folder));
    for (const child of mirror.entries(folder)) {
      const entry = `${folder}/${child.name}`;
      const leadsToSite =
        kind !== 'site-packages' &&
        /^(bin|Scripts|lib(64)?|py(thon|py)[\d.]+t?|site-packages)$/i.test(child.name);
      if (child.name === '__pycache__') continue;
      if (child.isSymbolicLink()) mirror.relink(entry);
      else if (child.isDirectory() && leadsToSite) share(entry);
      else if (child.isFile() && kind === 'site-packages' && POINTER.test(child.name)) {
        rewrite(entry, (text) => repoint(mirror, text));
      } else if (child.isFile() && /^(bin|Scripts)$/.test(kind) && isScript(mirror.real(entry))) {
        rewrite(entry, (text) => rehome(text, mirror.real(environment), path.join(mirror.tree, environment)));
      } else mirror.share(entry);
    }
  }

  share(environment);
  return sites;
}

function isScript(file: string): boolean {
  return fs.statSync(file).size < MAX_SCRIPT_BYTES && !fs.readFileSync(file).includes(0);
}

function rehome(script: string, from: string, to: string): string {
  const python = `'${path.join(to, 'bin', 'python').replaceAll("'", `'"'"'`)}'`;
  // A shebang cannot hold a space or a long path. These lines are both shell and a Python string.
  const launcher = `#!/bin/sh\n'''exec' ${python} "$0" "$@"\n' '''`;
  return script
    .replaceAll(from, () => to)
    .replace(/^#!.*\/bin\/python[\d.]*$/m, (line, at) => (at === 0 ? launcher : line));
}

const unquote = (literal: string): string => literal.replaceAll('\\\\', '\\');

function repoint(mirror: Mirror, text: string): string {
  return text
    .replace(/^[^\r\n]+/gm, (line) => mirror.counterpart(line) ?? line)
    .replace(QUOTED_PATH, (literal, _quote, file: string) => {
      const moved = mirror.counterpart(unquote(file));
      return moved ? JSON.stringify(moved) : literal;
    });
}

/** Where the interpreter that commands would use keeps its packages. */
export async function findSites(selected: string | undefined, cwd: string): Promise<string[]> {
  const python = selected ?? findProgram('python3') ?? findProgram('python');
  if (!python) return [];
  const options = { cwd, timeout: 10_000, windowsHide: true };
  const answer = await promisify(execFile)(python, ['-I', '-X', 'utf8', '-c', PRINT_SITES], options).catch(
    () => undefined,
  );
  return (
    answer?.stdout
      .split(/\r?\n/)
      .filter((site) => fs.existsSync(site))
      .map(realPathOf) ?? []
  );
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
