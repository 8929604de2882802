import { brokenCode } from '../../checks/failure-names';
import { countsMore, emptyReport, names, type Reader, tally, total } from '../../checks/report';

const PYTEST_SUMMARY =
  /^(=+ )?(no tests ran|\d+ (passed|failed|skipped|deselected|errors?|xfailed|warnings?)\b).* in [\d.]+s/;
const PYTEST_FAILURE =
  /^(?:FAILED|ERROR|SUBFAIL(?:ED)? ?([[(].*?[\])])?) ([^\s:]+\.\w+)(::[^[ ]+(?:\[.*?\])?)?(?: - |$)/;

export const readPytest: Reader = (lines) => {
  const errors = collectionErrors(lines);
  const report = emptyReport();
  const listed: string[] = [];
  for (const line of lines) {
    const [, subtest, file, test] = PYTEST_FAILURE.exec(line) ?? [];
    if (!file) continue;
    const name = test ? file + test : brokenCode(file, errors.get(file));
    listed.push(name);
    for (const each of subtest ? [name, `${name} ${subtest}`] : [name]) report.files[each] = file;
  }
  const failures = Object.keys(report.files);
  // A test of unittest whose subtest failed is listed as passed.
  const passes = names(lines, /^PASSED ([^\s:]+::.+)/).filter((name) => !report.files[name]);
  const incomplete = countsMore(lines, PYTEST_SUMMARY, listed);
  return { ...report, failures, passes, ran: tally(lines, PYTEST_SUMMARY), incomplete };
};

/** Why each file could not be imported. */
function collectionErrors(lines: string[]): Map<string, string> {
  const errors = new Map<string, string>();
  let file = '';
  for (const line of lines) {
    if (/^[_=]+ /.test(line)) file = /^_+ ERROR collecting (\S+)/.exec(line)?.[1] ?? '';
    if (/^E +[\w.]+(Error|Exception)/.test(line)) errors.set(file, line.slice(1));
  }
  return errors;
}

/** Django's runner prints the same. */
export const readUnittest: Reader = (lines) => {
  const all = total(lines, /^Ran (\d+) tests? in /);
  const skipped = total(lines, /^(?:OK|FAILED) \(.*skipped=(\d+)/) ?? 0;
  const counted = total(lines, /^FAILED \((?:failures=(\d+),? ?)?(?:errors=(\d+))?/) ?? 0;
  const failures: string[] = [];
  for (const [index, line] of lines.entries()) {
    const [, test, subtest] = /^(?:FAIL|ERROR|UNEXPECTED SUCCESS): (\S+ \([\w.]+\))(.*)/.exec(line) ?? [];
    if (test?.includes('_FailedTest')) {
      const error = lines.slice(index + 3, index + 200).find((later) => /^\w+Error\b/.test(later));
      failures.push(brokenCode(test.replace(/ .*/, '').replace(/.*\./, ''), error));
    } else if (test) failures.push(...(subtest && !failures.includes(test) ? [test] : []), test + subtest);
  }
  const ran = all === undefined ? undefined : Math.max(0, all - skipped);
  return { failures, passes: [], ran, incomplete: counted > failures.length };
};
