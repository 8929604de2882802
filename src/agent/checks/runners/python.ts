import { brokenCode } from '../failure-names';
import { names, type Reader, tally, total } from './report';

const PYTEST_SUMMARY =
  /^(=+ )?(no tests ran|\d+ (passed|failed|skipped|deselected|errors?|xfailed|warnings?)\b).* in [\d.]+s/;

const readPytest: Reader = (lines) => ({
  failures: lines.flatMap((line) => {
    const [, file = '', test] =
      /^(?:FAILED|ERROR) (\S+?\.\w+)(::[^[ ]+(?:\[.*?\])?)?(?: - |$)/.exec(line) ?? [];
    if (!file) return [];
    return test ? file + test : brokenCode(file, collectionError(lines, file));
  }),
  passes: names(lines, /^PASSED (\S+::.+)/),
  ran: tally(lines, PYTEST_SUMMARY),
});

function collectionError(lines: string[], file: string): string | undefined {
  const start = lines.findIndex((line) => line.includes(`ERROR collecting ${file}`));
  return lines
    .slice(start, start + 200)
    .find((line) => /^E +\w+(Error|Exception)/.test(line))
    ?.slice(1);
}

/** Django's runner prints the same. */
const readUnittest: Reader = (lines) => {
  const all = total(lines, /^Ran (\d+) tests? in /);
  const skipped = total(lines, /^(?:OK|FAILED) \(.*skipped=(\d+)/) ?? 0;
  const failures = lines.flatMap((line, index) => {
    const name = /^(?:FAIL|ERROR|UNEXPECTED SUCCESS): (\S+ \([\w.]+\).*)/.exec(line)?.[1];
    if (!name?.includes('_FailedTest')) return name ?? [];
    const error = lines.slice(index + 3, index + 200).find((later) => /^\w+Error\b/.test(later));
    return brokenCode(name.slice(0, name.indexOf(' ')), error);
  });
  return { failures, passes: [], ran: all === undefined ? undefined : Math.max(0, all - skipped) };
};

export const PYTHON_READERS = [readPytest, readUnittest];
