import path from 'node:path';
import type { Check } from '../../domain/checks';
import { findProgram } from '../../platform/programs';
import { lineage, type Machine, type ProjectFolder, readAll } from '../checks/project-folder';
import { emptyReport, matches } from '../checks/report';
import type { Ecosystem, Probe, ProbeRequest, Readings, Selection } from './ecosystem';
import { readable, readGo } from './go/readers';
import {
  beginningOf,
  onlyStep,
  optionsBut,
  programName,
  splitArguments,
  tidyPath,
  valuesOf,
} from './shared/command-line';
import { textAt } from './shared/records';

const VALUED =
  /^--?(run|skip|tags|count|timeout|p|parallel|cpu|mod|cover(mode|pkg|profile)|vet|shuffle|bench|\w+flags)$/;
const TEST_FUNCTION = /^func ((?:Test|Example|Fuzz)\w*)\(/gm;
const LEFT_OUT = /(^|\/)(testdata|vendor|[._][^/]*)\//;
const MAX_NAMED_TESTS = 40;
const NO_CODE = /^\s*(\/\/|func\b.*\{$|[\s{}(),]*(else \{)?$)/;

/** A `go test` and nothing else, with the test files of its packages. */
function goTest({ command }: Check, project: ProjectFolder) {
  const step = onlyStep(command);
  if (
    !step ||
    programName(step.words[0]) !== 'go' ||
    step.words[1] !== 'test' ||
    step.words.includes('-args')
  )
    return undefined;
  const { options, operands } = splitArguments(step.words.slice(2), VALUED);
  const holds = (pattern: string, folder: string) =>
    pattern.endsWith('...')
      ? `${folder}/`.startsWith(tidyPath(pattern).slice(0, -3))
      : tidyPath(pattern) === folder;
  const patterns = operands.length > 0 ? operands : ['.'];
  const tests = project.files.filter(
    (file) =>
      file.endsWith('_test.go') &&
      !LEFT_OUT.test(file) &&
      patterns.some((pattern) => holds(pattern, path.posix.dirname(file))),
  );
  return { step, options, tests };
}

const asPackage = (folder: string) => (folder === '.' ? '.' : `./${folder}`);
const functionsIn = (text = '') =>
  [...text.matchAll(TEST_FUNCTION)].map(([, name = '']) => name).filter((name) => name !== 'TestMain');

async function moduleName(project: ProjectFolder): Promise<string | undefined> {
  return project.has('go.mod') ? /^module +"?([^\s"]+)/m.exec(await project.read('go.mod'))?.[1] : undefined;
}

async function select(
  check: Check,
  project: ProjectFolder,
  machine: Machine,
): Promise<Selection | undefined> {
  const run = goTest(check, project);
  if (!run) return undefined;
  const texts = await readAll(project, run.tests);
  // A suite's tests are methods, which a function in another file may start.
  const hasMethods = (file: string) =>
    /^func \(.*\) Test|^var _ = \w*\.?Describe\(/m.test(texts.get(file) ?? '');
  const tests = run.tests.filter((file) => functionsIn(texts.get(file)).length > 0 || hasMethods(file));
  return {
    tests,
    commandFor(wanted) {
      const folders = [...new Set(wanted.map((file) => path.posix.dirname(file)))];
      const names = [...new Set(wanted.flatMap((file) => functionsIn(texts.get(file))))];
      const isPart = tests.some(
        (file) => folders.includes(path.posix.dirname(file)) && !wanted.includes(file),
      );
      const byName =
        isPart &&
        names.length <= MAX_NAMED_TESTS &&
        !wanted.some(hasMethods) &&
        valuesOf(run.options, /^--?run$/).length === 0;
      const options = [
        ...optionsBut(run.options, /^--?(failfast|cover\w*)$/),
        ...(byName ? ['-run', `^(${names.join('|')})$`] : []),
      ];
      return `${beginningOf(run.step, 2)} ${machine.quote([...options, ...folders.map(asPackage)])}`;
    },
  };
}

/** `-v` prints what `-json` is made from, and stays readable. */
async function probe({
  check,
  project,
  machine,
  cwd,
  folder,
  lines,
}: ProbeRequest): Promise<Probe | undefined> {
  const run = goTest(check, project);
  if (!run) return undefined;
  const module = (await moduleName(project)) ?? '';
  const texts = await readAll(project, run.tests);
  const files = new Map<string, string>(
    [...texts].flatMap(([file, text]) =>
      functionsIn(text).map(
        (name) => [`${path.posix.join(module, path.posix.dirname(file))} ${name}`, file] as const,
      ),
    ),
  );
  const watched = [...lines.keys()]
    .map((file) => path.relative(cwd, file).replaceAll(path.sep, '/'))
    .filter((file) => /(?<!_test)\.go$/.test(file) && project.has(file) && !LEFT_OUT.test(file));
  const isMeasured = watched.length > 0 && !run.options.some(([name]) => /^--?cover/.test(name ?? ''));
  const profile = path.join(folder, 'cover.out');
  const packages = [...new Set(watched.map((file) => asPackage(path.posix.dirname(file))))];
  const added = [
    '-v',
    ...(isMeasured ? [`-coverprofile=${profile}`, `-coverpkg=${packages.join(',')}`] : []),
  ];
  // Such a test may build the program and run it, unmeasured.
  const startsPrograms = [...texts.values()].some((text) => /"os\/exec"|testscript/.test(text));
  return {
    command: [beginningOf(run.step, 2), machine.quote(added), ...run.step.written.slice(2)].join(' '),
    async read() {
      const coverage: Readings['coverage'] = new Map();
      const blocks = matches(
        (await textAt(profile)).split('\n'),
        /^(.+):(\d+)\.\d+,(\d+)\.\d+ [1-9]\d* (\d+)$/,
      );
      for (const file of watched) {
        const absolute = path.join(cwd, file);
        const own = blocks.filter(([name]) => name === `${module}/${file}`);
        const unrun = unrunLines(own, lines.get(absolute) ?? [], await textAt(absolute));
        if (own.length > 0 && (unrun.length === 0 || !startsPrograms))
          coverage.set(absolute, { loaded: true, unrun });
      }
      const fileOf = (name: string) => files.get(name.replace(/( [^/]*)\/.*/, '$1'));
      return { report: { ...emptyReport(), replaces: [], fileOf }, coverage };
    },
  };
}

/** Each test program lists a block anew, and a line may lie in several. */
function unrunLines(blocks: string[][], watched: number[], text: string): number[] {
  const textLines = text.split(/\r?\n/);
  return watched.filter((line) => {
    const around = blocks.filter(([, first, last]) => Number(first) <= line && line <= Number(last));
    return (
      around.length > 0 &&
      around.every((block) => block[3] === '0') &&
      !NO_CODE.test(textLines[line - 1] ?? '')
    );
  });
}

export const go: Ecosystem = {
  name: 'go',
  manifests: /^go\.mod$/,
  sources: /\.go$|(^|\/)go\.(mod|sum|work)$/,
  compiles: true,
  detect: async (project) => (project.has('go.mod') ? [{ kind: 'test', command: 'go test ./...' }] : []),
  readers: [readGo],
  readable,
  select,
  probe,
  async fixers(project) {
    const isModule = lineage(project).some((folder) => folder.has('go.mod'));
    return isModule && findProgram('gofmt') ? [{ command: 'gofmt -w', files: /\.go$/ }] : [];
  },
  async links(project) {
    const name = await moduleName(project);
    return name ? { name, needs: (await project.read('go.mod')).match(/[^\s(]+(?= v\d)/g) ?? [] } : undefined;
  },
};
