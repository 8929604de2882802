import which from 'which';
import type { Detector, Machine, ProjectFolder } from '../checks/project-folder';
import type { Ecosystem } from './ecosystem';
import { importPath, programsFolder, pythonEnvironment } from './python/environment';
import { fixers } from './python/fixers';
import { probe } from './python/probe';
import { readPytest, readUnittest } from './python/readers';
import { DOCTESTS, pytestSettings, STARTS_DJANGO, select } from './python/selection';
import { type Step, tidyPath } from './shared/command-line';
import { declaredCommands } from './shared/declared-commands';
import { sectionsIn, settingIn } from './shared/settings-text';
import { reachesOut } from './shared/side-effects';

const PYTHON_MANIFESTS = ['pyproject.toml', 'setup.py', 'setup.cfg', 'pytest.ini', 'tox.ini', 'manage.py'];

const TEST_FILE = /(^|\/)(test_[^/]*|[^/]*_test|tests?)\.py$/;
const PYTEST_FILE = /(^|\/)(test_[^/]*|[^/]*_test)\.py$/;
const RUNNER_SCRIPT = /^((tests?|scripts?)\/)?run_?tests?\.py$/;
/** What may stand before the arguments of Python itself. */
const LAUNCHER =
  /^((uv|poetry|pdm|pipenv) run (--\S+ )*)?((python[\d.]* (-[Wb]\S* )*)?(-m )?coverage run( --?[ab-ln-z]\S*)* |python[\d.]* (-[Wb]\S* )*)?/;

const detect: Detector = async (project, machine) => {
  const tests = project.files.filter((file) => TEST_FILE.test(file));
  const isProject = !project.parent || PYTHON_MANIFESTS.some(project.has) || project.has('requirements.txt');
  if (!isProject || (tests.length === 0 && !project.has('manage.py'))) return [];
  const programs = await programsFolder(project, machine);
  const hasPytest = await which('pytest', { path: programs, nothrow: true });
  const python = programs || machine.windows ? 'python' : 'python3';
  const declared = await declaredCommands(project);
  const env = {
    ...(await djangoSettings(project, declared)),
    ...(await pythonEnvironment(project, machine)),
    PYTHONPATH: importPath(project),
  };
  const check = (command: string) => [{ kind: 'test' as const, command, env }];

  const isSetUpForPytest =
    project.has('pytest.ini') ||
    !!(await pytestSettings(project)) ||
    project.files.some((file) => /(^|\/)conftest\.py$/.test(file));
  const own = !isSetUpForPytest && (await ownRunner(project, declared, machine));
  if (own) return check(`${python} ${own}`);
  const texts = await Promise.all(tests.slice(0, 5).map(project.read));
  const wantsPytest =
    isSetUpForPytest || texts.some((text) => /^(import pytest|from pytest|def test_)/m.test(text));
  if (project.has('manage.py') && !wantsPytest) return check(`${python} manage.py test --noinput`);
  const pytest = hasPytest ? 'pytest' : `${python} -m pytest`;
  if (wantsPytest || (hasPytest && tests.some((file) => PYTEST_FILE.test(file)))) {
    const documented = await doctestedFolders(project, declared);
    const doctests = documented.length > 0 ? check(`${pytest} ${DOCTESTS} ${machine.quote(documented)}`) : [];
    return [...check(pytest), ...doctests];
  }
  // Discovery does not enter a folder that is not a package.
  const start = ['tests', 'test'].find(
    (name) => tests.some((file) => file.startsWith(`${name}/`)) && !project.has(`${name}/__init__.py`),
  );
  return check(`${python} -m unittest${start ? ` discover -s ${start}` : ''}`);
};

