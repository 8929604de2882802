import type { Phase, PlanRun, Task } from '../../domain/task';
import type { CallStep, Step } from '../../domain/tools';
import type { LoopContext } from '../context';
import { awaitUser } from '../endings';
import { noteFailure } from '../loop-guard';
import type { TaskChat } from '../ports';
import { noteDone, tell } from '../prompt/next-prompt';
import { remember } from '../remember';
import { callCard, commandCard, isAct, isCommand, stepCard } from '../steps';
import { holdRequestFor, tellCheckResults } from './prepare';
import { showSettled, skip } from './rule-out';
import { checkBehind, runCall } from './run-call';
import { writeChanges } from './write-changes';

function interruptedCard(chat: TaskChat, step: CallStep, kind: 'stopped' | 'unknown') {
  const shown = chat.get(step.id);
  if (!isCommand(step)) return callCard(step, 'failed');
  return {
    ...commandCard(step, 'failed'),
    output: shown?.kind === 'command' ? shown.output : '',
    process: { kind },
  };
}

/** Gives up what is left of a plan, and tells the model why. */
export function abandon(
  task: Task,
  chat: TaskChat,
  run: PlanRun,
  why: string,
  state: 'skipped' | 'rejected',
): void {
  const titleOf = (step: Step) =>
    step.kind === 'call' ? step.title : `changes to ${step.set.files.map(({ path }) => path).join(', ')}`;
  showSettled(chat, run);
  if (run.steps.length === 0) return;
  const [first] = run.steps;
  const begun = run.started && first?.kind === 'call' ? first : undefined;
  const left = run.steps.filter((step) => step !== begun);
  if (begun) chat.put(begun.id, interruptedCard(chat, begun, 'stopped'));
  for (const step of left) chat.put(step.id, stepCard(step, state));
  showSettled(chat, run, []);
  const text = [
    why,
    begun && `Interrupted, with an unknown outcome: ${begun.title}.`,
    left.length > 0 && `Not carried out: ${left.map(titleOf).join('; ')}`,
  ]
    .filter(Boolean)
    .join(' ');
  tell(task, text);
  noteDone(task, text);
}

/** An act that a crash interrupted may or may not have happened, so it never runs again by itself. */
function reportUnknownOutcome({ task, services }: LoopContext, run: PlanRun, step: CallStep): void {
  const text = `FreeCode was closed while this was running, so its outcome is unknown. It was not run again: ${step.title}`;
  services.chat.put(step.id, interruptedCard(services.chat, step, 'unknown'));
  run.failures.push(text);
  run.skipCommands = true;
  tell(task, text);
  noteDone(task, `Outcome unknown: ${step.title}`);
}

async function runFirstStep(context: LoopContext, run: PlanRun, step: Step): Promise<void> {
  const { task, services, verifier, signal } = context;
  if (isAct(step) && run.started) return reportUnknownOutcome(context, run, step);
  if (isAct(step) && run.skipCommands) return skip(task, services.chat, step);
  if (!run.started && (step.kind === 'changes' || step.effect === 'act')) {
    const paths = run.steps.flatMap((each) =>
      each.kind === 'changes' ? each.set.files.map(({ path }) => path) : [],
    );
    // A check that the model runs first is its own baseline: the first write finds it in the cache.
    if (task.work.changed.length === 0 && !(await checkBehind(context, step)))
      await verifier.takeBaseline(await verifier.allowed(paths), signal);
    await verifier.idle();
    // An env file may have been written while the card waited.
    if (isAct(step)) await services.redactor.refresh();
    signal.throwIfAborted();
    run.started = true;
    await services.save(task);
  }
  await (step.kind === 'changes' ? writeChanges(context, run, step) : runCall(context, run, step));
}

/** In the middle of a plan, allowed checks run during the cooldown and their failures ride along. */
async function checkProvisionally(context: LoopContext): Promise<void> {
  const { task, verifier, signal } = context;
  const requests = task.turn.spend.requests;
  const checking = verifier.run(await verifier.allowed(), signal).then((runs) => {
    if (task.turn.spend.requests > requests) return;
    tellCheckResults(task, runs, 'for now (provisional: your plan is not finished)');
  });
  await holdRequestFor(context, checking);
}

async function conclude(context: LoopContext, run: PlanRun): Promise<Phase> {
  const { task, services } = context;
  for (const text of run.facts) await remember(services, { kind: 'fact', text, source: 'model' });
  if (run.status === 'needs_input') return awaitUser('The model is waiting for your answer.');
  if (run.failures.length > 0) {
    noteFailure(task.turn, run.failures);
    return { kind: 'ready', cause: 'step-failed' };
  }
  if (run.status === 'done') return { kind: 'verifying', checkRuns: run.checkRuns };
  if (run.wrote && run.checkRuns.length === 0 && run.cause !== 'cut-off') await checkProvisionally(context);
  return { kind: 'ready', cause: run.cause };
}

/** Runs one step. The loop saves after each, so a restart repeats none. */
export async function runPlan(context: LoopContext, run: PlanRun): Promise<Phase> {
  showSettled(context.services.chat, run);
  const [step] = run.steps;
  if (!step) return conclude(context, run);
  await runFirstStep(context, run, step);
  return { kind: 'running', run: { ...run, steps: run.steps.slice(1), started: false } };
}
