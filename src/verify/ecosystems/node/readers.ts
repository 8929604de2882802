import { brokenCode } from '../../checks/failure-names';
import { names, type Reader, type Report, tally, total } from '../../checks/report';

const ERROR_LINE = /^(?:# )?(\w*Error\b.*)/;
const SCRIPT_PATH = /^\S.*\.[cm]?[jt]sx?$/;
const DURATION = / \(?[\d.]+ ?m?s\)?$/;

/** Node reports a file that ends badly outside any test as a test named by its path. */
function nodeFailure(name: string, error: string): string {
  const isFile = SCRIPT_PATH.test(name) && (/^(\/|\w:\\)/.test(name) || !name.includes(' '));
  return isFile ? brokenCode(name.split(/[\\/]/).at(-1) ?? name, error) : name;
}

/** The titles of the suites around the current line, by indentation. */
class Outline {
  private open: { indent: number; title: string }[] = [];

  enter(indent: number, title: string): void {
    this.open = [...this.open.filter((suite) => suite.indent < indent), { indent, title }];
  }

  nameOf(indent: number, title: string): string {
    const around = this.open.filter((suite) => suite.indent < indent).map((suite) => suite.title);
    return [...around, title].join(' > ');
  }
}

/** TAP and the spec reporter of node:test: both print a suite's result after those of its tests. */
function readNested(lines: string[], heading: RegExp, result: RegExp): Report {
  const report: Report = { failures: [], passes: [] };
  const outline = new Outline();
  let error = '';
  let failedIndent = -1;
  let isRecap = false;
  for (const line of lines) {
    if (line === '✖ failing tests:' || line.startsWith('> ')) isRecap = line.startsWith('✖');
    error = ERROR_LINE.exec(line)?.[1] ?? error;
    const [, space = '', mark, text = ''] = (isRecap ? null : result.exec(line)) ?? [];
    const suite = heading.exec(line);
    if (suite) outline.enter(suite[1]?.length ?? 0, suite[2] ?? '');
    if (!mark || / # (skip|todo)/i.test(text)) continue;
    const name = outline.nameOf(space.length, text.replace(/ # time=.*/, '').replace(DURATION, ''));
    if (mark === 'ok' || mark === '✔') report.passes.push(name);
    else {
      if (failedIndent <= space.length) report.failures.push(nodeFailure(name, error));
      failedIndent = space.length;
    }
    failedIndent = Math.min(failedIndent, space.length);
    error = '';
  }
  return report;
}

const readTap: Reader = (lines) => ({
  ...readNested(lines, /^( *)# Subtest: (.*)/, /^( *)(ok|not ok) \d+ (?:- )?(.*)/),
  ran: total(lines, /^# (?:pass|fail) +(\d+)$/),
});

const readNodeSpec: Reader = (lines) => {
  const ran = total(lines, /^ℹ (?:pass|fail) (\d+)$/);
  return { ...readNested(ran === undefined ? [] : lines, /^( *)▶ (.*)/, /^( *)([✔✖]) (.*)/), ran };
};

const readJest: Reader = (lines) => {
  const ran = tally(lines, /^(Tests: +\d|No tests found)/);
  const failures = new Set<string>();
  let file = '';
  for (const [index, line] of (ran === undefined ? [] : lines).entries()) {
    file = /^ ?(?:FAIL|PASS) +(.+)/.exec(line)?.[1]?.replace(DURATION, '') ?? file;
    const title = /^ {2}● (?!Console$)(.+)/.exec(line)?.[1];
    if (title === 'Test suite failed to run') failures.add(brokenCode(file, withoutPlaces(lines[index + 2])));
    else if (title) failures.add(`${file} › ${title}`);
  }
  return { failures: [...failures], passes: [], ran };
};

const readVitest: Reader = (lines) => {
  const ran = tally(lines, /^( +Tests {2}(\d|no tests)|No test files found)/);
  const failures = (ran === undefined ? [] : lines).flatMap((line, index) => {
    const [, name, file] = /^ FAIL {2}(.+?)( \[ .* \])?$/.exec(line) ?? [];
    if (!name) return [];
    return file ? brokenCode(name, withoutPlaces(lines[index + 1])) : name;
  });
  const unhandled = names(lines, /^ +Errors {2}(\d+ errors?)/).map((count) => brokenCode('unhandled', count));
  return { failures: [...failures, ...unhandled], passes: [], ran };
};

/** Failures are listed after the count, each titled over several lines, the last ending in a colon. */
const readMocha: Reader = (lines) => {
  const failures: string[] = [];
  let next = 0;
  for (const [index, line] of lines.entries()) {
    if (/^ {2}\d+ failing$/.test(line)) next = 1;
    if (next === 0 || !line.startsWith(`  ${next}) `)) continue;
    const title = lines.slice(index, index + 12).map((part) => part.trim());
    const end = title.findIndex((part) => part.endsWith(':'));
    failures.push(
      title
        .slice(0, Math.max(0, end) + 1)
        .join(' > ')
        .replace(/^\d+\) |:$/g, ''),
    );
    next++;
  }
  return { failures, passes: [], ran: total(lines, /^ {2}(\d+) (?:passing \(|failing$)/) };
};

const withoutPlaces = (line = '') => line.replace(/:\d+(:\d+)?|\(\d+[:,]\d+\)/g, '');

export const JAVASCRIPT_READERS = [readTap, readNodeSpec, readJest, readVitest, readMocha];
