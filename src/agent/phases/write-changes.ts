import type { FileChange } from '../../domain/changes';
import type { PlanRun } from '../../domain/task';
import type { ChangeStep } from '../../domain/tools';
import type { Diagnostic } from '../../domain/workspace';
import type { LoopContext } from '../context';
import { noteAttempt } from '../loop-guard';
import { keepInView, listOf, noteDone, retract, retractCheckReport, tell } from '../prompt/next-prompt';
import { changesCard, runStep } from '../steps';
import { noteChanged } from '../work';
import { fail } from './rule-out';

const MAX_DIAGNOSED_FILES = 10;
const MAX_NEW_PROBLEMS = 20;

const isError = ({ severity }: Diagnostic) => severity === 'error';

async function tellNewProblems(
  { task, services }: LoopContext,
  run: PlanRun,
  paths: string[],
  before: Diagnostic[],
) {
  const after = (await services.editor?.diagnostics(paths)) ?? [];
  const added = after
    .filter(isError)
    .filter((problem) => !before.some((old) => old.path === problem.path && old.message === problem.message))
    .slice(0, MAX_NEW_PROBLEMS);
  if (added.length === 0) return retract(task, 'problems');
  const provisional = run.status === 'continue' ? ' (provisional: the plan is not finished)' : '';
  const lines = added.map(({ path, line, message }) => `${path}:${line}: ${message}`);
  tell(task, `New problems since your edits${provisional}:\n${lines.join('\n')}`, 'problems');
}

function noteWritten(
  { task, services }: LoopContext,
  step: ChangeStep,
  files: FileChange[],
  merged: string[],
) {
  const paths = files.map(({ path }) => path);
  for (const { path, before } of files) noteChanged(task, path, before);
  services.compiler.filesChanged(paths);
  noteAttempt(
    task.turn,
    files.map(({ path, after }) => [path, after]),
  );
  noteDone(task, `Changed ${listOf(paths)}`);
  const syntaxErrors = step.set.files.flatMap(({ path, flags }) =>
    flags.filter(({ kind }) => kind === 'syntax-error').map(({ text }) => `${path}: ${text}`),
  );
  const mergeNotes = merged.map((path) => `${path} was merged with edits that the user made meanwhile.`);
  tell(
    task,
    [
      `Your changes to ${listOf(paths)} were written.`,
      ...mergeNotes,
      ...step.set.notes,
      ...syntaxErrors,
    ].join('\n'),
  );
  retractCheckReport(task);
  services.chat.put(step.id, changesCard(step, 'ok', mergeNotes));
}

export async function writeChanges(context: LoopContext, run: PlanRun, step: ChangeStep): Promise<void> {
  const { task, services, span } = context;
  const paths = step.set.files.map(({ path }) => path);
  const diagnosed = paths.slice(0, MAX_DIAGNOSED_FILES);
  const problemsBefore = (await services.editor?.diagnostics(diagnosed)) ?? [];
  // A transaction is never interrupted: Stop takes effect after it.
  const { applied, text } = await runStep(services, step, span, new AbortController().signal);
  if (applied?.kind === 'applied') {
    run.wrote = true;
    run.checkRuns = [];
    noteWritten(context, step, applied.files, applied.merged);
    return tellNewProblems(context, run, diagnosed, problemsBefore);
  }
  const conflicts = applied?.kind === 'conflict' ? applied.paths : [];
  const problem =
    conflicts.length > 0
      ? `${listOf(conflicts)} changed in the same place since the edit was proposed.`
      : text;
  for (const path of conflicts) keepInView(task, { path }, 'an edit to it met a conflict');
  fail(task, run, `None of your changes to ${listOf(paths)} were written: ${problem}`);
  services.chat.put(step.id, changesCard(step, 'failed', [problem]));
}
