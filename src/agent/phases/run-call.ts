import type { Check } from '../../domain/checks';
import type { PlanRun } from '../../domain/task';
import type { CallStep, Step, ToolResult } from '../../domain/tools';
import { sameCommand } from '../../verify/checks/detect';
import type { LoopContext } from '../context';
import { noteAttempt } from '../loop-guard';
import { keepInView, listOf, markRelevant, noteDone, reportChecks, tell } from '../prompt/next-prompt';
import { callCard, isAct, isCommand, runStep } from '../steps';
import { changedBetween, type Tree } from '../tree';
import { findChecks, noteConsent } from '../verifier';
import { noteChanged } from '../work';
import { fail } from './rule-out';

/** The project's check that this step spells, if any. */
export async function checkBehind({ task, services }: LoopContext, step: Step): Promise<Check | undefined> {
  if (!isCommand(step) || step.decision.verdict === 'deny' || step.call.arguments.folder) return undefined;
  const checks = await findChecks(services, task.work.changed);
  return checks.find((check) => check.folder === '' && sameCommand(check, step.title));
}

/** A command that is one of the checks runs as that check, so that `done` need not run it again. */
async function runAsCheck(context: LoopContext, run: PlanRun, step: CallStep): Promise<boolean> {
  const { task, verifier, signal } = context;
  const check = await checkBehind(context, step);
  if (!check) return false;
  // The user has just allowed this very command.
  noteConsent(task.work, check, check.command);
  for (const checkRun of await verifier.run([await verifier.judge(check)], signal)) {
    run.checkRuns.push(checkRun);
    run.skipCommands ||= checkRun.outcome !== 'passed';
    noteAttempt(task.turn, [step.title, checkRun.failures]);
    noteDone(task, `Ran \`${step.title}\`: ${checkRun.outcome}`);
    const evidence = checkRun.outcome === 'passed' ? '' : `\n${checkRun.digest}`;
    reportChecks(task, `\`${step.title}\`: ${checkRun.outcome}.${evidence}`);
  }
  return true;
}

async function noteSideEffects({ task, services }: LoopContext, run: PlanRun, before: Tree): Promise<void> {
  await services.redactor.refresh();
  const changed = changedBetween(before, await services.tree.read());
  run.checkRuns = [];
  if (changed.length === 0) return;
  for (const path of changed) noteChanged(task, path, before.has(path) ? before.get(path)?.text : null);
  tell(task, `That changed ${listOf(changed)}.`);
  await services.compiler.refresh();
}

function noteResult({ task }: LoopContext, run: PlanRun, step: CallStep, result: ToolResult): void {
  const label = isCommand(step) ? `$ ${step.title}` : step.title;
  noteDone(task, `${label}${result.ok ? '' : ' (failed)'}`);
  markRelevant(task, result.mentions ?? []);
  if (result.ok) noteAttempt(task.turn, { ...step.call.arguments, reason: undefined, tool: step.call.name });
  if (result.read) {
    keepInView(task, result.read, 'the model asked for it');
    tell(task, `${label}: it is shown with the code above.`);
  } else if (!result.ok && isAct(step)) fail(task, run, `${label}\n${result.text}`);
  else tell(task, `${label}\n${result.text}`);
}

export async function runCall(context: LoopContext, run: PlanRun, step: CallStep): Promise<void> {
  const { services, progress, span, signal } = context;
  if (await runAsCheck(context, run, step)) return;
  const before = isAct(step) ? await services.tree.read() : undefined;
  services.chat.put(step.id, callCard(step, 'running'));
  progress.set({ doing: isCommand(step) ? `Running ${step.title}` : step.title });
  const result = await runStep(services, step, span, signal);
  progress.set({ doing: undefined });
  if (!signal.aborted) {
    services.chat.put(step.id, callCard(step, result.ok ? 'ok' : 'failed', result));
    noteResult(context, run, step, result);
  }
  if (before) await noteSideEffects(context, run, before);
  signal.throwIfAborted();
}
