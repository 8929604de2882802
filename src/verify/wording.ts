import type { Check, CheckRun, Evidence } from '../domain/checks';
import { listOf, plural, withFullStop } from '../domain/phrases';
import { spoken } from './checks/failure-names';
import { isConclusive } from './checks/runs';
import { keyOf } from './checks/suite';
import { type Failure, failuresIn, type Observation, type Observed, observed } from './observations';
import type { Reach } from './reach';
import type { Problem } from './reading/problem';

const MAX_NAMED = 10;

export function namesOf(names: string[], most = MAX_NAMED): string {
  const unique = [...new Set(names.map(spoken))];
  return unique.slice(0, most).join('; ') + (unique.length > most ? ` and ${unique.length - most} more` : '');
}

export const titleOf = ({ command, folder }: Check) => (folder ? `${command} in ${folder}` : command);

export const problemLine = ({ path, line, message }: Problem) => `${path}:${line}: ${message}`;

export function problemsInBrief(problems: Problem[]): string {
  const clauses = problems.map((problem) => problemLine(problem).replace(/\.$/, ''));
  return withFullStop(namesOf(clauses, 3));
}

function byRun(failures: Failure[], heading: (check: string, names: string) => string): string {
  const runs = [...new Set(failures.map(({ run }) => run))];
  // The digest of a page names its failures itself.
  const namesIn = (run: CheckRun) =>
    run.check.kind === 'page'
      ? ''
      : namesOf(failures.filter((each) => each.run === run).map(({ name }) => name));
  return runs.map((run) => `${heading(titleOf(run.check), namesIn(run))}\n${run.digest}`).join('\n\n');
}

export const FIX_IF_COVERED =
  'Fix that if the task covers it. If not, change nothing, answer done and say so.';

/** Every sentence that a verdict says to the model. */
export const TO_MODEL = {
  problems: (problems: Problem[]) => `Your change has these errors:\n${problems.map(problemLine).join('\n')}`,
  newFailures: (failures: Failure[]) =>
    byRun(failures, (check, names) => `${check} fails after your change: ${names}`),
  unrelated: (failures: Failure[]) =>
    `These failed before your change too, and are no part of the task: ${namesOf(failures.map(({ name }) => name))}`,
  stillFailing: (failures: Failure[]) =>
    `${byRun(failures, (check, names) => `${check} failed before your change and still fails: ${names}`)}\n${FIX_IF_COVERED}`,
  testsUnusedCode: (names: string[]) =>
    `Your tests only show that ${listOf(names)} exists, and no code uses that. Make the existing code do what the task asks, and test it through the existing code.`,
  provesNothing: (tests: string[]) =>
    `Your tests in ${listOf(tests)} pass without your change to the code too, or are not run, so they do not show that the task is done. ` +
    'Either the change does not fix it or the tests miss it. Correct the one that is wrong: a test must fail on the old code.',
};

function rangesOf(lines: number[]): string {
  const starts = lines.filter((line) => !lines.includes(line - 1));
  const ends = lines.filter((line) => !lines.includes(line + 1));
  return listOf(
    starts.map((start, index) => (start === ends[index] ? `${start}` : `${start}-${ends[index]}`)),
    6,
  );
}

function ranLine(ran: Observed<'ran'>[], outcome: string): Evidence['lines'] {
  const runs = ran.map(({ finding }) => finding);
  const [{ run: first }] = runs as [Observed<'ran'>['finding']];
  const title = titleOf(first.check);
  const finished = runs.filter(({ run }) => isConclusive(run));
  if (finished.length === 0) {
    const blocked = runs
      .find(({ run }) => run.outcome === 'cannot-start')
      ?.run.digest.split('\n')
      .at(-1)
      ?.slice(0, 200);
    if (blocked !== undefined) return [{ kind: 'left-out', text: `${title} cannot start: ${blocked}` }];
    return runs.every(({ run }) => run.outcome === 'no-tests')
      ? [{ kind: 'left-out', text: `${title} ran no test.` }]
      : [];
  }
  const whole = finished.find(({ tests }) => !tests);
  const counted = whole ? [whole] : finished;
  const tests = counted.reduce((sum, { run }) => sum + (run.ran ?? 0), 0);
  const files = whole ? [] : [...new Set(counted.flatMap((each) => each.tests ?? []))];
  const scope = [
    tests > 0 && plural(tests, 'test'),
    files.length > 0 && `in ${files.length > 2 ? plural(files.length, 'file') : listOf(files)}`,
  ];
  const detail = scope.filter(Boolean).join(' ');
  return [
    {
      kind: 'ran',
      text: `${title}: ${outcome}${detail && ` (${detail})`}.`,
    },
  ];
}

function leftOutLine({ check, why, files }: Observed<'left-out'>): string {
  if (why === 'refused') return `${titleOf(check)} was not allowed to run.`;
  const what = files ? `${plural(files, 'test file')} (${titleOf(check)})` : titleOf(check);
  return `Left out${why === 'budget' ? ' for time' : ''}: ${what}.`;
}

/** What proved it, what else ran, what gives reason for doubt, and what did not run. */
export function evidenceLines(observations: readonly Observation[], { unrun }: Reach): Evidence['lines'] {
  const ran = observed(observations, 'ran');
  const keyOfRun = ({ finding }: Observed<'ran'>) => keyOf(finding.run.check);
  const outcomeOf = (key: string) => {
    const ages = observed(observations, 'failure').flatMap(({ failure }) =>
      keyOf(failure.run.check) === key ? failure.age : [],
    );
    if (ages.includes('new') || ages.includes('unknown')) return 'failed';
    return ages.length > 0 ? 'nothing new fails' : 'passed';
  };
  const flaky = failuresIn(observations, 'flaky').map(({ name }) => name);
  const places = unrun.map(({ path, lines }) => (lines ? `${path}:${rangesOf(lines)}` : path));
  const lines: (Evidence['lines'][number] | false)[] = [
    ...observed(observations, 'proof').map(({ names }) => ({
      kind: 'proof' as const,
      text: `Fails without the change, passes with it: ${namesOf(names, 3)}.`,
    })),
    ...[...new Set(ran.map(keyOfRun))].flatMap((key) =>
      ranLine(
        ran.filter((each) => keyOfRun(each) === key),
        outcomeOf(key),
      ),
    ),
    ...observed(observations, 'page').flatMap((page) => page.lines),
    flaky.length > 0 && { kind: 'doubt', text: `Failed once and passed on a rerun: ${namesOf(flaky)}.` },
    places.length > 0 &&
      ran.length > 0 && { kind: 'left-out', text: `No test ran these changes: ${namesOf(places, 6)}.` },
    ...observed(observations, 'left-out').map((each) => ({
      kind: 'left-out' as const,
      text: leftOutLine(each),
    })),
  ];
  return lines.filter((line) => line !== false);
}
