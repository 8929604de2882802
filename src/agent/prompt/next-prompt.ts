import type { PromptNote, Task } from '../../domain/task';
import type { CodeReference } from '../../domain/tools';
import { hashOf, newId } from '../../platform/hash';

const MAX_NOTES = 60;
const MAX_DONE_LINES = 40;
const MAX_DONE_LINE = 200;
const MAX_VIEWS = 16;
const MAX_LOOKED = 12;
const MAX_RELEVANT = 40;
const CHECK_REPORT = 'checks';
const RECEIPT = 'receipt ';
const FETCHED = 'fetched ';
const DRY_RUN = 'dry run';

function queue(task: Task, note: PromptNote): void {
  task.notes = [...task.notes.filter(({ key }) => key !== note.key), note].slice(-MAX_NOTES);
}

/** Queues something for the next request. All that gathers before the slot opens leaves together. */
export function tell(task: Task, text: string, key = newId()): void {
  queue(task, { key, text });
}

/** What only confirms that a reply was carried out. */
export const tellReceipt = (task: Task, text: string) => tell(task, text, RECEIPT + newId());

export const isReceipt = ({ key }: PromptNote) => key.startsWith(RECEIPT);

/** Like `tell`, for every request until it is retracted. */
export function keepTelling(task: Task, text: string, key: string): void {
  queue(task, { key, text, standing: true });
}

/** How the checks stand holds for every request until the files change, so a read in between does not lose it. */
export function reportChecks(task: Task, text: string): void {
  keepTelling(task, text, CHECK_REPORT);
}

export const isCheckReport = ({ key }: PromptNote) => key === CHECK_REPORT;

export const hasCheckReport = (task: Task) => task.notes.some(isCheckReport);

export const retractCheckReport = (task: Task) => retract(task, CHECK_REPORT);

export function retract(task: Task, key: string): void {
  task.notes = task.notes.filter((note) => note.key !== key);
}

/** Notes are dropped only once a reply shows that they arrived. */
export function markDelivered(task: Task, sent: PromptNote[]): void {
  task.notes = task.notes.filter((note) => note.standing || !sent.includes(note));
}

/** One line that outlives the notes, so that a long task remembers at no request. */
export function noteDone(task: Task, line: string): void {
  const short = line.replace(/\s+/g, ' ').slice(0, MAX_DONE_LINE);
  task.doneSoFar = [...task.doneSoFar, short].slice(-MAX_DONE_LINES);
}

const sameCode = (a: CodeReference, b: CodeReference) =>
  a.path === b.path && String(a.lines) === String(b.lines);

export function keepInView(task: Task, code: CodeReference, why: string): void {
  task.views = [{ ...code, why }, ...task.views.filter((view) => !sameCode(view, code))].slice(0, MAX_VIEWS);
}

/** Tells what a look gave, and keeps it for later prompts, so that the next page does not push out the last. */
export function keepLookedUp(task: Task, text: string, call: string, isFromOutside: boolean): void {
  const key = (isFromOutside ? FETCHED : 'looked ') + hashOf(call);
  tell(task, text, key);
  task.looked = [...(task.looked ?? []).filter((each) => each.key !== key), { key, text }].slice(-MAX_LOOKED);
}

/** From the web or a server. To get it again would cost a request and perhaps an approval, and no edit outdates it. */
export const isFetched = ({ key }: PromptNote) => key.startsWith(FETCHED);

/** The edits of a dry run hold until one is made, so that the model can be asked for those that the user saw. */
export function tellDryRun(task: Task, text: string): void {
  (task.previewed.length > 0 ? keepTelling : tell)(task, text, DRY_RUN);
}

/** The task itself changed these, so the next prompt does not put that down to someone else. */
export function noteChanged(task: Task, paths: string[]): void {
  // A ticket may name the file that it is about. Only its first line, the call, says that the file was read.
  const subjectOf = (note: PromptNote) => (isFetched(note) ? note.text.split('\n', 1).join() : note.text);
  task.looked = task.looked?.filter((note) => !paths.some((path) => subjectOf(note).includes(path)));
  retract(task, DRY_RUN);
  markRelevant(
    task,
    paths.toReversed().map((path) => ({ path })),
  );
  task.shown.files = task.shown.files.map((file) =>
    paths.includes(file.path) ? { ...file, hash: '' } : file,
  );
}

export function markRelevant(task: Task, places: CodeReference[]): void {
  const older = task.relevant.filter((known) => !places.some((place) => sameCode(place, known)));
  task.relevant = [...places.map(({ path, lines }) => ({ path, lines })), ...older].slice(0, MAX_RELEVANT);
}
