import type { Task, TaskEvent } from '../../domain/task';
import type { CodeReference } from '../../domain/tools';
import { newId } from '../../platform/hash';

const MAX_EVENTS = 60;
const MAX_LEDGER_LINES = 40;
const MAX_LEDGER_LINE = 200;
const MAX_VIEWS = 16;
const MAX_TOUCHED = 40;
const CHECK_REPORT = 'checks';

function queue(task: Task, event: TaskEvent): void {
  task.events = [...task.events.filter(({ key }) => key !== event.key), event].slice(-MAX_EVENTS);
}

/** Queues something for the next request. All that gathers before the slot opens leaves together. */
export function tell(task: Task, text: string, key = newId()): void {
  queue(task, { key, text });
}

/** How the checks stand holds for every request until the files change, so a read in between does not lose it. */
export function reportChecks(task: Task, text: string): void {
  queue(task, { key: CHECK_REPORT, text, standing: true });
}

export const retractCheckReport = (task: Task) => retract(task, CHECK_REPORT);

export function retract(task: Task, key: string): void {
  task.events = task.events.filter((event) => event.key !== key);
}

/** Events are dropped only once a reply shows that they arrived. */
export function markDelivered(task: Task, sent: TaskEvent[]): void {
  task.events = task.events.filter((event) => event.standing || !sent.includes(event));
}

/** One line that outlives the events, so that a long task remembers at no request. */
export function noteDone(task: Task, line: string): void {
  const short = line.replace(/\s+/g, ' ').slice(0, MAX_LEDGER_LINE);
  task.ledger = [...task.ledger, short].slice(-MAX_LEDGER_LINES);
}

const sameCode = (a: CodeReference, b: CodeReference) =>
  a.path === b.path && String(a.lines) === String(b.lines);

export function keepInView(task: Task, code: CodeReference, why: string): void {
  task.views = [{ ...code, why }, ...task.views.filter((view) => !sameCode(view, code))].slice(0, MAX_VIEWS);
}

export function markRelevant(task: Task, places: CodeReference[]): void {
  const older = task.touched.filter((known) => !places.some((place) => sameCode(place, known)));
  task.touched = [...places.map(({ path, lines }) => ({ path, lines })), ...older].slice(0, MAX_TOUCHED);
}

export function listOf(names: string[], most = 12): string {
  const rest = names.length - most;
  return names.slice(0, most).join(', ') + (rest > 0 ? ` and ${rest} more` : '');
}
