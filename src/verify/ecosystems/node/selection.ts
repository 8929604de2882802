import { existsSync } from 'node:fs';
import path from 'node:path';
import type { Check } from '../../../domain/checks';
import { isTestPath } from '../../../domain/test-paths';
import { filesBelow, lineage, type Machine, type ProjectFolder, readAll } from '../../checks/project-folder';
import type { Selection } from '../ecosystem';
import { optionsBut, programName, splitArguments, tidyPath, valuesOf } from '../shared/command-line';
import { settingIn } from '../shared/settings-text';
import { readManifest } from './package-json';
import { installedManifest, installedProgram } from './programs';
import { type Invocation, RUNNERS, type Runner, TEST_NAME } from './runners';
import { BUILD_SCRIPT, flatten, packageManager, type ScriptStep, scriptsIn } from './scripts';

const SCRIPT_FILE = /(?<!\.d)\.[cm]?[jt]sx?$/;
const HOLDS_TESTS =
  /(?<![.\w])(describe|it|suite|test|specify|context)(\.\w+)*\s*[(`]|\b(t|tap|QUnit)\.test\(|['"](node:test|tape?|ava|uvu)['"]|^assert\b/m;

const JUDGES =
  /^(\w*lint\w*|lint-\S+|xo|(semi|ts-)?standard|neostandard|prettier|biome|jshint|jscs|tsd|tstyche|attw|flow|knip|depcheck|size-limit|aud|audit|licensee|c8|nyc|istanbul|karma|playwright|cypress|echo)$/;
const JUDGING_SCRIPT = /lint|format|prettier|style|type|audit|spell|browser|e2e/;
const BUILDS =
  /^(tsc|tsup|tsdown|tshy|rollup|webpack|esbuild|babel|swc|vite|unbuild|microbundle|rimraf|del|rm)$/;
const RUNS_BUILT_CODE = /['"`/](dist|build|out)['"`/]|child_process|\bexeca\b/;
const IMPORT = /(?:\bfrom|\bimport|\brequire)\s*\(?\s*['"]([^'"]+)['"]/g;

interface Context {
  project: ProjectFolder;
  machine: Machine;
  manager: string;
}

/** One step that runs tests. */
interface Part {
  tests: string[];
  commandFor(tests: string[]): string;
}

/** The runners of a check's script on their own, after only the steps that their tests need. */
export async function select(
  check: Check,
  project: ProjectFolder,
  machine: Machine,
): Promise<Selection | undefined> {
  const context = { project, machine, manager: await packageManager(project) };
  const steps = flatten(await scriptsIn(project), context.manager, check.command) ?? [];
  const compiled = steps.some(isBuild) ? await compiledFiles(project) : undefined;
  const parts: Part[] = [];
  const before: ScriptStep[] = [];
  let needsBuild = false;
  for (const step of steps) {
    const own = await partOf(step, context, new Map(filesBelow(project).map((file) => [file, file])));
    const part = own ?? (compiled && (await partOf(step, context, compiled)));
    needsBuild ||= !!part && !own;
    if (part) parts.push(part);
    else if (parts.length === 0 && !onlyJudges(step)) before.push(step);
  }
  if (parts.length === 0) return undefined;
  needsBuild ||= before.some(isBuild) && (await usesBuiltCode(project));
  const needed = before.filter((step) => needsBuild || !isBuild(step));
  const preparations = await Promise.all(needed.map((step) => preparation(step, context)));
  return {
    tests: [...new Set(parts.flatMap(({ tests }) => tests))],
    commandFor(wanted) {
      const runs = parts.flatMap((part) => {
        const tests = part.tests.filter((file) => wanted.includes(file));
        return tests.length > 0 ? part.commandFor(tests) : [];
      });
      return runs.length > 0 ? [...preparations, ...runs].join(' && ') : check.command;
    },
  };
}

const onlyJudges = (step: ScriptStep) =>
  !BUILD_SCRIPT.test(step.script) &&
  (JUDGING_SCRIPT.test(step.script) ||
    JUDGES.test(programName(step.words[step.words[0] === 'npx' ? 1 : 0])) ||
    step.words.includes('--noEmit') ||
    // It runs tests of which none is among the listed files.
    !!runnerIn(step)?.runner.settings);

const isBuild = (step: ScriptStep) =>
  !onlyJudges(step) &&
  (BUILD_SCRIPT.test(step.script) || /clean/.test(step.script) || BUILDS.test(step.words[0] ?? ''));

/** The runner, the words up to its name and the words after it. `node --test` may have options between its two. */
function runnerIn({
  words,
}: ScriptStep): { runner: Runner; head: string[]; at: number; rest: string[] } | undefined {
  for (const runner of RUNNERS) {
    for (const [at, word] of words.entries()) {
      if (/^(-R|--reporter|-r|--require|--import)$/.test(words[at - 1] ?? '')) continue;
      const second = runner.program.source.includes('--test') ? words.indexOf('--test', at) : at + 1;
      const isPair = runner.program.test(`${programName(word)} ${words[second]}`);
      if (!isPair && !runner.program.test(programName(word))) continue;
      if (word.includes('/') && !word.includes('node_modules') && at > 0) continue;
      const head = [...words.slice(0, at + 1), ...(isPair ? words.slice(second, second + 1) : [])];
      return {
        runner,
        head,
        at,
        rest: words.filter((_word, index) => index > at && !(isPair && index === second)),
      };
    }
  }
  return undefined;
}

/** `sources` gives, by the path that the runner would load, the listed file. */
async function partOf(
  step: ScriptStep,
  context: Context,
  sources: Map<string, string>,
): Promise<Part | undefined> {
  const found = runnerIn(step);
  if (!found) return undefined;
  const { project } = context;
  const { runner, head, at, rest } = found;
  const paths = [...sources.keys()].filter((file) => SCRIPT_FILE.test(file));
  const isOperand = (word: string) =>
    /[*/]/.test(word) || paths.some((file) => file.includes(word) && /\D/.test(word));
  const { options, operands } = splitArguments(rest, runner.valued, isOperand);
  const { version } = await installedManifest(project, programName(head[at]));
  const settings = await settingsOf(runner.settings, options, project);
  const invocation: Invocation = {
    options,
    operands,
    settings,
    majorVersion: Number.parseInt(String(version), 10),
  };

  const loaded = inGivenOrder(paths.filter(runner.loads(invocation)), operands);
  const unnamed = loaded.filter((file) => !TEST_NAME.test(file)).flatMap((file) => sources.get(file) ?? []);
  const texts = await readAll(project, unnamed);
  const isTest = (file: string) =>
    TEST_NAME.test(file) || HOLDS_TESTS.test(texts.get(sources.get(file) ?? '') ?? '');
  const tests = new Set(loaded.filter(isTest));
  if (tests.size === 0) return undefined;
  const isSetup = (file: string) => runner.sharesProcess && !tests.has(file) && hasKindOf(file, tests);
  const start = await startOf(head, at, context);
  return {
    tests: [...tests].flatMap((file) => sources.get(file) ?? []),
    commandFor(wanted) {
      const files = loaded.filter((file) => isSetup(file) || wanted.includes(sources.get(file) ?? ''));
      const words = [...start, ...runner.narrow(files, optionsBut(options, runner.dropped), invocation)];
      return withAssignments(step, context.machine.quote(words), context);
    },
  };
}

/** A runner that is given a folder loads only the files with the ending of its tests. */
const hasKindOf = (file: string, tests: Set<string>) =>
  [...tests].some((test) => path.extname(test) === path.extname(file));

function inGivenOrder(files: string[], operands: string[]): string[] {
  const place = (file: string) => [...operands.map(tidyPath), file].indexOf(file);
  return files.toSorted((a, b) => place(a) - place(b) || (a < b ? -1 : 1));
}

async function settingsOf(
  settings: Runner['settings'],
  options: string[][],
  project: ProjectFolder,
): Promise<string> {
  if (!settings) return '';
  const [names, key] = settings;
  const given = valuesOf(options, /^--config$|^-c$/)
    .map(tidyPath)
    .filter(project.has);
  const nearest = lineage(project).find(({ files }) => files.some((file) => names.test(file)));
  const texts =
    given.length > 0
      ? given.map(project.read)
      : nearest?.files.filter((file) => names.test(file)).map(nearest.read);
  const inManifest = readManifest(await project.read('package.json'))[key];
  return [...(await Promise.all(texts ?? [])), JSON.stringify(inManifest ?? {})].join('\n');
}

/** The words that start the runner, without the package manager or coverage tool around it. */
async function startOf(head: string[], at: number, context: Context): Promise<string[]> {
  const wrapper = head.slice(0, at);
  const own = [...(await programWords(head[at] ?? '', context)), ...head.slice(at + 1)];
  const [outermost = ''] = wrapper;
  if (outermost === 'nyc' && (await nycLoadsModules(wrapper, context.project))) {
    const options = wrapper.slice(1).filter((word) => word !== '--check-coverage');
    return [
      ...(await programWords('nyc', context)),
      '--silent',
      '--check-coverage=false',
      ...options,
      ...own,
    ];
  }
  if (/^(|c8|nyc|npx|pnpm|yarn|bunx|istanbul)$/.test(outermost)) return own;
  // Node is given the runner's file, not its link.
  if (programName(outermost) === 'node') return head;
  return [...(await programWords(outermost, context)), ...wrapper.slice(1), ...own];
}

/** nyc is often what loads the compiler. */
async function nycLoadsModules(words: string[], project: ProjectFolder): Promise<boolean> {
  const settings = await settingsOf([/^(\.nycrc(\.\w+)?|nyc\.config\.c?js)$/, 'nyc'], [], project);
  return /--require\b| -i /.test(words.join(' ')) || /\brequire["']?\s*:/.test(settings);
}

async function programWords(word: string, { project, machine }: Context): Promise<string[]> {
  if (/^(node|npm|pnpm|yarn|bun|npx)$/.test(word) || /[\\/]/.test(word)) return [word];
  const isPlugAndPlay = lineage(project).some(({ absolute }) => existsSync(path.join(absolute, '.pnp.cjs')));
  return (await installedProgram(project, machine, word)) ?? (isPlugAndPlay ? ['yarn', word] : [word]);
}

async function preparation(step: ScriptStep, context: Context): Promise<string> {
  const { machine } = context;
  const program = machine.quote(await programWords(step.words[0] ?? '', context));
  // As written, so that the shell still expands its globs.
  const rest = machine.windows ? machine.quote(step.words.slice(1)) : step.written.slice(1).join(' ');
  return withAssignments(step, `${program} ${rest}`.trim(), context);
}

/** Windows has no `NAME=value` before a command, so a script that works there has cross-env. */
function withAssignments({ assignments }: ScriptStep, command: string, { machine }: Context): string {
  if (assignments.length === 0) return command;
  if (!machine.windows) return [...assignments, command].join(' ');
  const plain = assignments.map((assignment) => assignment.replace(/["']/g, ''));
  return `${machine.quote(['npx', '--no', '--', 'cross-env', ...plain])} ${command}`;
}

/** By the path that TypeScript compiles it to, each source file. */
async function compiledFiles(project: ProjectFolder): Promise<Map<string, string> | undefined> {
  const settings = await project.read('tsconfig.json');
  const [outDir] = settingIn(settings, 'outDir');
  if (!outDir) return undefined;
  const sources = project.files.filter((file) => /(?<!\.d|\.config)\.[cm]?tsx?$/.test(file));
  const [rootDir = sources.every((file) => file.startsWith('src/')) ? 'src' : '.'] = settingIn(
    settings,
    'rootDir',
  );
  const outputOf = (file: string) =>
    path.posix.join(outDir, path.posix.relative(rootDir, file)).replace(/tsx?$/, 'js');
  return new Map(sources.map((file) => [outputOf(file), file]));
}

const withoutEnding = (file: string) => file.replace(/(\/index)?\.\w+$/, '');

/** Whether the tests, or the package's entry that they may import, lead to a file that is not a source. */
async function usesBuiltCode(project: ProjectFolder): Promise<boolean> {
  const { name, main = 'index.js', exports } = readManifest(await project.read('package.json'));
  const listed = new Set(filesBelow(project).flatMap((file) => [file, withoutEnding(file)]));
  const isSource = (file: string) =>
    !/^(dist|build|out)\//.test(file) && (listed.has(file) || listed.has(withoutEnding(file)));
  // A folder of compiled code may be committed.
  const hasSourceFolder = project.files.some((file) => file.startsWith('src/'));
  const entryIsSource = !exports && !hasSourceFolder && isSource(tidyPath(String(main)));
  const readers = project.files.filter(
    (file) => SCRIPT_FILE.test(file) && (isTestPath(file) || /^index\./.test(file)),
  );
  return [...(await readAll(project, readers))].some(
    ([file, text]) =>
      RUNS_BUILT_CODE.test(text) ||
      [...text.matchAll(IMPORT)].some(([, target = '']) => {
        if (!target.startsWith('.')) return `${target}/`.startsWith(`${name}/`) || target.startsWith('#');
        const resolved = tidyPath(path.posix.join(path.posix.dirname(file), target));
        if (resolved === '.') return !entryIsSource;
        return !isSource(resolved) || (hasSourceFolder && /^(lib|cjs|esm?)(\/|$)/.test(resolved));
      }),
  );
}
