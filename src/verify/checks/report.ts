/** What one runner's lines in an output say. A script may run several runners. */
export interface Report {
  failures: string[];
  passes: string[];
  ran?: number;
  /** By a failure's name, the file of its test as the runner gives it: absolute, or relative to where it ran. */
  files?: Record<string, string>;
  /** More failed than it names: the runner's summary counts more, or the runner ended before its summary. */
  incomplete?: boolean;
  /** The runner says that a process of its own died, which no machine format would show. */
  crashed?: boolean;
  /** Of a probe's report: the readers whose place it takes, where that is not all of them. */
  replaces?: Reader[];
  /** Of a probe's report: the file of a failure that a reader named. */
  fileOf?(name: string): string | undefined;
}

export const emptyReport = (): Report & { files: Record<string, string> } => ({
  failures: [],
  passes: [],
  files: {},
});

export type Reader = (lines: string[]) => Report;

/** The groups of each line that matches, the first group first. */
export function matches(lines: string[], pattern: RegExp): string[][] {
  return lines.flatMap((line) => {
    const match = pattern.exec(line);
    return match ? [match.slice(1).map((group) => group ?? '')] : [];
  });
}

export function names(lines: string[], pattern: RegExp): string[] {
  return matches(lines, pattern).map((groups) => groups.filter(Boolean).join(' '));
}

/** Adds up the numbers that `pattern` captures. Undefined when no line matches. */
export function total(lines: string[], pattern: RegExp): number | undefined {
  const found = matches(lines, pattern);
  return found.length > 0 ? found.flat().reduce((sum, count) => sum + Number(count), 0) : undefined;
}

/** The tests that ran, from summaries such as "1 failed, 2 passed, 3 skipped". */
export function tally(
  lines: string[],
  summary: RegExp,
  counted = /\d+ (passed|failed)/g,
): number | undefined {
  const found = lines.filter((line) => summary.test(line));
  if (found.length === 0) return undefined;
  const counts = found.flatMap((line) => line.match(counted) ?? []);
  return total(counts, /(\d+)/) ?? 0;
}

/** Whether such summaries count more failures than were named. */
export const countsMore = (lines: string[], summary: RegExp, named: string[]): boolean =>
  (tally(lines, summary, /\d+ failed/g) ?? 0) > named.length;
