import path from 'node:path';
import type { Check } from '../../domain/checks';
import { findProgram } from '../../platform/programs';
import { type Detector, lineage, type Machine, type ProjectFolder } from '../checks/project-folder';
import { emptyReport, matches, type Reader, total } from '../checks/report';
import type { Ecosystem, Fixer, Probe, ProbeRequest, Selection } from './ecosystem';
import {
  asOperand,
  beginningOf,
  namedBy,
  onlyStep,
  optionsBut,
  programName,
  splitArguments,
} from './shared/command-line';
import { placeListener, recordedReport } from './shared/records';

const SPEC_FILE = /^spec\/.*_spec\.rb$/;
const TEST_FILE = /^test\/(.*\/)?(test_(?!helper)[^/]*|[^/]*_test)\.rb$/;
const LOADS_FILES = 'ARGV.shift(ARGV.size).each { |file| require File.expand_path(file) }';
const LOADS_ALL = 'Dir[%q(test/**/{test_*,*_test}.rb)].sort.each { |file| require File.expand_path(file) }';

const bundled = (project: ProjectFolder) =>
  lineage(project).some((folder) => folder.has('Gemfile')) ? 'bundle exec ' : '';
const hasTestTask = (rakefile: string) => /\b(Rake|Minitest)::TestTask\b|\btask[ (]+:?test\b/.test(rakefile);

const detect: Detector = async (project, machine) => {
  const commands: string[] = [];
  if (project.files.some((file) => SPEC_FILE.test(file))) commands.push(`${bundled(project)}rspec`);
  if (project.files.some((file) => TEST_FILE.test(file))) {
    const own = hasTestTask(await project.read('Rakefile'))
      ? 'rake test'
      : `ruby -Ilib -Itest -e ${machine.quote([LOADS_ALL])}`;
    commands.push(project.has('bin/rails') ? 'ruby bin/rails test' : bundled(project) + own);
  }
  return commands.map((command) => ({ kind: 'test', command }));
};

const readMinitest: Reader = (lines) => {
  const report = emptyReport();
  const summaries = matches(
    lines,
    /^(\d+) (?:runs|tests), \d+ assertions, (\d+) failures, (\d+) errors, (\d+) (?:skips|pendings)/,
  );
  if (summaries.length === 0) return report;
  for (const [index, line] of lines.entries()) {
    const below = /^( +\d+\) )?(Failure|Error):$/.test(line) ? (lines[index + 1] ?? '') : '';
    // test-unit has the name on the same line.
    const [, name, file] =
      /^(.+#.+?)(?: \[(.+):\d+\])?:$/.exec(below) ??
      /^(?:Failure|Error): (test.*?\([\w:]+\))/.exec(line) ??
      [];
    if (name) report.failures.push(name.replace(/#test_\d{4}_/, '#'));
    if (name && file) report.files[name] = file;
  }
  const sum = (column: number) => summaries.reduce((count, summary) => count + Number(summary[column]), 0);
  return { ...report, ran: sum(0) - sum(3), incomplete: sum(1) + sum(2) > report.failures.length };
};

const readRSpec: Reader = (lines) => {
  const failed = matches(lines, /^rspec '?(\S+?)(?::\d+|\[[\d:]+\])'? # (.*)/);
  const all = total(lines, /^(\d+) examples?, \d+ failures?/);
  const outside = lines.some((line) => /^\d+ examples?, .* occurred outside of examples/.test(line));
  return {
    failures: failed.map(([, name = '']) => name),
    passes: [],
    files: Object.fromEntries(failed.map(([file, name]) => [name, file])),
    ran: all === undefined ? undefined : all - (total(lines, /^\d+ examples?, .*, (\d+) pending/) ?? 0),
    incomplete: outside || (total(lines, /^\d+ examples?, (\d+) failures?/) ?? 0) > failed.length,
  };
};

async function select(
  { command }: Check,
  project: ProjectFolder,
  machine: Machine,
): Promise<Selection | undefined> {
  const step = onlyStep(command);
  const programs = step?.words.map(programName) ?? [];
  const at = programs.findIndex((program) => /^(rspec|rake|rails)$/.test(program));
  const tests = project.files.filter((file) => TEST_FILE.test(file));
  const loading = (wanted: string[]) =>
    `${bundled(project)}ruby -Ilib -Itest ${machine.quote(wanted.length > 1 ? ['-e', LOADS_FILES, ...wanted] : wanted)}`;
  if (step?.words.includes(LOADS_ALL)) return { tests, commandFor: loading };
  if (!step || at < 0) return undefined;
  const rest = step.words.slice(at + 1);
  if (programs[at] === 'rspec') {
    const { options, operands } = splitArguments(
      rest,
      /^(-[frtIeOP]|--(format|require|tag|example|order|seed|(exclude-)?pattern))$/,
    );
    const kept = optionsBut(options, /^--fail-fast$/);
    return {
      tests: project.files
        .filter((file) => file.endsWith('_spec.rb'))
        .filter(namedBy(operands.length > 0 ? operands : ['spec'])),
      commandFor: (wanted) =>
        `${beginningOf(step, at + 1)} ${machine.quote([...kept, ...wanted.map(asOperand)])}`,
    };
  }
  if (rest.join(' ') !== 'test') return undefined;
  if (programs[at] === 'rails')
    return {
      tests: tests.filter((file) => !file.startsWith('test/system/')),
      commandFor: (wanted) => `${command} ${machine.quote(wanted)}`,
    };
  if (!/Rake::TestTask/.test(await project.read('Rakefile'))) return { tests, commandFor: loading };
  return {
    tests,
    commandFor: (wanted) =>
      `${command} ${machine.quote([`TEST=${wanted.length > 1 ? `{${wanted.join(',')}}` : wanted[0]}`])}`,
  };
}

async function probe({ check, folder }: ProbeRequest): Promise<Probe | undefined> {
  if (!/(^|[\s/\\])(ruby|rspec|rake|rails)(\s|$)/.test(check.command)) return undefined;
  await placeListener('ruby-listener.rb', folder, 'freecode_listener.rb');
  const { RUBYLIB, RUBYOPT = '' } = { ...process.env, ...check.env };
  return {
    // RUBYOPT has no way to quote a path.
    env: {
      RUBYLIB: [folder, RUBYLIB || []].flat().join(path.delimiter),
      RUBYOPT: `${RUBYOPT} -rfreecode_listener`.trim(),
    },
    read: async () => ({
      report: await recordedReport(folder, { minitest: [readMinitest], rspec: [readRSpec] }),
    }),
  };
}

async function fixers(project: ProjectFolder): Promise<Fixer[]> {
  const has = (name: string) => lineage(project).some((folder) => folder.has(name));
  if (!has('.rubocop.yml') && !has('.standard.yml')) return [];
  const [gem, program, option] = has('.standard.yml')
    ? ['standard', 'standardrb', '--fix']
    : ['rubocop', 'rubocop', '-a'];
  const isBundled = (await project.read('Gemfile.lock')).includes(`    ${gem} (`);
  const command = `${isBundled ? 'bundle exec ' : ''}${program} ${option} --force-exclusion`;
  return findProgram(isBundled ? 'bundle' : program) ? [{ command, files: /\.(rb|rake|gemspec)$/ }] : [];
}

export const ruby: Ecosystem = {
  name: 'ruby',
  manifests: /^(Gemfile|Rakefile|.*\.gemspec)$/,
  sources: /\.(rb|erb|rake|gemspec)$|(^|\/)(Gemfile(\.lock)?|Rakefile)$/,
  detect,
  readers: [readMinitest, readRSpec],
  select,
  probe,
  fixers,
};
