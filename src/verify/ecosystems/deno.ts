import { findProgram } from '../../platform/programs';
import { brokenCode } from '../checks/failure-names';
import { filesBelow, lineage, type ProjectFolder } from '../checks/project-folder';
import { emptyReport, type Reader, tally } from '../checks/report';
import type { Ecosystem } from './ecosystem';
import { beginningOf, namedBy, onlyStep, optionsBut, splitArguments, tidyPath } from './shared/command-line';
import { settingIn } from './shared/settings-text';

const MANIFESTS = ['deno.json', 'deno.jsonc'];
const TEST_FILE = /(^|[/._])test\.[cm]?[jt]sx?$|(^|\/)__tests__\/.*\.[cm]?[jt]sx?$/;
const SUMMARY = /^(ok|FAILED) \| \d+ passed/;

async function settingsOf(project: ProjectFolder): Promise<string> {
  const manifest = MANIFESTS.find(project.has);
  return manifest ? project.read(manifest) : '';
}

/** `test` is also the key of the runner's settings, which are no string. */
const testTask = (settings: string) =>
  settingIn(settings, '(?:test|command)').find((value) => /^(?!.*--watch).*\bdeno test\b/.test(value));

/** Its JUnit report would leave out the files that do not load, and all of a run that is cut short. */
const readDeno: Reader = (lines) => {
  const report = emptyReport();
  const fail = (name: string, file: string) => {
    report.failures.push(name);
    report.files[name] = file;
  };
  let file = '';
  let around: string[] = [];
  for (const [index, line] of lines.entries()) {
    const unloaded = /^(\S+) \(uncaught error\)$/.exec(line)?.[1];
    if (unloaded && lines[index + 1]?.startsWith('error'))
      fail(brokenCode(tidyPath(unloaded), lines[index + 1]), unloaded);
    const [, space = '', own, title = '', result] =
      /^( *)(?:(\.\/\S+) => )?(.+?) \.\.\.(?: (ok|FAILED|ignored) \(.*\))?$/.exec(line) ?? [];
    file = own ?? /^running \d+ tests? from (.*)/.exec(line)?.[1] ?? file;
    if (!file || !title) continue;
    around = [...around.slice(0, space.length / 2), title.replaceAll(' ... ', ' > ')];
    const name = [tidyPath(file), ...around].join(' > ');
    if (result === 'ok') report.passes.push(name);
    if (result === 'FAILED') fail(name, file);
  }
  const incomplete = (tally(lines, SUMMARY, /\d+ failed/g) ?? 0) > report.failures.length;
  return { ...report, ran: tally(lines, SUMMARY), incomplete };
};

export const deno: Ecosystem = {
  name: 'deno',
  manifests: /^deno\.jsonc?$/,
  sources: /\.[cm]?[jt]sx?$|(^|\/)deno\.jsonc?$/,
  async detect(project) {
    if (!MANIFESTS.some(project.has) || !filesBelow(project).some((file) => TEST_FILE.test(file))) return [];
    const settings = await settingsOf(project);
    const hasTask = /"tasks"[\s\S]*"test"\s*:\s*("|\{[^}]*"command")(?![^"]*--watch)/.test(settings);
    // A package that is only published for Deno is tested by its script.
    if (!hasTask && /"test"\s*:/.test(await project.read('package.json'))) return [];
    return [
      { kind: 'test', command: hasTask ? 'deno task test' : 'deno test', env: { DENO_NO_UPDATE_CHECK: '1' } },
    ];
  },
  readers: [readDeno],
  async select({ command }, project, machine) {
    const step = onlyStep(
      command === 'deno task test' ? (testTask(await settingsOf(project)) ?? '') : command,
    );
    if (step?.words.slice(0, 2).join(' ') !== 'deno test' || step.words.includes('--')) return undefined;
    const { options, operands } = splitArguments(
      step.words.slice(2),
      /^(-c|--(config|filter|import-map|reporter|seed))$/,
    );
    const isChosen = namedBy(operands.length > 0 ? operands : ['.']);
    const kept = optionsBut(options, /^--(fail-fast|coverage.*|clean|reporter)$/);
    return {
      tests: filesBelow(project).filter((file) => TEST_FILE.test(file) && isChosen(file)),
      commandFor: (tests) =>
        `${beginningOf(step, 2)} ${machine.quote([...kept, ...tests.map((file) => `./${file}`)])}`,
    };
  },
  async fixers(project) {
    const settings = await Promise.all(lineage(project).map(settingsOf));
    const isSetUp = settings.some((text) => /"fmt"\s*:|\bdeno fmt\b/.test(text));
    return isSetUp && findProgram('deno') ? [{ command: 'deno fmt', files: /\.[cm]?[jt]sx?$/ }] : [];
  },
};
