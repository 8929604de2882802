import type { Action } from '../../domain/actions';
import type { PlanRun, Task } from '../../domain/task';
import type { ChangeStep, Step } from '../../domain/tools';
import { withoutFiles } from '../approval/answer';
import type { TaskChat } from '../ports';
import { keepInView, listOf, noteDone, tell } from '../prompt/next-prompt';
import { callCard, changesCard, isAct } from '../steps';
import { weakening } from '../work';

type Cards = Pick<TaskChat, 'put'>;

export const fileOf = (action: Action) => ('file' in action ? action.file : undefined);

export function fail(task: Task, run: PlanRun, text: string): void {
  run.failures.push(text);
  run.skipCommands = true;
  tell(task, text);
}

export function skip(task: Task, chat: Cards, step: Step & { kind: 'call' }): void {
  tell(task, `Skipped, because a step before it did not succeed: ${step.title}`);
  chat.put(step.id, callCard(step, 'skipped'));
}

function denialsOf({ decisions }: ChangeStep) {
  return Object.entries(decisions)
    .filter(([, { verdict }]) => verdict === 'deny')
    .map(([path, { reason }]) => ({ path, problem: `Your change to ${path} was denied: ${reason}` }));
}

/** A set is written whole or not at all. The files that did match are held, so that they need not be sent again. */
function holdBack(task: Task, chat: Cards, run: PlanRun, step: ChangeStep): void {
  const { failures } = step.set;
  const failed = failures.map((failure) => step.actions[failure.action]);
  const denied = denialsOf(step);
  for (const { problem } of denied) fail(task, run, problem);
  const failedFiles = [
    ...failed.flatMap((action) => (action && fileOf(action)) ?? []),
    ...denied.map(({ path }) => path),
  ];
  task.held.push(
    ...step.actions.filter(
      (action) => !failed.includes(action) && !failedFiles.includes(fileOf(action) ?? ''),
    ),
  );
  for (const { path, why, detail, near } of failures) {
    fail(task, run, `Your change to ${path} failed: ${detail}`);
    noteDone(task, `A change to ${path} failed (${why})`);
    if (why !== 'no-file' && why !== 'refused')
      keepInView(task, { path, lines: near }, 'an edit to it failed');
  }
  const problems = failures.map(({ path, detail }) => `${path}: ${detail}`);
  chat.put(step.id, changesCard(step, failures.length > 0 ? 'failed' : 'skipped', problems));
}

function withoutDenied(task: Task, chat: Cards, run: PlanRun, step: ChangeStep): Step[] {
  const denied = denialsOf(step);
  const problems = denied.map(({ problem }) => problem);
  for (const problem of problems) fail(task, run, problem);
  const files = withoutFiles(
    step.set.files,
    denied.map(({ path }) => path),
  ).map((file) => {
    const text = weakening(task.work, file);
    return text ? { ...file, flags: [...file.flags, { kind: 'weakens-checks' as const, text }] } : file;
  });
  const decisions = Object.fromEntries(
    Object.entries(step.decisions).filter(([path]) => files.some((file) => file.path === path)),
  );
  if (problems.length > 0) {
    const refused = step.set.files.filter((file) => !Object.hasOwn(decisions, file.path));
    chat.put(
      `${step.id}-denied`,
      changesCard({ ...step, set: { ...step.set, files: refused } }, 'denied', problems),
    );
  }
  if (files.length > 0) return [{ ...step, decisions, set: { ...step.set, files } }];
  if (problems.length === 0) {
    for (const note of step.set.notes) tell(task, note);
    chat.put(step.id, changesCard(step, 'skipped'));
  }
  return [];
}

/** Holds a card back while a step that stands before it is still to run. */
function inPlanOrder(chat: Cards, run: PlanRun): Cards {
  return {
    put(id, card) {
      const earlier = run.steps.at(-1);
      if (earlier) run.settled.push({ afterStep: earlier.id, id, card });
      else chat.put(id, card);
    },
  };
}

/** Shows the cards that were held back for steps that are now over. */
export function showSettled(chat: Cards, run: PlanRun, stillToRun = run.steps): void {
  const waiting = run.settled.filter(({ afterStep }) => stillToRun.some(({ id }) => id === afterStep));
  for (const held of run.settled) if (!waiting.includes(held)) chat.put(held.id, held.card);
  run.settled = waiting;
}

/** Settles every step that is already known to fail, so that the card asks only about what can run. */
export function ruleOutDoomedSteps(task: Task, shown: Cards, run: PlanRun, steps: Step[]): void {
  const chat = inPlanOrder(shown, run);
  let missed = false;
  for (const step of steps) {
    if (step.kind === 'changes') {
      missed ||= step.set.failures.length > 0;
      if (missed) holdBack(task, chat, run, step);
      else run.steps.push(...withoutDenied(task, chat, run, step));
    } else if (step.decision.verdict === 'deny') {
      fail(task, run, `Not carried out: ${step.title}\n${step.decision.reason}`);
      chat.put(step.id, callCard(step, 'denied', { ok: false, text: step.decision.reason }));
    } else if (run.skipCommands && isAct(step)) skip(task, chat, step);
    else run.steps.push(step);
  }
  // What is left stands before the first failure or does not depend on it.
  run.skipCommands = false;
  if (!missed) return;
  const held = [...new Set(task.held.map((action) => fileOf(action) ?? 'the replacement'))];
  const kept =
    held.length > 0
      ? ` Your changes to ${listOf(held)} are kept and will be written with your next edits: do not repeat them.`
      : '';
  tell(task, `That change set was not written. Send all the edits for each failed file again.${kept}`);
}
