import path from 'node:path';
import type { Check } from '../../domain/checks';
import {
  type Detector,
  filesBelow,
  filesMatching,
  lineage,
  type ProjectFolder,
  readAll,
} from '../checks/project-folder';
import { emptyReport, names, type Reader, total } from '../checks/report';
import type { Ecosystem } from './ecosystem';
import { onlyStep, programName } from './shared/command-line';
import { entriesOf } from './shared/records';
import { elementsIn } from './shared/xml-reports';

const SOLUTION = /^[^/]*\.slnx?$/;
const PROJECT = /\.(cs|fs|vb)proj$/;
const TEST_PROJECT = /Microsoft\.NET\.Test\.Sdk|"(xunit|NUnit|MSTest|TUnit)|<IsTestProject>true/i;
const HOLDS_TESTS = /\[(\w+\.)*(Fact|Theory|Test|TestCase|TestMethod|DataTestMethod)\b/;
// Its messages are read in English, and no build server outlives the check.
const ENV = { DOTNET_CLI_UI_LANGUAGE: 'en', DOTNET_NOLOGO: '1', MSBUILDDISABLENODEREUSE: '1' };

const solutionOf = (project: ProjectFolder) => project.files.find((file) => SOLUTION.test(file));

const detect: Detector = async (project, machine) => {
  if (lineage(project).slice(1).some(solutionOf)) return [];
  const solution = solutionOf(project);
  const projects = (solution ? filesBelow(project) : project.files).filter((file) => PROJECT.test(file));
  const tests =
    solution && projects.length === 0 ? [solution] : await filesMatching(project, projects, TEST_PROJECT);
  // The packages may be named in a file that all projects share.
  const isTested = tests.length > 0 || projects.some((file) => /tests?\.\w+proj$/i.test(file));
  const targets = solution && isTested ? [solution] : tests;
  return targets.map((target) => ({
    kind: 'test',
    command: machine.quote(['dotnet', 'test', target]),
    env: ENV,
  }));
};

const readDotnet: Reader = (lines) => {
  const ran = total(lines, /^\w+! +- Failed: +(\d+), Passed: +(\d+),/);
  const failures = names(lines, /^ {2}Failed (.+?) \[[^[]*s\]$/);
  const none = lines.some((line) => /^No test (is available|matches the given)/.test(line));
  return {
    failures,
    passes: [],
    ran: ran ?? (none ? 0 : undefined),
    incomplete: (total(lines, /^\w+! +- Failed: +(\d+),/) ?? 0) > failures.length,
    crashed: lines.some((line) => line.startsWith('The active test run was aborted')),
  };
};

/** The newer test platform has other options, so it is only run. */
async function isVsTest({ command }: Check, project: ProjectFolder): Promise<boolean> {
  const [program, verb, ...rest] = onlyStep(command)?.words ?? [];
  if (programName(program) !== 'dotnet' || verb !== 'test' || rest.includes('--')) return false;
  const settings = await Promise.all(lineage(project).map((folder) => folder.read('global.json')));
  return !settings.some((text) => text.includes('Microsoft.Testing.Platform'));
}

/** By file, the classes of each that holds tests. */
async function testClasses(project: ProjectFolder): Promise<Map<string, string[]>> {
  const texts = await readAll(
    project,
    filesBelow(project).filter((file) => /test.*\.cs$/i.test(file)),
  );
  const tests = [...texts].filter(([, text]) => HOLDS_TESTS.test(text));
  return new Map(tests.map(([file, text]) => [file, text.match(/(?<=^[\w \t]*\bclass )\w+/gm) ?? []]));
}

export const dotnet: Ecosystem = {
  name: 'dotnet',
  manifests: /\.(slnx?|(cs|fs|vb)proj)$/,
  sources: /\.(cs|fs|vb|razor|cshtml|props|targets|slnx?|(cs|fs|vb)proj)$/,
  compiles: true,
  detect,
  readers: [readDotnet],
  async select(check, project, machine) {
    if (!(await isVsTest(check, project)) || check.command.includes('--filter')) return undefined;
    const classes = await testClasses(project);
    const filter = (tests: string[]) =>
      tests.flatMap((file) => classes.get(file) ?? []).map((name) => `FullyQualifiedName~${name}`);
    return {
      tests: [...classes.keys()],
      commandFor: (tests) => `${check.command} ${machine.quote(['--filter', filter(tests).join('|')])}`,
    };
  },
  async probe({ check, project, machine, folder }) {
    if (!(await isVsTest(check, project)) || check.command.includes('--results-directory')) return undefined;
    return {
      command: `${check.command} ${machine.quote(['--logger', 'trx', '--results-directory', folder])}`,
      async read() {
        const report = emptyReport();
        const classes = [...(await testClasses(project))];
        const logs = (await entriesOf(folder)).flatMap((name) =>
          name.endsWith('.trx') ? path.join(folder, name) : [],
        );
        for (const { attributes } of await elementsIn(logs, 'UnitTestResult')) {
          const { testName = '', outcome } = attributes;
          if (outcome === 'Passed') report.passes.push(testName);
          else if (outcome !== 'NotExecuted') report.failures.push(testName);
        }
        const fileOf = (test: string) =>
          classes.find(([, own]) => own.some((name) => `.${test}`.includes(`.${name}.`)))?.[0];
        const ran = report.passes.length + report.failures.length;
        return { report: ran > 0 ? { ...report, ran, fileOf, replaces: [readDotnet] } : undefined };
      },
    };
  },
};
