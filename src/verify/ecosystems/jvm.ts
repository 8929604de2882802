import { stat } from 'node:fs/promises';
import path from 'node:path';
import type { Check } from '../../domain/checks';
import { filesBelow, lineage, type Machine, type ProjectFolder, readAll } from '../checks/project-folder';
import { matches, names, type Reader } from '../checks/report';
import type { Ecosystem, Probe, ProbeRequest, Selection } from './ecosystem';
import { beginningOf, onlyStep, programName } from './shared/command-line';
import { entriesOf } from './shared/records';
import { type Attributes, junitReport } from './shared/xml-reports';

const GRADLE_FILES = ['build.gradle', 'build.gradle.kts', 'settings.gradle', 'settings.gradle.kts'];
const TEST_SOURCE = /(?:^|\/)src\/test\/(?:java|kotlin|groovy|scala)\/(.+)\.(?:java|kt|groovy|scala)$/;
const TEST_CLASS = /(^|\.)(Test\w*|\w*(Tests?|TestCase|Spec))$/;

/** A module cannot resolve its siblings on its own, so the outermost project tests it. */
function mavenCommand(project: ProjectFolder, machine: Machine): string | undefined {
  const isModule = project.parent && lineage(project.parent).some((folder) => folder.has('pom.xml'));
  return isModule ? undefined : `${wrapper(project, machine, 'mvnw', '.cmd') ?? 'mvn'} test`;
}

function wrapper(project: ProjectFolder, machine: Machine, name: string, windowsEnding: string) {
  const file = machine.windows ? name + windowsEnding : name;
  const depth = lineage(project).findIndex((folder) => folder.has(file));
  if (depth < 0) return undefined;
  return `${'../'.repeat(depth) || './'}${file}`.replaceAll('/', path.sep);
}

const readSurefire: Reader = (lines) => {
  const summaries = matches(
    lines,
    /^(?:\[\w+\] )?Tests run: (\d+), Failures: \d+, Errors: \d+, Skipped: (\d+)$/,
  );
  const counted = summaries.reduce((sum, [all, skipped]) => sum + Number(all) - Number(skipped), 0);
  const said =
    summaries.length > 0 || lines.some((line) => /^\[INFO\] (No tests to run|Tests are skipped)/.test(line));
  return {
    failures: names(
      lines,
      /^(?:\[ERROR\] )?(?!Tests run)(\S.*?)(?: --| ) Time elapsed: .*<<< (?:FAILURE|ERROR)!/,
    ),
    passes: [],
    ran: said ? counted : undefined,
    // Told to go on after failures, Maven may also go on after this.
    crashed: lines.some((line) => /^\[ERROR\] .*The forked VM terminated without/.test(line)),
  };
};

const readGradle: Reader = (lines) => {
  const tasks = lines.filter((line) => /^> Task \S*:test( |$)/.test(line));
  const noTests = tasks.length > 0 && tasks.every((line) => /(NO-SOURCE|SKIPPED)$/.test(line));
  return {
    failures: names(lines, /^(\w\S* > .+) FAILED$/),
    passes: [],
    ran: noTests ? 0 : undefined,
    crashed: lines.some((line) =>
      /^> .*'Gradle Test Executor \d+' finished with non-zero|^> Test process encountered/.test(line),
    ),
  };
};

/** A command that has Maven or Gradle run its `test`, and does nothing else. */
function testRun({ command }: Check) {
  const step = onlyStep(command);
  const [, tool] = /^(mvn|gradle)w?$/.exec(programName(step?.words[0])) ?? [];
  const goal = step?.words.findIndex((word) => /^(test|verify|check)$/.test(word)) ?? -1;
  return step && tool && goal > 0 ? { step, goal, isMaven: tool === 'mvn' } : undefined;
}

const classOf = (file: string) => TEST_SOURCE.exec(file)?.[1]?.replaceAll('/', '.') ?? '';
const simpleName = (name: string) => name.slice(name.lastIndexOf('.') + 1);
const moduleOf = (file: string) => file.replace(TEST_SOURCE, '');

