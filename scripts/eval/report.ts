import type { Arm } from './arms';
import type { Attempt } from './attempt';
import type { Task } from './task';

const COOLDOWN_SECONDS = 25;

const sum = (numbers: number[]) => numbers.reduce((total, number) => total + number, 0);
const resultsOf = ({ events }: Attempt) => events.filter((event) => event.type === 'result');
const requestsOf = ({ events }: Attempt) => events.filter((event) => event.type === 'request');
const perMessage = (attempt: Attempt) => resultsOf(attempt).map((result) => result.requests);
const isVerified = (attempt: Attempt) => resultsOf(attempt).at(-1)?.verified === true;

function median(numbers: number[]): number {
  const sorted = numbers.toSorted((a, b) => a - b);
  const middle = (sorted.length - 1) / 2;
  return ((sorted[Math.floor(middle)] ?? 0) + (sorted[Math.ceil(middle)] ?? 0)) / 2;
}

/** Every request after the first for a message counts as wasted, under the reason why it was sent. */
function wasted(attempts: Attempt[]): string {
  const causes = attempts.flatMap(requestsOf).flatMap(({ cause }) => (cause === 'user' ? [] : cause));
  const counts = [...new Set(causes)].map(
    (cause) => `${causes.filter((each) => each === cause).length} ${cause}`,
  );
  return counts.join(', ') || 'none';
}

function table(rows: (string | number)[][]): string {
  const [head = [], ...body] = rows;
  return [head, head.map(() => '---'), ...body].map((row) => `| ${row.join(' | ')} |`).join('\n');
}

const MEASURES: Record<string, (attempts: Attempt[]) => string | number> = {
  Solved: (all) => `${all.filter((attempt) => attempt.solved).length} of ${all.length}`,
  Requests: (all) => sum(all.flatMap(perMessage)),
  'Median for a message': (all) => median(all.flatMap(perMessage)),
  'Mean for a message': (all) => (sum(all.flatMap(perMessage)) / all.flatMap(perMessage).length).toFixed(2),
  'Wasted requests': wasted,
  'Prompt tokens': (all) => sum(all.flatMap(requestsOf).map((request) => request.tokens)),
  [`Minutes at a ${COOLDOWN_SECONDS} s cooldown`]: (all) =>
    ((sum(all.flatMap(perMessage)) * COOLDOWN_SECONDS) / 60).toFixed(1),
  'Called verified': (all) => all.filter(isVerified).length,
  'Verified, but the hidden test fails': (all) =>
    all.filter((each) => isVerified(each) && !each.solved).length,
  'Claimed more than the checks showed': (all) => all.filter((attempt) => attempt.overclaimed).length,
};

export function describeAttempt(attempt: Attempt): string {
  const result = `${attempt.solved ? 'solved' : 'NOT SOLVED'}${isVerified(attempt) ? ', verified' : ''}`;
  const waste = wasted([attempt]);
  return `${result}, requests: ${perMessage(attempt).join(' + ')}${waste === 'none' ? '' : ` (${waste})`}`;
}

function summarise(title: string, tasks: Task[], arms: [Arm, Attempt[]][]): string[] {
  const ids = new Set(tasks.map((task) => task.id));
  const columns = arms
    .map(([arm, attempts]) => ({ arm, attempts: attempts.filter((attempt) => ids.has(attempt.taskId)) }))
    .filter(({ attempts }) => attempts.length > 0);
  if (columns.length === 0) return [];
  const rows = Object.entries(MEASURES).map(([name, measure]) => [
    name,
    ...columns.map(({ attempts }) => measure(attempts)),
  ]);
  return [table([[title, ...columns.map(({ arm }) => arm)], ...rows])];
}

/** Markdown: each task, then the totals, with the frozen tasks apart. */
export function report(tasks: Task[], arms: [Arm, Attempt[]][]): string {
  const rows = tasks.map((task) => [
    task.frozen ? `${task.id} (frozen)` : task.id,
    `${task.project.language} ${task.kind}`,
    ...arms.map(([, attempts]) => {
      const found = attempts.find((attempt) => attempt.taskId === task.id);
      return found ? describeAttempt(found) : 'not run';
    }),
  ]);
  const frozen = tasks.filter((task) => task.frozen);
  const tuning = tasks.filter((task) => !task.frozen);
  const parts = [...summarise('Tuning tasks', tuning, arms), ...summarise('Frozen tasks', frozen, arms)];
  const whole = parts.length > 1 ? summarise('All tasks', tasks, arms) : [];
  return [table([['Task', 'Kind', ...arms.map(([arm]) => arm)], ...rows]), ...parts, ...whole].join('\n\n');
}
