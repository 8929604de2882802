import { z } from 'zod';
import { brokenCode } from '../../checks/failure-names';
import { emptyReport, type Reader } from '../../checks/report';
import { parseJson } from '../shared/records';

const eventSchema = z.object({
  Action: z.string(),
  Package: z.string().optional(),
  Output: z.string().default(''),
});

const eventIn = (line: string) =>
  /^\{"(Time|Action|ImportPath)":/.test(line) ? parseJson(line, eventSchema) : undefined;

/** A line of `go test -json` as `go test -v` prints it. */
export const readable = (line: string): string | undefined => eventIn(line)?.Output.trimEnd();

/** The events of several packages may be mixed, and are sorted apart. */
function printedLines(lines: string[]): string[] {
  const packages = new Map<string, string[]>();
  for (const line of lines) {
    const { Package = '', Output = line } = eventIn(line) ?? {};
    const own = packages.get(Package) ?? [];
    packages.set(Package, own);
    own.push(Output.trimEnd());
  }
  return [...packages.values()].flat();
}

const isPanic = (line: string) => line.startsWith('panic: ');

/** A package's name follows its tests. Without -v, Go neither names nor counts those that pass. */
export const readGo: Reader = (output) => {
  const lines = printedLines(output);
  const report = emptyReport();
  let [failed, passed]: [string[], string[]] = [[], []];
  let ran = 0;
  for (const line of lines) {
    const [, result, test = ''] = /--- (FAIL|PASS): (\S+) \([\d.]+s\)$/.exec(line) ?? [];
    if (result) (result === 'PASS' ? passed : failed).push(test);
    // A panic ends the package's run, so it is a failure of its own even in a test that failed before.
    if (isPanic(line)) failed.push(line.replace(/0x[\da-f]+/g, '').slice(0, 120));
    const [, verdict, name, unbuilt] = /^(FAIL|ok {2})\t(\S+)(?:\t| \[(\w+ failed)\])/.exec(line) ?? [];
    if (!name) continue;
    // What a package that passed printed about failures is no failure.
    if (verdict !== 'FAIL') failed = [];
    else if (failed.length === 0) report.failures.push(brokenCode(name, unbuilt));
    for (const each of failed) report.failures.push(`${name} ${each}`);
    for (const each of passed) report.passes.push(`${name} ${each}`);
    ran += failed.filter((each) => !isPanic(each)).length + passed.length;
    [failed, passed] = [[], []];
  }
  const packages = lines.filter((line) => /^((ok|\?) +|FAIL)\t|^no packages to test/.test(line));
  const noTests = packages.length > 0 && packages.every((line) => /\[no test|^no packages/.test(line));
  const isVerbose = lines.some((line) => line.startsWith('=== RUN '));
  // The package of a run that was cut short has not said its name.
  report.failures.push(...(isVerbose ? failed.filter((name) => !isPanic(name)) : []));
  return { ...report, ran: noTests ? 0 : isVerbose ? ran : undefined };
};
