import path from 'node:path';
import which from 'which';
import { brokenCode } from '../checks/failure-names';
import { type Detector, lineage, type Machine, type ProjectFolder } from '../checks/project-folder';
import { matches, names, type Reader, tally, total } from '../checks/report';
import type { Ecosystem } from './ecosystem';

const PYTHON_MANIFESTS = ['pyproject.toml', 'setup.py', 'setup.cfg', 'pytest.ini', 'tox.ini', 'manage.py'];

const TEST_FILE = /(^|\/)(test_[^/]*|[^/]*_test|tests?)\.py$/;
const PYTEST_FILE = /(^|\/)(test_[^/]*|[^/]*_test)\.py$/;
// Names every result, and lets the other tests run when one file cannot be imported.
const PYTEST_OPTIONS = '-rfEp --tb=short --continue-on-collection-errors';

const detect: Detector = async (project, machine) => {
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

const PYTEST_SUMMARY =
  /^(=+ )?(no tests ran|\d+ (passed|failed|skipped|deselected|errors?|xfailed|warnings?)\b).* in [\d.]+s/;

const readPytest: Reader = (lines) => {
  const errors = collectionErrors(lines);
  const failed = matches(lines, /^(?:FAILED|ERROR) ([^\s:]+\.\w+)(::[^[ ]+(?:\[.*?\])?)?(?: - |$)/);
  return {
    failures: failed.map(([file = '', test]) => (test ? file + test : brokenCode(file, errors.get(file)))),
    passes: names(lines, /^PASSED ([^\s:]+::.+)/),
    ran: tally(lines, PYTEST_SUMMARY),
  };
};

/** Why each file could not be imported. */
function collectionErrors(lines: string[]): Map<string, string> {
  const errors = new Map<string, string>();
  let file = '';
  for (const line of lines) {
    file = /^_+ ERROR collecting (\S+)/.exec(line)?.[1] ?? file;
    if (!errors.has(file) && /^E +[\w.]+(Error|Exception)/.test(line)) errors.set(file, line.slice(1));
  }
  return errors;
}

/** Django's runner prints the same. */
const readUnittest: Reader = (lines) => {
  const all = total(lines, /^Ran (\d+) tests? in /);
  const skipped = total(lines, /^(?:OK|FAILED) \(.*skipped=(\d+)/) ?? 0;
  const failures = lines.flatMap((line, index) => {
    const name = /^(?:FAIL|ERROR|UNEXPECTED SUCCESS): (\S+ \([\w.]+\).*)/.exec(line)?.[1];
    if (!name?.includes('_FailedTest')) return name ?? [];
    const error = lines.slice(index + 3, index + 200).find((later) => /^\w+Error\b/.test(later));
    return brokenCode(name.slice(0, name.indexOf(' ')), error);
  });
  return { failures, passes: [], ran: all === undefined ? undefined : Math.max(0, all - skipped) };
};

export const python: Ecosystem = {
  name: 'python',
  manifests: /^(pyproject\.toml|setup\.(py|cfg)|(pytest|tox)\.ini|manage\.py)$/,
  sources: /\.(py[ix]?|ipynb)$|(^|\/)(pyproject\.toml|setup\.cfg)$/,
  detect,
  readers: [readPytest, readUnittest],
};
