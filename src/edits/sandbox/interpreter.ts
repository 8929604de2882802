import { execFile } from 'node:child_process';
import fs from 'node:fs';
import { promisify } from 'node:util';
import { findProgram } from '../../platform/programs';
import { linesOf } from './git';
import { type Mirror, realPathOf } from './mirror';

const PYTHON_FILE = /\.py$|(^|\/)(pyproject\.toml|setup\.cfg|requirements[^/]*\.txt|Pipfile)$/;
// On Windows, python3 is often only a pointer to the store.
const NAMES = process.platform === 'win32' ? ['python', 'python3'] : ['python3', 'python'];
// The working folder leaves the path first, so that none of the project's code is imported.
const DESCRIBE = `import sys
sys.path = [entry for entry in sys.path if entry]
import site, sysconfig
sites = [*site.getsitepackages(), site.getusersitepackages()]
print(sys.executable, sysconfig.get_path("scripts"), *[entry for entry in sys.path if entry in sites], sep="\\n")`;

export interface Interpreter {
  executable: string;
  /** Where its packages' programs are. */
  scripts: string;
  /** Where its packages are, in the order of import. */
  sites: string[];
}

export const usesPython = (files: { path: string }[]): boolean =>
  files.some((file) => PYTHON_FILE.test(file.path));

/** The Python that commands would use, unless the sandbox has a copy of it. `selected` is the editor's. */
export function findOutsidePython(mirror: Mirror, selected: string | undefined): string | undefined {
  const onPath = NAMES.map((name) => findProgram(name)).find(Boolean);
  return [selected, onPath].find((python) => python && !mirror.counterpart(python));
}

export async function runPython(python: string, args: string[], cwd: string): Promise<string> {
  const options = { cwd, timeout: 30_000, windowsHide: true };
  return (await promisify(execFile)(python, ['-E', '-B', '-X', 'utf8', ...args], options)).stdout;
}

/** Undefined if it does not run. A version manager chooses by `cwd`. */
export async function describePython(python: string, cwd: string): Promise<Interpreter | undefined> {
  const answer = await runPython(python, ['-c', DESCRIBE], cwd).catch(() => undefined);
  const [executable, scripts, ...sites] = linesOf(answer);
  if (!executable || !scripts) return undefined;
  return { executable, scripts, sites: sites.filter((site) => fs.existsSync(site)).map(realPathOf) };
}
