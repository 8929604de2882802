import { brokenCode } from '../failure-names';
import { matches, names, type Reader, tally, total } from './report';

const PYTEST_SUMMARY =
  /^(=+ )?(no tests ran|\d+ (passed|failed|skipped|deselected|errors?|xfailed|warnings?)\b).* in [\d.]+s/;

const readPytest: Reader = (lines) => {
  const errors = collectionErrors(lines);
  const failed = matches(lines, /^(?:FAILED|ERROR) ([^\s:]+\.\w+)(::[^[ ]+(?:\[.*?\])?)?(?: - |$)/);
  return {
    failures: failed.map(([file = '', test]) => (test ? file + test : brokenCode(file, errors.get(file)))),
    passes: names(lines, /^PASSED ([^\s:]+::.+)/),
    ran: tally(lines, PYTEST_SUMMARY),
  };
};

/** Why each file could not be imported. */
function collectionErrors(lines: string[]): Map<string, string> {
  const errors = new Map<string, string>();
  let file = '';
  for (const line of lines) {
    file = /^_+ ERROR collecting (\S+)/.exec(line)?.[1] ?? file;
    if (!errors.has(file) && /^E +[\w.]+(Error|Exception)/.test(line)) errors.set(file, line.slice(1));
  }
  return errors;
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
