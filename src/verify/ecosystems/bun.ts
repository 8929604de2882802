import { brokenCode } from '../checks/failure-names';
import { filesBelow, filesMatching, type ProjectFolder } from '../checks/project-folder';
import { emptyReport, type Reader, total } from '../checks/report';
import type { Ecosystem } from './ecosystem';
import { flatten, isUsableScript, packageManager, scriptsIn } from './node/scripts';
import { beginningOf, optionsBut, splitArguments } from './shared/command-line';

const TEST_FILE = /[._](test|spec)\.[cm]?[jt]sx?$/;
const VALUED =
  /^(-[tr]|--(timeout|preload|test-name-pattern|rerun-each|reporter(-outfile)?|env-file|config|conditions))$/;

/** Its JUnit report would leave out the files that do not load, and all of a run that is cut short. */
const readBun: Reader = (lines) => {
  const report = emptyReport();
  const start = lines.findIndex((line) => line.startsWith('bun test v'));
  if (start < 0) return report;
  let [file, isRecap] = ['', false];
  for (const [index, line] of lines.entries()) {
    if (/^(\d+ tests? (failed|skipped|todo):$|bun test v)/.test(line)) isRecap = !line.startsWith('bun');
    file = /^(?:::group::)?(\S.*\.[cm]?[jt]sx?):$/.exec(line)?.[1]?.replaceAll('\\', '/') ?? file;
    const [, result, title] = /^\((pass|fail)\) (.*?)(?: \[[\d.]+m?s\])?$/.exec(line) ?? [];
    const isUnhandled = line === '# Unhandled error between tests';
    if (isRecap || (!result && !isUnhandled)) continue;
    const error = () => lines.slice(index, index + 20).find((later) => /^(error|\w*Error):/.test(later));
    const name = isUnhandled ? brokenCode(file, error()) : `${file} > ${title}`;
    (result === 'pass' ? report.passes : report.failures).push(name);
    if (result !== 'pass') report.files[name] = file;
  }
  const counted = total(lines, /^ *(\d+) fail$/);
  const incomplete = counted === undefined ? report.failures.length > 0 : counted > report.failures.length;
  return { ...report, ran: total(lines, /^ *(\d+) (?:pass|fail)$/), incomplete };
};

/** A project with a test script is Node's to detect, whatever runs the script. */
async function hasBareTests(project: ProjectFolder): Promise<boolean> {
  const tests = project.files.filter((file) => TEST_FILE.test(file));
  if (tests.length === 0 || isUsableScript(await scriptsIn(project), 'test')) return false;
  if ((await filesMatching(project, tests.slice(0, 5), /['"]bun:test['"]/)).length > 0) return true;
  const usesBun = project.has('bunfig.toml') || (await packageManager(project)) === 'bun';
  return usesBun && !/"(vitest|jest|mocha|ava|@playwright\/test)"/.test(await project.read('package.json'));
}

export const bun: Ecosystem = {
  name: 'bun',
  manifests: /^bunfig\.toml$/,
  sources: /\.[cm]?[jt]sx?$|(^|\/)(package\.json|bunfig\.toml)$/,
  detect: async (project) => ((await hasBareTests(project)) ? [{ kind: 'test', command: 'bun test' }] : []),
  readers: [readBun],
  async select(check, project, machine) {
    const steps = flatten(await scriptsIn(project), await packageManager(project), check.command) ?? [];
    const [step] = steps;
    if (step?.words.slice(0, 2).join(' ') !== 'bun test') return undefined;
    const { options, operands } = splitArguments(step.words.slice(2), VALUED);
    const isChosen = (file: string) =>
      operands.length === 0 || operands.some((filter) => `./${file}`.includes(filter));
    const kept = optionsBut(options, /^--(bail|coverage.*)$/);
    return {
      tests: filesBelow(project).filter((file) => TEST_FILE.test(file) && isChosen(file)),
      // Without the dot, a path would be taken for a filter.
      commandFor: (tests) =>
        `${beginningOf(step, 2)} ${machine.quote([...kept, ...tests.map((file) => `./${file}`)])}`,
    };
  },
};
