import { median } from '../bench/statistics';
import type { Attempt } from './attempt';
import type { Task } from './task';

const sum = (numbers: number[]) => numbers.reduce((total, number) => total + number, 0);
const resultOf = ({ events }: Attempt) => events.findLast((event) => event.type === 'result');
const requestsOf = ({ events }: Attempt) => events.filter((event) => event.type === 'request');
const isProved = (attempt: Attempt) => resultOf(attempt)?.verified === true;
const isSolved = (attempt: Attempt) => attempt.solved;

const share = (all: Attempt[], holds: (attempt: Attempt) => boolean) =>
  `${all.filter(holds).length} of ${all.length}`;

function secondsToVerdict(attempt: Attempt): number[] {
  const reply = attempt.events.findLast((event) => event.type === 'reply');
  const result = resultOf(attempt);
  return reply && result ? [result.seconds - reply.seconds] : [];
}

/** Every request after the first for a message, under the reason why it was sent. */
function wasted(attempts: Attempt[]): string {
  const causes = attempts.flatMap(requestsOf).flatMap(({ cause }) => (cause === 'user' ? [] : cause));
  const counts = [...new Set(causes)].map(
    (cause) => `${causes.filter((each) => each === cause).length} ${cause}`,
  );
  return counts.join(', ');
}

function table(rows: (string | number)[][]): string {
  const [head = [], ...body] = rows;
  return [head, head.map(() => '---'), ...body].map((row) => `| ${row.join(' | ')} |`).join('\n');
}

const MEASURES: Record<string, (attempts: Attempt[]) => string | number> = {
  Solved: (all) => share(all, isSolved),
  Requests: (all) => all.flatMap(requestsOf).length,
  'Mean for a task': (all) => (all.flatMap(requestsOf).length / all.length).toFixed(2),
  'Further requests': (all) => wasted(all) || 'none',
  'Prompt tokens': (all) => sum(all.flatMap(requestsOf).map((request) => request.tokens)),
  'Solved changes that end proved': (all) =>
    share(
      all.filter(({ solved, diff }) => solved && diff),
      isProved,
    ),
  'Proved, and the hidden test confirms it': (all) => share(all.filter(isProved), isSolved),
  'Seconds from the last reply to the verdict, median / slowest': (all) => {
    const seconds = all.flatMap(secondsToVerdict);
    return seconds.length > 0 ? `${median(seconds).toFixed(0)} / ${Math.max(...seconds).toFixed(0)}` : '';
  },
};

export function describeAttempt(attempt: Attempt): string {
  const { status, proof } = resultOf(attempt) ?? {};
  const requests = sum(attempt.events.map((event) => (event.type === 'result' ? event.requests : 0)));
  const waste = wasted([attempt]);
  const standing = status === 'done' ? proof : status;
  return `${attempt.solved ? 'solved' : 'NOT SOLVED'}, ${standing}, requests: ${requests}${waste && ` (${waste})`}`;
}

/** Markdown: each task, then the totals, with the frozen tasks apart. */
export function report(tasks: Task[], attempts: Attempt[]): string {
  const attemptsAt = (chosen: Task[]) =>
    attempts.filter(({ taskId }) => chosen.some(({ id }) => id === taskId));
  const rows = tasks.map((task) => [
    task.frozen ? `${task.id} (frozen)` : task.id,
    task.language,
    attemptsAt([task]).map(describeAttempt)[0] ?? 'not run',
  ]);
  const columns = Object.entries({
    Tuning: attemptsAt(tasks.filter((task) => !task.frozen)),
    Frozen: attemptsAt(tasks.filter((task) => task.frozen)),
    All: attempts,
  }).filter(([, chosen]) => chosen.length > 0);
  const totals = Object.entries(MEASURES).map(([name, measure]) => [
    name,
    ...columns.map(([, chosen]) => measure(chosen)),
  ]);
  return [
    table([['Task', 'Language', 'Result'], ...rows]),
    table([['', ...columns.map(([title]) => title)], ...totals]),
  ].join('\n\n');
}
