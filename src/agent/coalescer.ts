import type { Task, TaskEvent } from '../domain/task';
import type { CodeReference } from '../domain/tools';
import { newId } from '../platform/hash';

const MAX_EVENTS = 60;
const MAX_LEDGER_LINES = 40;
const MAX_LEDGER_LINE = 200;
const MAX_VIEWS = 16;
const MAX_TOUCHED = 40;
/** In every prompt until retracted: the checks that fail, and what a member of a team is there for. */
const STANDING = ['checks', 'brief'];

/** Queues something for the next request. All that gathers before the slot opens leaves together. */
export function tell(task: Task, text: string, key = newId()): void {
  task.events = [...task.events.filter((event) => event.key !== key), { key, text }].slice(-MAX_EVENTS);
}

export function retract(task: Task, key: string): void {
  task.events = task.events.filter((event) => event.key !== key);
}

/** Events are dropped only once a reply shows that they arrived. */
export function markDelivered(task: Task, sent: TaskEvent[]): void {
  task.events = task.events.filter((event) => STANDING.includes(event.key) || !sent.includes(event));
}

/** One line that outlives the events, so that a long task remembers at no request. */
export function record(task: Task, line: string): void {
  const short = line.replace(/\s+/g, ' ').slice(0, MAX_LEDGER_LINE);
  task.ledger = [...task.ledger, short].slice(-MAX_LEDGER_LINES);
}

const sameCode = (a: CodeReference, b: CodeReference) =>
  a.path === b.path && String(a.lines) === String(b.lines);

export function keepInView(task: Task, code: CodeReference, why: string): void {
  task.views = [{ ...code, why }, ...task.views.filter((view) => !sameCode(view, code))].slice(0, MAX_VIEWS);
}

export function touch(task: Task, places: CodeReference[]): void {
  const older = task.touched.filter((known) => !places.some((place) => sameCode(place, known)));
  task.touched = [...places.map(({ path, lines }) => ({ path, lines })), ...older].slice(0, MAX_TOUCHED);
}

export function listOf(names: string[], most = 12): string {
  const rest = names.length - most;
  return names.slice(0, most).join(', ') + (rest > 0 ? ` and ${rest} more` : '');
}
