import { createHash } from 'node:crypto';
import { realpath } from 'node:fs/promises';
import { homedir } from 'node:os';
import path from 'node:path';
import which from 'which';
import { lineage, type Machine, type ProjectFolder } from '../../checks/project-folder';
import { entriesOf } from '../shared/records';

// Names every result, and lets the other tests run when one fails or a file cannot be imported.
const PYTEST_OPTIONS = '-rfEp --tb=short --continue-on-collection-errors --maxfail=0';

/** For any command that may start Python in this folder. */
export async function pythonEnvironment(
  project: ProjectFolder,
  machine: Machine,
): Promise<Record<string, string>> {
  const programs = await programsFolder(project, machine);
  return {
    // Bytecode is matched to its source by size and whole seconds, which a quick edit can leave the same.
    PYTHONDONTWRITEBYTECODE: '1',
    // Into a pipe, Python on Windows prints in the system's code page. UTF-8 mode would also change how tests read files.
    PYTHONIOENCODING: 'utf-8',
    PYTEST_ADDOPTS: `${PYTEST_OPTIONS} ${process.env.PYTEST_ADDOPTS ?? ''}`.trim(),
    ...(programs && { PATH: [programs, process.env.PATH].join(path.delimiter) }),
  };
}

/** Where the project's own interpreter is, if it has one. No environment is ever made. */
export async function programsFolder(project: ProjectFolder, machine: Machine): Promise<string | undefined> {
  const selected = machine.pythonPath && path.isAbsolute(machine.pythonPath) ? [machine.pythonPath] : [];
  const programsOf = (environment: string) => path.join(environment, machine.windows ? 'Scripts' : 'bin');
  const names = [process.env.UV_PROJECT_ENVIRONMENT || [], '.venv', 'venv', 'env'].flat();
  const folders = lineage(project);
  const managed = process.env.VIRTUAL_ENV ? [] : (await Promise.all(folders.map(managedEnvironments))).flat();
  const candidates = [
    ...selected.map((interpreter) => path.dirname(interpreter)),
    ...folders.flatMap(({ absolute }) => names.map((name) => programsOf(path.resolve(absolute, name)))),
    ...managed.map(programsOf),
  ];
  for (const folder of candidates) {
    if (await which('python', { path: folder, nothrow: true })) return folder;
  }
  return undefined;
}

/** The newest Python first. */
async function foldersIn(parent: string, isWanted: (name: string) => boolean): Promise<string[]> {
  const names = (await entriesOf(parent)).filter(isWanted);
  return names
    .sort((a, b) => b.localeCompare(a, 'en', { numeric: true }))
    .map((name) => path.join(parent, name));
}

/** Poetry and Pipenv keep theirs outside the project, under a name with the hash of its path. */
async function managedEnvironments(project: ProjectFolder): Promise<string[]> {
  const { env, platform } = process;
  const real = await realpath(project.absolute);
  const hashOf = (text: string) => createHash('sha256').update(text).digest('base64url').slice(0, 8);
  const found: string[] = [];
  if (project.has('pyproject.toml')) {
    const home =
      env.POETRY_VIRTUALENVS_PATH ?? path.join(env.POETRY_CACHE_DIR ?? poetryCache(), 'virtualenvs');
    const hash = hashOf(platform === 'win32' ? real.toLowerCase() : real);
    found.push(...(await foldersIn(home, (name) => name.includes(`-${hash}-py`))));
  }
  if (project.has('Pipfile')) {
    const home =
      env.WORKON_HOME ??
      path.join(homedir(), platform === 'win32' ? '.virtualenvs' : '.local/share/virtualenvs');
    found.push(...(await foldersIn(home, (name) => name.includes(`-${hashOf(path.join(real, 'Pipfile'))}`))));
  }
  for (const tool of ['.tox', '.nox'])
    found.push(
      ...(await foldersIn(path.join(real, tool), (name) => /^(py(\d|$)|\d\.\d|tests?\b|unit)/.test(name))),
    );
  return found;
}

function poetryCache(): string {
  const { env, platform } = process;
  if (platform === 'win32') return path.join(env.LOCALAPPDATA ?? homedir(), 'pypoetry', 'Cache');
  const caches = platform === 'darwin' ? path.join(homedir(), 'Library/Caches') : env.XDG_CACHE_HOME;
  return path.join(caches || path.join(homedir(), '.cache'), 'pypoetry');
}

/** Tests import the files in this folder, not an installed copy of them. */
export function importPath(project: ProjectFolder): string {
  const sourceLayout =
    !project.has('src/__init__.py') && project.files.some((file) => /^src\/\w+\/__init__\.py$/.test(file));
  return ['.', sourceLayout && 'src', process.env.PYTHONPATH].filter(Boolean).join(path.delimiter);
}
