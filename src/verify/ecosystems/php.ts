import { existsSync } from 'node:fs';
import path from 'node:path';
import type { Check } from '../../domain/checks';
import type { Detector, ProjectFolder } from '../checks/project-folder';
import { names, type Reader, total } from '../checks/report';
import type { Ecosystem } from './ecosystem';
import {
  asOperand,
  beginningOf,
  namedBy,
  onlyStep,
  optionsBut,
  programName,
  splitArguments,
} from './shared/command-line';
import { junitReport } from './shared/xml-reports';

const SETTINGS = ['phpunit.xml', 'phpunit.xml.dist', 'phpunit.dist.xml'];
const TEST_FILE = /\wTest\.php$/;
const VALUED =
  /^(-[cd]|--(configuration|bootstrap|testsuite|filter|(exclude-)?group|log-\w+|coverage-(clover|html|xml)))$/;
const FIXERS = [
  { settings: /^pint\.json$/, program: 'pint', options: '' },
  {
    settings: /^\.php-cs-fixer\.dist\.php$/,
    program: 'php-cs-fixer',
    options: ' fix --using-cache=no --path-mode=intersection --config=.php-cs-fixer.dist.php',
  },
  { settings: /^\.?phpcs\.xml(\.dist)?$/, program: 'phpcbf', options: '' },
];

const installed = ({ absolute }: ProjectFolder, program: string) =>
  existsSync(path.join(absolute, 'vendor', 'bin', program)) ? `php vendor/bin/${program}` : undefined;

const detect: Detector = async (project) => {
  const tests = project.files.filter((file) => TEST_FILE.test(file));
  const folder = ['tests', 'test'].find((name) => tests.some((file) => file.startsWith(`${name}/`)));
  const isConfigured = SETTINGS.some(project.has);
  if (!isConfigured && !folder) return [];
  const runner = installed(project, 'pest') ?? installed(project, 'phpunit') ?? 'phpunit';
  return [{ kind: 'test', command: isConfigured ? runner : `${runner} ${folder}` }];
};

const readPhpUnit: Reader = (lines) => {
  const all = total(lines, /^(?:OK \((\d+) tests?,|Tests: (\d+), Assertions: )/);
  if (all === undefined)
    return { failures: [], passes: [], ran: lines.includes('No tests executed!') ? 0 : undefined };
  let isFailure = false;
  // Warnings and skipped tests are listed in the same form.
  const listed = lines.filter((line) => {
    if (/^There (was|were) \d+ |^\d+ tests? triggered/.test(line))
      isFailure = /\d+ (errors?|failures?):$/.test(line);
    return isFailure;
  });
  const failures = names(listed, /^\d+\) ([\w\\]+::\w+(?: with data set (?:#\d+|".*?"))?)/);
  const count = (word: string) =>
    total(lines, new RegExp(`^Tests: \\d+, Assertions: .*\\b${word}: (\\d+)`)) ?? 0;
  return {
    failures,
    passes: [],
    ran: all - count('Skipped'),
    incomplete: count('Errors') + count('Failures') > failures.length,
  };
};

function phpUnit({ command }: Check) {
  const step = onlyStep(command);
  const end = (step?.words.findIndex((word) => /^(phpunit|pest)$/.test(programName(word))) ?? -1) + 1;
  return step && end > 0 ? { step, end, ...splitArguments(step.words.slice(end), VALUED) } : undefined;
}

export const php: Ecosystem = {
  name: 'php',
  manifests: /^(composer\.json|phpunit(\.dist)?\.xml(\.dist)?)$/,
  sources: /\.(php|twig)$|(^|\/)composer\.(json|lock)$/,
  detect,
  readers: [readPhpUnit],
  async select(check, project, machine) {
    const run = phpUnit(check);
    if (!run || /\s--(filter|testsuite)\b/.test(check.command)) return undefined;
    const settings = await project.read(SETTINGS.find(project.has) ?? 'phpunit.xml');
    const suites = settings.match(/<testsuite[\s>][\s\S]*?<\/testsuite>/g)?.join('') ?? '';
    const listed = [...suites.matchAll(/<(?:directory|file)\b[^>]*>\s*([^<\s]+)/g)].map(
      ([, place = '']) => place,
    );
    const places = [run.operands, listed].find((paths) => paths.length > 0) ?? ['.'];
    const kept = [...optionsBut(run.options, /^--(stop-on-\w+|coverage-\w+)$/), '--no-coverage'];
    return {
      tests: project.files.filter((file) => TEST_FILE.test(file)).filter(namedBy(places)),
      commandFor(tests) {
        // Before version 10 it takes only one path.
        const classes = tests.map((file) => path.posix.basename(file, '.php'));
        const choice =
          tests.length > 1 ? ['--filter', `(${classes.join('|')})::`, ...run.operands] : tests.map(asOperand);
        return `${beginningOf(run.step, run.end)} ${machine.quote([...kept, ...choice])}`;
      },
    };
  },
  async probe({ check, machine, folder }) {
    const run = phpUnit(check);
    if (!run || check.command.includes('--log-junit')) return undefined;
    const log = path.join(folder, 'junit.xml');
    return {
      command: [
        beginningOf(run.step, run.end),
        machine.quote(['--log-junit', log]),
        ...run.step.written.slice(run.end),
      ].join(' '),
      read: async () => ({
        report: await junitReport([log], readPhpUnit, (test) => ({
          name: `${test.class}::${test.name}`,
          file: test.file?.replace(/::.*/, ''),
        })),
      }),
    };
  },
  fixers: async (project) =>
    FIXERS.flatMap(({ settings, program, options }) => {
      const command = project.files.some((file) => settings.test(file)) && installed(project, program);
      return command ? [{ command: command + options, files: /\.php$/ }] : [];
    }),
};
