import type { Check, CheckRun } from '../../domain/checks';
import type { CommandResult } from '../../domain/commands';
import { digestOutput, plainLines } from '../../platform/digest';
import { hashOf } from '../../platform/hash';
import { ECOSYSTEMS } from '../ecosystems/all';
import { unnamedFailure } from './failure-names';
import { readProblems } from './problems';
import type { Report } from './report';

const DIGEST_CHARS = 6000;
const READERS = ECOSYSTEMS.flatMap(({ readers }) => readers);

const SHELL_CANNOT_RUN = [126, 127, 9009];
const MISSING_RUNNER = [
  /^\S*(sh|make(\[\d+\])?|env): .*(not found|No such file or directory)$/,
  /is not recognized as (an internal or external command|the name of a cmdlet)/,
  /^\S*python[\d.]*(\.exe)?: No module named \w+$/,
  /^ImportError: Couldn't import Django|^(ERROR: usage: |\S+: error: unrecognized arguments)/,
  /^npm (error|ERR!) (Missing script|enoent|could not determine executable)|ERR_PNPM_NO_SCRIPT|^error Command ".*" not found/,
  /^Error: Cannot find module '.*node_modules[\\/](\.bin|jest|mocha|vitest)[\\/]/,
  /JAVA_HOME (is not set|environment variable is not defined)|^\[ERROR\] (Plugin .* could not be resolved|No plugin found)/,
  /^error: (no such command|rustup could not|toolchain .* is not installed)|^go: .*requires go >= /,
];
/** Passing tests and TAP's bookkeeping, which tell the model nothing. */
const UNEVENTFUL = /^\s*(PASSED |PASS +\S|[✔✓√] |ok \d+ |# Subtest: |duration_ms: |---$|test \S+ \.\.\. ok$)/;
const NOISE = /^(npm (error|ERR!|warn|notice)|\s+at |Node\.js v|\s*[\^~]*$|\s*(ok\b|[✔✓√]|PASS))/;
const PLACES = /(?:file:\/\/|\b\w:)?[\\/][^\s"'():]*[\\/]|:\d+(:\d+)?\b|\bline \d+|^[\s>]*\d+ \|/g;
const MEASURES = /\b\d+(\.\d+)? ?(ms|s|seconds)\b|duration_ms.*|0x[\da-f]+|\d{4}-\d\d-\d\d\S*|\(node:\d+\)/g;

/** What a check's output says, test by test where the runner is a known one. A probe's `report` is trusted over it. */
export function readCheckRun(check: Check, result: CommandResult, report?: Report): CheckRun {
  const { state, output, milliseconds } = result;
  const lines = plainLines(output);
  const digest = digestOutput(lines.filter((line) => !UNEVENTFUL.test(line)).join('\n'), DIGEST_CHARS);
  const { failures, passes, ran, files } = report ?? readTests(check.kind === 'test' ? lines : []);
  const run = { check, milliseconds, digest, passes, files, failures: numberRepeats(failures) };
  if (state.kind !== 'exited') return { ...run, outcome: 'timed-out' };

  const problems = state.exitCode === 0 ? [] : readProblems(lines);
  const read = { ...run, ran, failures: numberRepeats([...failures, ...problems]) };
  // Named failures count even after exit 0, which a pipe or `|| true` may have forced.
  if (read.failures.length > 0) return { ...read, outcome: 'failed' };
  if (state.exitCode === 0) return { ...read, outcome: ran === 0 ? 'no-tests' : 'passed' };

  const cause = ran ? undefined : lines.find((line) => MISSING_RUNNER.some((pattern) => pattern.test(line)));
  if (cause || SHELL_CANNOT_RUN.includes(state.exitCode)) {
    return { ...read, outcome: 'cannot-start', digest: cause ?? digest };
  }
  if (foundNoTests(lines, ran)) return { ...read, outcome: 'no-tests' };
  return { ...read, outcome: 'failed', failures: [nameByOutput(state.exitCode, lines)] };
}

function readTests(lines: string[]): Report {
  const reports = READERS.map((read) => read(lines));
  const counts = reports.flatMap((report) => report.ran ?? []);
  return {
    failures: reports.flatMap((report) => report.failures),
    passes: reports.flatMap((report) => report.passes),
    files: Object.assign({}, ...reports.map((report) => report.files)),
    ran: counts.length > 0 ? counts.reduce((sum, count) => sum + count) : undefined,
  };
}

/** Several runners treat an empty suite as an error. */
function foundNoTests(lines: string[], ran: number | undefined): boolean {
  if (lines.some((line) => /^(Error: No test files found|Could not find ')/.test(line))) return true;
  return ran === 0 && !lines.some((line) => /\w(Error|Exception)\b|\bERROR\b/.test(line));
}

/** A second failure of the same name is another failure. */
function numberRepeats(names: string[]): string[] {
  const counts = new Map<string, number>();
  return names.map((name) => {
    const count = (counts.get(name) ?? 0) + 1;
    counts.set(name, count);
    return count > 1 ? `${name} (${count})` : name;
  });
}

/** Two runs get the same name only if they printed the same, apart from places and times. */
function nameByOutput(exitCode: number, lines: string[]): string {
  const stable = lines
    .filter((line) => !NOISE.test(line))
    .map((line) => line.replace(MEASURES, '').replace(PLACES, ''));
  const message = stable.find((line) => /^(E +)?[\w.]*(Error|Exception)\b/.test(line)) ?? stable.at(-1);
  return unnamedFailure(exitCode, message ?? 'no output', hashOf(stable.join('\n')).slice(0, 6));
}
