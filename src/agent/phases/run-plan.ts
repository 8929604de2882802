import { goalOf, type Phase, type PlanRun } from '../../domain/task';
import type { CallStep, Step } from '../../domain/tools';
import type { LoopContext, TaskContext } from '../context';
import { awaitUser } from '../endings';
import { noteFailure } from '../loop-guard';
import { noteDone, tell } from '../prompt/next-prompt';
import { DONE, TOLD } from '../prompt/wording';
import type { Remembering } from '../remember';
import { remember } from '../remember';
import { isAct, pathsOf, runStep, scopeOf, stepEvent } from '../steps';
import { holdRequestFor, tellCheckResults } from './prepare';
import { announceRuledOut, fail, skip } from './rule-out';
import type { Calling } from './run-call';
import { runCall } from './run-call';
import type { Writing } from './write-changes';
import { writeChanges } from './write-changes';

type Context = LoopContext<Calling | Writing | Remembering | 'save' | 'clock'>;

/** Gives up what is left of a plan, and tells the model why. */
export function abandon(
  { task, services: { emit } }: TaskContext<'emit'>,
  run: PlanRun,
  why: string,
  state: 'skipped' | 'rejected',
): void {
  const titleOf = (step: Step) =>
    step.kind === 'call' ? step.title : `changes to ${pathsOf([step]).join(', ')}`;
  announceRuledOut(emit, run);
  if (run.steps.length === 0) return;
  const [first] = run.steps;
  const begun = run.started && first?.kind === 'call' ? first : undefined;
  const left = run.steps.filter((step) => step !== begun);
  if (begun) emit(stepEvent(begun, 'failed', { interrupted: 'stopped' }));
  for (const step of left) emit(stepEvent(step, state));
  announceRuledOut(emit, run, []);
  const text = TOLD.abandoned(why, begun?.title, left.map(titleOf));
  tell(task, text);
  noteDone(task, text);
}

/** An act that a crash interrupted may or may not have happened, so it never runs again by itself. */
function reportUnknownOutcome({ task, services }: Context, run: PlanRun, step: CallStep): void {
  services.emit(stepEvent(step, 'failed', { interrupted: 'unknown' }));
  fail(task, run, TOLD.unknownOutcome(step.title));
  noteDone(task, DONE.unknownOutcome(step.title));
}

async function runFirstStep(context: Context, run: PlanRun, step: Step): Promise<void> {
  const { task, services, signal } = context;
  if (isAct(step) && run.started) return reportUnknownOutcome(context, run, step);
  if (isAct(step) && run.skipCommands) return skip(task, services.emit, step);
  if (!run.started && (step.kind === 'changes' || step.effect === 'act')) {
    await services.verification.idle();
    // An env file may have been written while the card waited.
    if (isAct(step)) await services.redactor.refresh();
    signal.throwIfAborted();
    run.started = true;
    await services.save(task);
  }
  await (step.kind === 'changes' ? writeChanges(context, run, step) : runCall(context, run, step));
}

/** In the middle of a plan, the nearest tests run during the cooldown and their failures ride along. */
async function checkProvisionally(context: Context): Promise<void> {
  const { task, services, signal } = context;
  const { verification } = services;
  if ((await verification.currentRuns()).length > 0) return;
  const requests = task.turn.spend.requests;
  const checking = verification
    .failingForNow({ goal: goalOf(task), checks: await verification.checks(signal) }, scopeOf(context))
    .then((runs) => {
      if (task.turn.spend.requests === requests) tellCheckResults(task, runs, TOLD.failsForNow);
    });
  await holdRequestFor(context, checking);
}

async function storeFacts(context: Context, run: PlanRun): Promise<void> {
  const { task, services } = context;
  for (const step of run.facts.splice(0)) {
    const { ok, text } = await runStep(context, step);
    if (!ok) services.log.warn(text);
  }
  if (task.sandboxId) return;
  const held = task.heldFacts.splice(0);
  if (run.wrote) await remember(services, held);
}

async function conclude(context: Context, run: PlanRun): Promise<Phase> {
  if (run.isMend) return { kind: 'verifying' };
  await storeFacts(context, run);
  if (run.status === 'needs_input') return awaitUser('The model is waiting for your answer.');
  if (run.failures.length > 0) {
    noteFailure(context.task.turn, run.failures);
    return { kind: 'ready', cause: 'step-failed' };
  }
  if (run.status === 'done') return { kind: 'verifying' };
  if (run.wrote && run.cause !== 'cut-off') await checkProvisionally(context);
  return { kind: 'ready', cause: run.cause };
}

/** Runs one step. The loop saves after each, so a restart repeats none. */
export async function runPlan(context: Context, run: PlanRun): Promise<Phase> {
  announceRuledOut(context.services.emit, run);
  const [step] = run.steps;
  if (!step) return conclude(context, run);
  await runFirstStep(context, run, step);
  return { kind: 'running', run: { ...run, steps: run.steps.slice(1), started: false } };
}
