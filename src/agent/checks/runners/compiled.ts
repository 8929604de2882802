import { brokenCode } from '../failure-names';
import { matches, names, type Reader, tally } from './report';

/** A package's name follows its tests. Without -v, Go neither names nor counts those that pass. */
const readGo: Reader = (lines) => {
  const failures: string[] = [];
  let pending: string[] = [];
  for (const line of lines) {
    const test = /^ *--- FAIL: (\S+)/.exec(line)?.[1];
    if (test) pending.push(test);
    // A panic ends the package's run, so it is a failure of its own even in a test that failed before.
    if (line.startsWith('panic: ')) pending.push(line.replace(/0x[\da-f]+/g, '').slice(0, 120));
    const [, name, unbuilt] = /^FAIL\t(\S+)(?:\t| \[(\w+ failed)\])/.exec(line) ?? [];
    if (!name) continue;
    if (pending.length === 0) failures.push(brokenCode(name, unbuilt));
    for (const failed of pending) failures.push(`${name} ${failed}`);
    pending = [];
  }
  const packages = lines.filter((line) => /^((ok|\?) +|FAIL)\t|^no packages to test/.test(line));
  const noTests = packages.length > 0 && packages.every((line) => /\[no test|^no packages/.test(line));
  return { failures, passes: [], ran: noTests ? 0 : undefined };
};

const readCargo: Reader = (lines) => {
  const named = (result: string) =>
    names(lines, new RegExp(`^test (.+) \\.\\.\\. ${result}$`)).map((name) =>
      name.replace(/ \(line \d+\)/, ''),
    );
  const quiet = names(lines, /^(\S+) --- FAILED$/);
  const crashes = names(lines, /^ +process didn't exit successfully: .*\((signal: .*)\)$/);
  return {
    failures: [...named('FAILED'), ...quiet, ...crashes.map((signal) => brokenCode(signal))],
    passes: named('ok'),
    ran: tally(lines, /^test result: /),
  };
};

const readSurefire: Reader = (lines) => {
  const summaries = matches(
    lines,
    /^(?:\[\w+\] )?Tests run: (\d+), Failures: \d+, Errors: \d+, Skipped: (\d+)$/,
  );
  const counted = summaries.reduce((sum, [all, skipped]) => sum + Number(all) - Number(skipped), 0);
  const said =
    summaries.length > 0 || lines.some((line) => /^\[INFO\] (No tests to run|Tests are skipped)/.test(line));
  return {
    failures: names(
      lines,
      /^(?:\[ERROR\] )?(?!Tests run)(\S.*?)(?: --| ) Time elapsed: .*<<< (?:FAILURE|ERROR)!/,
    ),
    passes: [],
    ran: said ? counted : undefined,
  };
};

const readGradle: Reader = (lines) => {
  const tasks = lines.filter((line) => /^> Task \S*:test( |$)/.test(line));
  const noTests = tasks.length > 0 && tasks.every((line) => /(NO-SOURCE|SKIPPED)$/.test(line));
  return {
    failures: names(lines, /^(\w\S* > .+) FAILED$/),
    passes: [],
    ran: noTests ? 0 : undefined,
  };
};

export const COMPILED_READERS = [readGo, readCargo, readSurefire, readGradle];
