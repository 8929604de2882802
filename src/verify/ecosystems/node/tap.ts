import { brokenCode } from '../../checks/failure-names';
import { emptyReport, matches, type Reader, total } from '../../checks/report';

const ERROR_LINE = /^\s*(?:# )?(\w*Error\b.*)/;
const SCRIPT_PATH = /^\S.*\.[cm]?[jt]sx?$/;
const TAP_PLACE = /^ *(?:location: '?|fileName: |at: .*\((?:file:\/\/)?)(.+?)(?::\d+:\d+['")]?)?$/;
export const DURATION = / \(?[\d.]+ ?m?s\)?$/;

/** A file that has no tests, or ends badly outside any, is reported as a test named by its path. */
const isFile = (name: string) => SCRIPT_PATH.test(name) && (/^(\/|\w:\\)/.test(name) || !name.includes(' '));
const baseName = (file: string) => file.split(/[\\/]/).at(-1) ?? file;

/** Results in which a suite's follows those of its tests, and indentation says what is inside what. */
class NestedResults {
  readonly report = emptyReport();
  /** The last that was printed since the last result. */
  error = '';
  private open: { indent: number; title: string }[] = [];
  private failedIndent = -1;

  enter(indent: number, title: string): void {
    this.open = [...this.open.filter((suite) => suite.indent < indent), { indent, title }];
  }

  isOpen(indent: number, title: string): boolean {
    return this.open.some((suite) => suite.indent === indent && suite.title === title);
  }

  /** The titles around a line. */
  around(indent: number): string[] {
    return this.open.filter((suite) => suite.indent < indent).map((suite) => suite.title);
  }

  /** The failure's name, unless it passed or is a suite that failed because one of its tests did. */
  add(indent: number, titles: string[], passed: boolean): string | undefined {
    const whole = titles.join(' > ');
    const isScript = titles.length === 1 && isFile(whole);
    const name = isScript ? baseName(whole) : whole;
    const isBroken = isScript && !this.error.startsWith('AssertionError');
    const failure = isBroken ? brokenCode(name, this.error) : name;
    const isNamed = !passed && this.failedIndent <= indent;
    if (passed) this.report.passes.push(name);
    if (isNamed) this.report.failures.push(failure);
    if (isNamed && isScript) this.report.files[failure] = whole;
    this.failedIndent = passed ? Math.min(this.failedIndent, indent) : indent;
    this.error = '';
    return isNamed ? failure : undefined;
  }
}

/** An assertion's words may hold the values that it compared, so it goes by the name of its test. */
export const readTap: Reader = (lines) => {
  const results = new NestedResults();
  const { report } = results;
  /** tape announces a test in a comment, and lists its assertions below. */
  let announced: { title: string; passed?: boolean } | undefined;
  const closeAnnounced = () => {
    if (announced?.passed) report.passes.push(announced.title);
    announced = undefined;
  };
  let [unplaced, detailsEnd]: (string | undefined)[] = [];
  let [afterResult, isUnfinished, isTape] = [false, false, false];
  for (const line of lines) {
    if (detailsEnd !== undefined) {
      const file = TAP_PLACE.exec(line)?.[1];
      if (file && unplaced) report.files[unplaced] ??= file;
      if (line === detailsEnd) detailsEnd = undefined;
      continue;
    }
    if (afterResult && /^ +---$/.test(line)) detailsEnd = line.replace('---', '...');
    results.error = ERROR_LINE.exec(line)?.[1] ?? results.error;
    const [, space = '', mark, dash, text = ''] = /^( *)(ok|not ok) \d+(?: (- )?(.*))?$/.exec(line) ?? [];
    const [, headingSpace = '', subtest, comment] = /^( *)# (Subtest: )?(.*)/.exec(line) ?? [];
    afterResult = !!mark;
    if (/^(TAP version|1\.\.\d+)/.test(line)) {
      closeAnnounced();
      [isUnfinished, isTape] = [line.startsWith('TAP'), false];
    }
    if (comment && subtest) results.enter(headingSpace.length, comment);
    else if (comment) {
      closeAnnounced();
      announced = { title: comment };
    }
    if (!mark || /(^| )# (skip|todo)/i.test(text)) continue;
    const passed = mark === 'ok';
    if (!dash && announced) {
      isTape = true;
      announced.passed = passed && announced.passed !== false;
      unplaced = passed ? undefined : results.add(0, [announced.title], false);
      continue;
    }
    // AVA puts a part of the file's path first, which depends on the other files of the run.
    const title = text.replace(/ # time=.*/, '');
    const around = results.around(space.length);
    const isAssertion = around.length > 0 && !results.isOpen(space.length, title) && !/ # time=/.test(text);
    const titles = isAssertion ? around : [...around, title.replace(/^.* › /, '')];
    unplaced = isAssertion && passed ? undefined : results.add(space.length, titles, passed);
    const [outermost = ''] = titles;
    if (unplaced && isFile(outermost)) report.files[unplaced] ??= outermost;
  }
  // A test that throws ends tape's process, and with it the tests that were still to come.
  if (isUnfinished && announced && results.error && (isTape || report.passes.length === 0))
    report.failures.push(announced.title);
  const counted = matches(lines, /^# \{ total: \d+(?:, pass: (\d+))?(?:, fail: (\d+))?/).flat();
  const ofNodeTap = counted.length > 0 ? counted.reduce((sum, count) => sum + Number(count), 0) : undefined;
  return {
    ...report,
    ran: total(lines, /^# (?:pass|fail) +(\d+)$/) ?? ofNodeTap,
    incomplete: isUnfinished || (total(lines, /^# fail +(\d+)$/) ?? 0) > report.failures.length,
  };
};

/** node:test's spec reporter, and the list of failures of its dot reporter. */
export const readNodeSpec: Reader = (lines) => {
  const ran = total(lines, /^ℹ (?:pass|fail) (\d+)$/);
  const results = new NestedResults();
  const { report } = results;
  const isNodes = lines.some((line) => /^(ℹ tests \d|Failed tests:$| *[✔✖] .* \([\d]+\.\d+ms\)$)/.test(line));
  let isRecap = false;
  for (const [index, line] of (isNodes ? lines : []).entries()) {
    if (line === '✖ failing tests:' || line.startsWith('> ')) isRecap = line.startsWith('✖');
    results.error = /^\w*Error\b.*/.exec(line)?.[0] ?? results.error;
    const [, space = '', mark, text = ''] = /^( *)([▶✔✖]) (.*)/.exec(line) ?? [];
    if (!mark || / # (skip|todo)/i.test(text)) continue;
    const title = text.replace(DURATION, '');
    if (isRecap) {
      const file = /^test at (.+):\d+:\d+$/.exec(lines[index - 1] ?? '')?.[1];
      const isThis = (name: string) => !report.files[name] && ` > ${name}`.endsWith(` > ${title}`);
      const name = report.failures.find(isThis);
      if (file && name) report.files[name] = file;
    } else if (mark === '▶') results.enter(space.length, title);
    else if (title !== text)
      results.add(space.length, [...results.around(space.length), title], mark === '✔');
  }
  return { ...report, ran, incomplete: (total(lines, /^ℹ fail (\d+)$/) ?? 0) > report.failures.length };
};
