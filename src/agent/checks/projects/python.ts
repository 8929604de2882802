import path from 'node:path';
import which from 'which';
import { type Detector, lineage, type Machine, type ProjectFolder } from './project';

export const PYTHON_MANIFESTS = [
  'pyproject.toml',
  'setup.py',
  'setup.cfg',
  'pytest.ini',
  'tox.ini',
  'manage.py',
];

const TEST_FILE = /(^|\/)(test_[^/]*|[^/]*_test|tests?)\.py$/;
const PYTEST_FILE = /(^|\/)(test_[^/]*|[^/]*_test)\.py$/;
// Names every result, and lets the other tests run when one file cannot be imported.
const PYTEST_OPTIONS = '-rfEp --tb=short --continue-on-collection-errors';

export const detectPythonChecks: Detector = async (project, machine) => {
  const tests = project.files.filter((file) => TEST_FILE.test(file));
  const isProject = !project.parent || PYTHON_MANIFESTS.some(project.has) || project.has('requirements.txt');
  if (!isProject || (tests.length === 0 && !project.has('manage.py'))) return [];
  const programs = await programsFolder(project, machine);
  const hasPytest = await which('pytest', { path: programs, nothrow: true });
  const python = programs || machine.windows ? 'python' : 'python3';
  const wantsPytest = await usesPytest(project, tests);
  const env = { ...(await pythonEnvironment(project, machine)), PYTHONPATH: importPath(project) };
  const check = (command: string) => [{ kind: 'test' as const, command, env }];

  if (project.has('manage.py') && !wantsPytest) return check(`${python} manage.py test --noinput`);
  if (hasPytest && (wantsPytest || tests.some((file) => PYTEST_FILE.test(file)))) return check('pytest');
  if (wantsPytest) return check(`${python} -m pytest`);
  // Discovery does not enter a folder that is not a package.
  const start = ['tests', 'test'].find(
    (name) => tests.some((file) => file.startsWith(`${name}/`)) && !project.has(`${name}/__init__.py`),
  );
  return check(`${python} -m unittest${start ? ` discover -s ${start}` : ''}`);
};

/** For any command that may start Python in this folder. */
export async function pythonEnvironment(
  project: ProjectFolder,
  machine: Machine,
): Promise<Record<string, string>> {
  const programs = await programsFolder(project, machine);
  return {
    // Bytecode is matched to its source by size and whole seconds, which a quick edit can leave the same.
    PYTHONDONTWRITEBYTECODE: '1',
    PYTEST_ADDOPTS: `${PYTEST_OPTIONS} ${process.env.PYTEST_ADDOPTS ?? ''}`.trim(),
    ...(programs && { PATH: [programs, process.env.PATH].join(path.delimiter) }),
  };
}

/** Where the project's own interpreter is, if it has one. */
async function programsFolder(project: ProjectFolder, machine: Machine): Promise<string | undefined> {
  const selected = machine.pythonPath && path.isAbsolute(machine.pythonPath) ? [machine.pythonPath] : [];
  const candidates = [
    ...selected.map((interpreter) => path.dirname(interpreter)),
    ...lineage(project).flatMap((folder) =>
      ['.venv', 'venv', 'env'].map((name) =>
        path.join(folder.absolute, name, machine.windows ? 'Scripts' : 'bin'),
      ),
    ),
  ];
  for (const folder of candidates) {
    if (await which('python', { path: folder, nothrow: true })) return folder;
  }
  return undefined;
}

/** Tests import the files in this folder, not an installed copy of them. */
function importPath(project: ProjectFolder): string {
  const sourceLayout =
    !project.has('src/__init__.py') && project.files.some((file) => /^src\/\w+\/__init__\.py$/.test(file));
  return ['.', sourceLayout && 'src', process.env.PYTHONPATH].filter(Boolean).join(path.delimiter);
}

async function usesPytest(project: ProjectFolder, tests: string[]): Promise<boolean> {
  if (project.has('pytest.ini') || project.files.some((file) => /(^|\/)conftest\.py$/.test(file)))
    return true;
  const texts = await Promise.all([...PYTHON_MANIFESTS, ...tests.slice(0, 5)].map(project.read));
  return texts.some((text) => /^(\[(tool[.:])?pytest|import pytest|from pytest|def test_)/m.test(text));
}
