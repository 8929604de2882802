import type { ApprovalAnswer } from '../../domain/approval';
import type { FileChange } from '../../domain/changes';
import type { Grant } from '../../domain/policy';
import type { Phase, Task } from '../../domain/task';
import type { CallStep, ChangeStep, Step } from '../../domain/tools';
import { sameCommand } from '../../verify/checks/detect';
import type { TaskServices } from '../ports';
import { listOf, noteDone, tell } from '../prompt/next-prompt';
import { callCard, changesCard, isAct, isCommand } from '../steps';
import { keyOf, noteConsent } from '../verifier';
import { fileItemId } from './ask';

type Approving = Extract<Phase, { kind: 'approving' }>;

/** A move is a creation and a deletion: one never goes ahead without the other. */
export function withoutFiles(files: FileChange[], dropped: string[]): FileChange[] {
  const moves = files.filter(
    ({ path, movedFrom }) => movedFrom && [path, movedFrom].some((end) => dropped.includes(end)),
  );
  const gone = new Set([...dropped, ...moves.flatMap(({ path, movedFrom }) => [path, movedFrom])]);
  return files.filter(({ path }) => !gone.has(path));
}

type Revisions = ApprovalAnswer['revisions'];

function reviseChanges(task: Task, services: TaskServices, step: ChangeStep, revisions: Revisions): Step[] {
  const revisionOf = (path: string) => revisions[fileItemId(step, path)];
  const rejected = step.set.files.map(({ path }) => path).filter((path) => revisionOf(path) === null);
  const files = withoutFiles(step.set.files, rejected).map((file) => {
    const after = revisionOf(file.path) ?? file.after;
    if (after !== file.after)
      tell(task, `The user changed your edit to ${file.path} before accepting it. Keep their version.`);
    return { ...file, after };
  });
  if (rejected.length > 0) {
    tell(task, `The user rejected your changes to ${listOf(rejected)}.`);
    noteDone(task, `The user rejected changes to ${listOf(rejected)}`);
  }
  if (files.length > 0) return [{ ...step, set: { ...step.set, files } }];
  services.chat.put(step.id, changesCard(step, 'rejected'));
  return [];
}

async function reviseCall(
  task: Task,
  services: TaskServices,
  step: CallStep,
  revisions: Revisions,
): Promise<Step[]> {
  const command = revisions[step.id];
  if (command === null) {
    tell(task, `The user rejected: ${step.title}`);
    services.chat.put(step.id, callCard(step, 'rejected'));
    return [];
  }
  if (command === undefined || command === step.title || !isCommand(step)) return [step];
  tell(task, `The user changed the command \`${step.title}\` to \`${command}\`.`);
  // Judged again, so that an edit cannot get past a denial.
  return [
    await services.toolbox.prepareCall({ name: 'shell', arguments: { ...step.call.arguments, command } }),
  ];
}

/** The steps as the user left them. Commands after a rejected step are skipped. */
async function reviseSteps(task: Task, services: TaskServices, steps: Step[], revisions: Revisions) {
  const kept: Step[] = [];
  let anyRejected = false;
  for (const step of steps) {
    if (anyRejected && isAct(step)) {
      tell(task, `Skipped, because the user rejected a step before it: ${step.title}`);
      services.chat.put(step.id, callCard(step, 'skipped'));
      continue;
    }
    const revised =
      step.kind === 'changes'
        ? reviseChanges(task, services, step, revisions)
        : await reviseCall(task, services, step, revisions);
    anyRejected ||= revised.length === 0;
    kept.push(...revised);
  }
  return kept;
}

function recordConsent(task: Task, phase: Approving, answer: ApprovalAnswer): void {
  for (const check of phase.checks) {
    const item = phase.approval.items.find(
      (each) => each.kind === 'command' && sameCommand(check, each.command) && !each.isCheck,
    );
    const revision = answer.revisions[keyOf(check)];
    const declined = !answer.accept || revision === null || (item && answer.revisions[item.id] === null);
    noteConsent(task.work, check, declined ? null : (revision ?? check.command));
  }
}

async function storeGrants(task: Task, services: TaskServices, phase: Approving, answer: ApprovalAnswer) {
  const grants: Grant[] = Object.entries(phase.grants).flatMap(([itemId, granted]) =>
    answer.revisions[itemId] === undefined ? granted : [],
  );
  if (answer.scope === 'task') task.grants.push(...grants);
  if (answer.scope === 'project') await services.project.grant(grants);
  if (answer.scope === 'project-commands')
    await services.project.grant(grants.filter((grant) => grant.class === 'command'));
}

export async function auditAnswer(
  services: TaskServices,
  phase: Approving,
  answer: ApprovalAnswer,
): Promise<void> {
  for (const item of phase.approval.items) {
    const call =
      item.kind === 'file'
        ? { name: item.file.kind, arguments: { file: item.file.path } }
        : item.kind === 'command'
          ? { name: 'shell', arguments: { command: answer.revisions[item.id] ?? item.command } }
          : { name: item.title, arguments: {} };
    await services.audit(call, answer.accept && answer.revisions[item.id] !== null ? 'approved' : 'rejected');
  }
}

/** The phase that follows an accepted card, or a declined one that held only checks. */
export async function proceed(task: Task, services: TaskServices, phase: Approving, answer: ApprovalAnswer) {
  const { next } = phase;
  // Declining the run before the first request must not rule out the checks after it.
  if (answer.accept || next.kind === 'verifying') recordConsent(task, phase, answer);
  if (answer.accept) await storeGrants(task, services, phase, answer);
  if (next.kind === 'team') return { ...next, team: { ...next.team, answer } };
  if (!answer.accept) return next.kind === 'preparing' ? ({ kind: 'ready', cause: 'user' } as const) : next;
  if (next.kind !== 'running') return next;
  return {
    ...next,
    run: { ...next.run, steps: await reviseSteps(task, services, next.run.steps, answer.revisions) },
  };
}
