import type { Check } from '../../domain/checks';
import {
  type Detector,
  type FoundCheck,
  filesMatching,
  type Machine,
  type ProjectFolder,
} from '../checks/project-folder';
import type { Ecosystem } from './ecosystem';
import { fixers } from './node/fixers';
import { dependenciesOf, readManifest } from './node/package-json';
import { probe } from './node/probe';
import { installedProgram } from './node/programs';
import { JAVASCRIPT_READERS } from './node/readers';
import { AS_NODE_FINDS, TEST_NAME } from './node/runners';
import {
  flatten,
  isUsableScript,
  packageManager,
  scriptsIn,
  textBehind,
  textBehindCommand,
} from './node/scripts';
import { select } from './node/selection';
import { scriptFilesIn } from './shared/script-files';
import { reachesOut } from './shared/side-effects';

const SCRIPT_NAMES: [Check['kind'], string[]][] = [
  ['test', ['test', 'test:ci', 'test:run', 'test:unit', 'unit', 'tests']],
  ['types', ['typecheck', 'type-check', 'check-types', 'check:types', 'test:types', 'types', 'tsc']],
  ['build', ['build']],
  ['lint', ['lint:check', 'lint']],
];

const WATCHES_OR_UPDATES = /^(watch|dev|--watch(All)?|--update-?(snapshots?)?)$/i;
const MAX_NAMED_FILES = 100;
const EMITS = /(^|\s)tsc\b(?!.*--noEmit)/;

const detect: Detector = async (project, machine) => {
  const checks = project.has('package.json') ? await scriptChecks(project) : [];
  const mayHaveTests = project.has('package.json') || !project.parent;
  if (!mayHaveTests || checks.some(({ kind }) => kind === 'test')) return checks;
  const command = (await runnerOfScript(project, machine)) ?? (await bareRunner(project, machine));
  return command ? [{ kind: 'test', command }, ...checks] : checks;
};

async function scriptChecks(project: ProjectFolder): Promise<FoundCheck[]> {
  const scripts = await scriptsIn(project);
  const manager = await packageManager(project);
  const compilerWrites = !/"noEmit"\s*:\s*true/.test(await project.read('tsconfig.json'));
  const isUsable = (kind: Check['kind'], name: string) => {
    const body = textBehind(scripts, name);
    if (kind === 'build' && reachesOut(body)) return false;
    if ((kind === 'types' || kind === 'lint') && compilerWrites && EMITS.test(body)) return false;
    return isUsableScript(scripts, name);
  };
  return SCRIPT_NAMES.flatMap(([kind, names]) => {
    const name = names.find((candidate) => isUsable(kind, candidate));
    if (!name) return [];
    // `bun test` is Bun's own runner, whatever the script says.
    return [
      { kind, command: name === 'test' && manager !== 'bun' ? `${manager} test` : `${manager} run ${name}` },
    ];
  });
}

/** Where the test script as a whole would watch or rewrite files, its runner alone may not. */
async function runnerOfScript(project: ProjectFolder, machine: Machine): Promise<string | undefined> {
  const steps = flatten(await scriptsIn(project), 'npm', 'npm test') ?? [];
  const step = steps.find(({ words }) => /^(jest|vitest|mocha|ava|tape?|uvu)$/.test(words[0] ?? ''));
  const [name = '', ...words] = step?.words ?? [];
  const program = step && (await installedProgram(project, machine, name));
  if (!program || (machine.windows && step.assignments.length > 0)) return undefined;
  // Jest's -w and Mocha's -u mean something else.
  const short = { jest: ['-u'], mocha: ['-w'] }[name] ?? ['-u', '-w'];
  const kept = words.filter((word) => !WATCHES_OR_UPDATES.test(word) && !short.includes(word));
  return [...step.assignments, machine.quote([...program, ...kept])].join(' ');
}

/** The runner of tests for which there is no script. */
async function bareRunner(project: ProjectFolder, machine: Machine): Promise<string | undefined> {
  const tests = project.files.filter(
    (file) => /\.[cm]?[jt]sx?$/.test(file) && (AS_NODE_FINDS.test(file) || TEST_NAME.test(file)),
  );
  if (tests.length === 0) return undefined;
  const needs = dependenciesOf(readManifest(await project.read('package.json')));
  for (const [name = '', ...options] of [['vitest', 'run'], ['jest'], ['mocha'], ['ava']]) {
    const program = needs.includes(name) && (await installedProgram(project, machine, name));
    if (program) return machine.quote([...program, ...options]);
  }
  if (['deno.json', 'deno.jsonc'].some(project.has) || (await packageManager(project)) === 'bun')
    return undefined;
  const ofNode = await filesMatching(project, tests.slice(0, MAX_NAMED_FILES), /['"]node:test['"]/);
  if (ofNode.length === 0) return undefined;
  return machine.quote([
    'node',
    '--test',
    ...(ofNode.every((file) => AS_NODE_FINDS.test(file)) ? [] : ofNode),
  ]);
}

export const node: Ecosystem = {
  name: 'node',
  manifests: /^package\.json$/,
  sources: /\.([cm]?[jt]sx?|vue|svelte|astro|s?css)$|(^|\/)(package|tsconfig[\w.]*)\.json$/,
  detect,
  readers: JAVASCRIPT_READERS,
  select,
  probe,
  fixers,
  async links(project) {
    const manifest = readManifest(await project.read('package.json'));
    return typeof manifest.name === 'string'
      ? { name: manifest.name, needs: dependenciesOf(manifest) }
      : undefined;
  },
  // Asked of every check, so it also finds the script of a command that is not Node's.
  scriptsOf: async ({ command }, project) =>
    scriptFilesIn(textBehindCommand(await scriptsIn(project), command), project),
};
