import type { Check } from '../../domain/checks';
import { isSecretFile } from '../../domain/secret-files';
import type { PlanRun, Task } from '../../domain/task';
import type { CallStep, Step, ToolResult } from '../../domain/tools';
import type { LoopContext, TaskContext } from '../context';
import { noteAttempt } from '../loop-guard';
import { noticeJobs } from '../prompt/background-jobs';
import {
  keepInView,
  keepLookedUp,
  markRelevant,
  noteChanged,
  noteDone,
  reportChecks,
  tell,
} from '../prompt/next-prompt';
import { DONE, IN_VIEW, TOLD } from '../prompt/wording';
import { isAct, isCommand, isExternal, runStep, scopeOf, stepEvent } from '../steps';
import { fail } from './rule-out';

export type Calling = 'toolbox' | 'verification' | 'redactor' | 'compiler' | 'commands' | 'emit';

/** The project's check that this step spells, if any. */
async function checkBehind(
  { services }: TaskContext<'verification'>,
  step: Step,
): Promise<Check | undefined> {
  if (!isCommand(step) || step.decision.verdict === 'deny' || step.call.arguments.folder) return undefined;
  return services.verification.checkSpelled(step.title);
}

/** A command that is one of the checks runs as that check, so that `done` need not run it again. */
async function runAsCheck(
  context: LoopContext<Calling>,
  run: PlanRun,
  step: CallStep,
  check: Check,
): Promise<void> {
  const { task, services } = context;
  for (const checkRun of await services.verification.runNow(check, scopeOf(context))) {
    run.skipCommands ||= checkRun.outcome !== 'passed';
    noteAttempt(task.turn, [step.title, checkRun.failures]);
    noteDone(task, DONE.checkRan(step.title, checkRun.outcome));
    reportChecks(task, TOLD.checkRan(step.title, checkRun));
  }
}

async function noteSideEffects({ task, services }: LoopContext<Calling>, changed: string[]): Promise<void> {
  await services.redactor.refresh();
  if (changed.length === 0) return;
  noteChanged(task, changed);
  const shown = changed.filter((path) => !isSecretFile(path));
  if (shown.length > 0) tell(task, TOLD.commandChanged(shown));
  await services.compiler.refresh();
}

function noteResult(task: Task, run: PlanRun, step: CallStep, result: ToolResult): void {
  const label = isCommand(step) ? `$ ${step.title}` : step.title;
  noteDone(task, DONE.called(label, result.ok));
  markRelevant(task, result.mentions ?? []);
  if (result.ok) noteAttempt(task.turn, { ...step.call.arguments, reason: undefined, tool: step.call.name });
  if (result.read) {
    keepInView(task, result.read, IN_VIEW.asked);
    tell(task, TOLD.shownAbove(label));
  } else if (!result.ok && isAct(step)) fail(task, run, `${label}\n${result.text}`);
  else if (result.ok && (!isAct(step) || isExternal(step)))
    keepLookedUp(
      task,
      `${label}\n${result.text}`,
      JSON.stringify(step.call),
      isExternal(step) || step.call.name.startsWith('web_'),
    );
  else tell(task, `${label}\n${result.text}`);
}

export async function runCall(context: LoopContext<Calling>, run: PlanRun, step: CallStep): Promise<void> {
  const { task, services, progress, signal } = context;
  const check = await checkBehind(context, step);
  if (check) return runAsCheck(context, run, step, check);
  services.emit(stepEvent(step, 'running'));
  progress.set({ doing: isCommand(step) ? `Running ${step.title}` : step.title });
  const result = await runStep(context, step);
  progress.set({ doing: undefined });
  if (!signal.aborted) {
    services.emit(stepEvent(step, result.ok ? 'ok' : 'failed', { result }));
    noteResult(task, run, step, result);
    if (result.script) await services.verification.notePageScript(result.script);
    if (result.command?.state.kind === 'background') noticeJobs(task, services.commands.running(), true);
  }
  if (isAct(step)) {
    await services.verification.noteCommand(
      step.title,
      step.call.arguments.folder ? undefined : result.command,
    );
    await noteSideEffects(context, result.changed ?? []);
  }
  signal.throwIfAborted();
}