async function select(
  check: Check,
  project: ProjectFolder,
  machine: Machine,
): Promise<Selection | undefined> {
  const run = testRun(check);
  if (run?.step.words[run.goal] !== 'test' || /\s(-Dtest=|--tests|-pl\b|--projects|-f\b)/.test(check.command))
    return undefined;
  const tests = filesBelow(project).filter((file) => TEST_CLASS.test(classOf(file)));
  if (!run.isMaven) {
    // Gradle fails a subproject in which a filter finds nothing. Each has a check of its own.
    if (tests.some(moduleOf)) return undefined;
    const { step, goal } = run;
    const filters = (wanted: string[]) => machine.quote(wanted.flatMap((file) => ['--tests', classOf(file)]));
    const commandFor = (wanted: string[]) =>
      [beginningOf(step, goal + 1), filters(wanted), ...step.written.slice(goal + 1)].join(' ');
    return { tests, commandFor };
  }
  const poms = await readAll(
    project,
    filesBelow(project).filter((file) => path.posix.basename(file) === 'pom.xml'),
  );
  const modules = new Set(
    [...poms].flatMap(([file, text]) =>
      [
        ...text
          .replace(/<(profiles>|!--)[\s\S]*?(<\/profiles>|-->)/g, '')
          .matchAll(/<module>(.*?)\/?<\/module>/g),
      ].map(([, name = '']) => path.posix.join(path.posix.dirname(file), name)),
    ),
  );
  return {
    tests: tests.filter((file) => !moduleOf(file) || modules.has(moduleOf(file))),
    commandFor(wanted) {
      const homes = [...new Set(wanted.map((file) => moduleOf(file) || '.'))];
      const classes = wanted.map((file) => simpleName(classOf(file)));
      const inModules = [
        '-pl',
        homes.join(','),
        '-am',
        '-Dsurefire.failIfNoSpecifiedTests=false',
        '-DfailIfNoTests=false',
      ];
      return `${check.command} ${machine.quote([`-Dtest=${classes.join(',')}`, ...(modules.size > 0 ? inModules : [])])}`;
    },
  };
}

/** By path, when each report in these folders was written. */
async function reportsIn(folders: string[]): Promise<Map<string, number | undefined>> {
  const reports = new Map<string, number | undefined>();
  for (const folder of folders)
    for (const name of (await entriesOf(folder)).filter((entry) => /^TEST-.*\.xml$/.test(entry)).sort())
      reports.set(
        path.join(folder, name),
        (await stat(path.join(folder, name)).catch(() => undefined))?.mtimeMs,
      );
  return reports;
}

async function probe({ check, project, machine, cwd }: ProbeRequest): Promise<Probe | undefined> {
  const run = testRun(check);
  if (!run) return undefined;
  const { step, goal, isMaven } = run;
  const sources = filesBelow(project).filter((file) => TEST_SOURCE.test(file));
  const files = new Map(sources.map((file) => [classOf(file), file]));
  const builds = filesBelow(project).filter((file) => /(^|\/)(pom\.xml|build\.gradle(\.kts)?)$/.test(file));
  const places = isMaven
    ? ['target/surefire-reports', 'target/failsafe-reports']
    : ['build/test-results/test'];
  const homes = new Set([...sources.map((file) => moduleOf(file) || '.'), ...builds.map(path.posix.dirname)]);
  const folders = [...homes].flatMap((home) => places.map((place) => path.join(cwd, home, place)));
  const earlier = await reportsIn(folders);
  // Maven skips the modules that need a failed one. Gradle names no test of a task that is up to date.
  const added = isMaven
    ? ['--batch-mode', '--fail-at-end', '-Dmaven.test.failure.ignore=true']
    : ['--continue', 'cleanTest'];
  const describe = ({ classname = '', name = '' }: Attributes) => ({
    name: isMaven ? `${classname}.${name}` : `${simpleName(classname)} > ${name}`,
    file: files.get(classname.replace(/\$.*/, '')),
  });
  return {
    command: [beginningOf(step, goal), machine.quote(added), ...step.written.slice(goal)].join(' '),
    async read() {
      const written = [...(await reportsIn(folders))]
        .filter(([file, time]) => earlier.get(file) !== time)
        .map(([file]) => file);
      return { report: await junitReport(written, isMaven ? readSurefire : readGradle, describe) };
    },
  };
}

export const jvm: Ecosystem = {
  name: 'jvm',
  manifests: /^(pom\.xml|(build|settings)\.gradle(\.kts)?)$/,
  sources: /\.(java|kts?|scala|groovy|gradle)$|(^|\/)pom\.xml$/,
  compiles: true,
  async detect(project, machine) {
    const commands = [
      project.has('pom.xml') && mavenCommand(project, machine),
      GRADLE_FILES.some(project.has) && `${wrapper(project, machine, 'gradlew', '.bat') ?? 'gradle'} test`,
    ];
    return commands.flatMap((command) => (command ? [{ kind: 'test' as const, command }] : []));
  },
  readers: [readSurefire, readGradle],
  select,
  probe,
};
