import type { Task } from '../../domain/task';
import { complainsOfPage } from '../../verify/page/complaints';
import type { JudgedCheck } from '../../verify/ports';
import type { LoopContext, TaskContext } from '../context';
import { runStep, stepEvent } from '../steps';
import { retract, tell } from './next-prompt';
import { TOLD } from './wording';

const KEY = '@page';

/** Leaves a note in the page's place, if the message names it or says that it fails. A preview shows only that. */
export async function wantPage({ task, services }: TaskContext<'pages'>, message: string): Promise<void> {
  if (complainsOfPage(message) && (await services.pages.appOf([])))
    tell(task, `${KEY}:\n${TOLD.pageToCome}`, KEY);
}

const isWanted = ({ notes }: Task) =>
  notes.some(({ key, text }) => key === KEY && text.endsWith(TOLD.pageToCome));

/** The dev server that has to start for the page that a message has asked for. */
export async function serverForPage({
  task,
  services,
  signal,
}: LoopContext<'pages' | 'verification'>): Promise<JudgedCheck[]> {
  if (!isWanted(task) || (await services.pages.find())?.isRunning) return [];
  return (await services.verification.checks(signal)).filter(({ check }) => check.kind === 'page');
}

/** Puts the present page and its errors where a message has asked for them. */
export async function attachPage(
  context: LoopContext<'pages' | 'verification' | 'toolbox' | 'emit'>,
): Promise<void> {
  const { task, services, progress, signal } = context;
  if (!isWanted(task)) return;
  const step = await services.toolbox.prepareCall({ name: 'page', arguments: {} });
  const mayRun =
    step.decision.verdict === 'allow' ||
    (await serverForPage(context)).some(({ verdict }) => verdict === 'allow');
  progress.set({ doing: 'Loading the page' });
  const result = mayRun
    ? await runStep(context, step).finally(() => progress.set({ doing: undefined }))
    : undefined;
  progress.set({ doing: undefined });
  signal.throwIfAborted();
  if (!result?.script && !task.messages.some((message) => message.includes(KEY))) return retract(task, KEY);
  tell(task, `${KEY}:\n${result?.text ?? TOLD.pageNotRunning}`, KEY);
  // A page with errors has been added all the same.
  const state = result ? (result.script ? 'ok' : 'failed') : 'skipped';
  services.emit(stepEvent({ ...step, title: 'Add the page to the request' }, state, { result }));
}