/** The project's packages, if its CI or tox runs their doctests and a bare pytest would not. */
async function doctestedFolders(project: ProjectFolder, declared: Step[]): Promise<string[]> {
  const said = [
    ...declared.flatMap(({ words }) => words),
    sectionsIn(await project.read('tox.ini'), /^testenv$/),
  ];
  if (!said.some((text) => text.includes(DOCTESTS)) || (await pytestSettings(project)).includes(DOCTESTS))
    return [];
  return project.files.flatMap(
    (file) => /^((?:src\/)?(?!tests?\/|docs?\/)\w+)\/__init__\.py$/.exec(file)?.[1] ?? [],
  );
}

/** Python's arguments for a runner that sets up what a bare one would lack: Django's, or the project's own script. */
async function ownRunner(
  project: ProjectFolder,
  declared: Step[],
  machine: Machine,
): Promise<string | undefined> {
  const named = declared.map(({ words }) =>
    words
      .join(' ')
      .replace(LAUNCHER, '')
      .replace(/^django-admin /, '-m django '),
  );
  for (const command of [...named, ...project.files.filter((file) => RUNNER_SCRIPT.test(file))]) {
    const [first = '', ...rest] = command.split(' ');
    const script = tidyPath(first);
    if (/^(-m django|\S*manage\.py) test( |$)/.test(command) && (first === '-m' || project.has(script)))
      return machine.quote([script, ...rest.filter((word) => word !== '--noinput'), '--noinput']);
    if (!RUNNER_SCRIPT.test(script) || !project.has(script)) continue;
    const text = await project.read(script);
    // One that starts pytest adds little to it, and could not be narrowed.
    if (/\bpytest\b/.test(text) || reachesOut(text.replace(/"""[\s\S]*?"""|^.*\b(help=|print\().*/gm, '')))
      continue;
    // Django's workers cannot send a failure's traceback home without a package that is seldom installed.
    return machine.quote([
      script,
      ...(STARTS_DJANGO.test(text) && /["']--parallel["']/.test(text) ? ['--parallel=1'] : []),
    ]);
  }
  return undefined;
}

/** Where only the project's CI or tox says which settings its tests need. */
async function djangoSettings(project: ProjectFolder, declared: Step[]): Promise<Record<string, string>> {
  const said = [
    ...declared.flatMap(({ assignments }) => assignments),
    sectionsIn(await project.read('tox.ini'), /^testenv$/),
  ];
  const [module] = settingIn(said.join('\n'), 'DJANGO_SETTINGS_MODULE');
  const isOwn = module && project.has(`${module.replaceAll('.', '/')}.py`);
  return isOwn && !process.env.DJANGO_SETTINGS_MODULE ? { DJANGO_SETTINGS_MODULE: module } : {};
}

const packageName = (requirement: string) =>
  `python:${/^[\w.-]*/.exec(requirement)?.[0].toLowerCase().replace(/[_.]/g, '-')}`;

async function links(project: ProjectFolder) {
  const manifest = project.has('pyproject.toml') ? await project.read('pyproject.toml') : '';
  const [name] = settingIn(sectionsIn(manifest, /^(project|tool\.poetry)$/).replace(/\{.*\}/g, ''), 'name');
  const listed = settingIn(
    sectionsIn(manifest, /^(project(\.optional-dependencies)?|dependency-groups)$/),
    '(?:dependencies|dev|tests?)',
  );
  const keyed =
    sectionsIn(manifest, /^tool\.(poetry\..*dependencies|uv\.sources)$/).match(/^[\w.-]+(?= *=)/gm) ?? [];
  return name ? { name: packageName(name), needs: [...listed, ...keyed].map(packageName) } : undefined;
}

export const python: Ecosystem = {
  name: 'python',
  manifests: /^(pyproject\.toml|setup\.(py|cfg)|(pytest|tox)\.ini|manage\.py)$/,
  sources: /\.(py[ix]?|ipynb)$|(^|\/)(pyproject\.toml|setup\.cfg)$/,
  detect,
  readers: [readPytest, readUnittest],
  select,
  probe,
  fixers,
  links,
};
