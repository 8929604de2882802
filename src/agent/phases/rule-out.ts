import type { Action } from '../../domain/actions';
import type { StepEvent } from '../../domain/step-event';
import type { PlanRun, Task } from '../../domain/task';
import type { CallStep, ChangeStep, Step } from '../../domain/tools';
import { withoutFiles } from '../approval/answer';
import type { TaskContext } from '../context';
import { keepInView, noteDone, tell } from '../prompt/next-prompt';
import { DONE, IN_VIEW, TOLD } from '../prompt/wording';
import { isAct, stepEvent } from '../steps';

type Emit = (event: StepEvent) => void;

export const fileOf = (action: Action) => ('file' in action ? action.file : undefined);

export function fail(task: Task, run: PlanRun, text: string): void {
  run.failures.push(text);
  run.skipCommands = true;
  tell(task, text);
}

export function skip(task: Task, emit: Emit, step: CallStep): void {
  tell(task, TOLD.skipped(step.title));
  emit(stepEvent(step, 'skipped'));
}

function denialsOf({ decisions }: ChangeStep) {
  return Object.entries(decisions)
    .filter(([, { verdict }]) => verdict === 'deny')
    .map(([path, { reason }]) => ({ path, problem: TOLD.changeDenied(path, reason) }));
}

/** A set is written whole or not at all. The files that did match are held, so that they need not be sent again. */
function holdBack(task: Task, emit: Emit, run: PlanRun, step: ChangeStep): void {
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
    fail(task, run, TOLD.changeFailed(path, detail));
    noteDone(task, DONE.changeFailed(path, why));
    if (why !== 'no-file' && why !== 'refused') keepInView(task, { path, lines: near }, IN_VIEW.editFailed);
  }
  const problems = failures.map(({ path, detail }) => `${path}: ${detail}`);
  emit(stepEvent(step, failures.length > 0 ? 'failed' : 'skipped', { problems }));
}

function withoutDenied(task: Task, emit: Emit, run: PlanRun, step: ChangeStep): Step[] {
  const denied = denialsOf(step);
  const problems = denied.map(({ problem }) => problem);
  for (const problem of problems) fail(task, run, problem);
  const files = withoutFiles(
    step.set.files,
    denied.map(({ path }) => path),
  );
  const decisions = Object.fromEntries(
    Object.entries(step.decisions).filter(([path]) => files.some((file) => file.path === path)),
  );
  if (problems.length > 0) {
    const refused = step.set.files.filter((file) => !Object.hasOwn(decisions, file.path));
    const id = `${step.id}-denied`;
    emit(stepEvent({ ...step, id, set: { ...step.set, id, files: refused } }, 'denied', { problems }));
  }
  if (files.length > 0) return [{ ...step, decisions, set: { ...step.set, files } }];
  if (problems.length === 0) {
    for (const note of step.set.notes) tell(task, note);
    emit(stepEvent(step, 'skipped'));
  }
  return [];
}

/** Holds an event back while a step that stands before it is still to run. */
function inPlanOrder(emit: Emit, run: PlanRun): Emit {
  return (event) => {
    const earlier = run.steps.at(-1);
    if (earlier) run.ruledOut.push({ afterStep: earlier.id, event });
    else emit(event);
  };
}

/** Announces what was held back for steps that are now over. */
export function announceRuledOut(emit: Emit, run: PlanRun, stillToRun = run.steps): void {
  const waiting = run.ruledOut.filter(({ afterStep }) => stillToRun.some(({ id }) => id === afterStep));
  for (const held of run.ruledOut) if (!waiting.includes(held)) emit(held.event);
  run.ruledOut = waiting;
}

/** Settles every step that is already known to fail, so that the user is asked only about what can run. */
export async function ruleOutDoomedSteps(
  { task, services }: TaskContext<'emit' | 'verification'>,
  run: PlanRun,
  steps: Step[],
): Promise<void> {
  const emit = inPlanOrder(services.emit, run);
  let missed = false;
  for (const step of steps) {
    if (step.kind === 'changes') {
      missed ||= step.set.failures.length > 0;
      if (missed) holdBack(task, emit, run, step);
      else {
        const files = await services.verification.withWeakeningFlags(step.set.files);
        run.steps.push(...withoutDenied(task, emit, run, { ...step, set: { ...step.set, files } }));
      }
    } else if (step.decision.verdict === 'deny') {
      fail(task, run, TOLD.callDenied(step.title, step.decision.reason));
      emit(stepEvent(step, 'denied', { result: { ok: false, text: step.decision.reason } }));
    } else if (run.skipCommands && isAct(step)) skip(task, emit, step);
    else run.steps.push(step);
  }
  // What is left stands before the first failure or does not depend on it.
  run.skipCommands = false;
  if (missed)
    tell(
      task,
      TOLD.setNotWritten([...new Set(task.held.map((action) => fileOf(action) ?? 'the replacement'))]),
    );
}
