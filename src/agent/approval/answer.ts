import type { ApprovalAnswer } from '../../domain/approval';
import { skippedItems } from '../../domain/card-choices';
import type { FileChange } from '../../domain/changes';
import type { Grant } from '../../domain/policy';
import type { Phase } from '../../domain/task';
import type { CallStep, ChangeStep, Step } from '../../domain/tools';
import { sameCommand } from '../../verify/checks/commands';
import { keyOf } from '../../verify/checks/suite';
import type { TaskContext } from '../context';
import { noteDone, tell } from '../prompt/next-prompt';
import { DONE, TOLD } from '../prompt/wording';
import { isCommand, pathsOf, stepEvent } from '../steps';
import { withTypedText } from '../typed-text';
import { fileItemId, stepsOf } from './ask';

type Approving = Extract<Phase, { kind: 'approving' }>;

/** A move is a creation and a deletion: one never goes ahead without the other. */
export function withoutFiles(files: FileChange[], dropped: string[]): FileChange[] {
  const moves = files.filter(
    ({ path, movedFrom }) => movedFrom && [path, movedFrom].some((end) => dropped.includes(end)),
  );
  const gone = new Set([...dropped, ...moves.flatMap(({ path, movedFrom }) => [path, movedFrom])]);
  return files.filter(({ path }) => !gone.has(path));
}

type Context = TaskContext<'toolbox' | 'verification' | 'permits' | 'emit'>;
type Revisions = ApprovalAnswer['revisions'];

const rejectedIn = (step: ChangeStep, revisions: Revisions) =>
  pathsOf([step]).filter((path) => revisions[fileItemId(step, path)] === null);

function reviseChanges({ task, services }: Context, step: ChangeStep, revisions: Revisions): Step[] {
  const rejected = rejectedIn(step, revisions);
  const files = withoutFiles(withTypedText([step], revisions), rejected);
  for (const { path } of files.filter(({ typed }) => typed)) tell(task, TOLD.editRevised(path));
  if (rejected.length > 0) {
    tell(task, TOLD.changesRejected(rejected));
    noteDone(task, DONE.changesRejected(rejected));
  }
  if (files.length > 0) return [{ ...step, set: { ...step.set, files } }];
  services.emit(stepEvent(step, 'rejected'));
  return [];
}

async function reviseCall(
  { task, services }: Context,
  step: CallStep,
  revisions: Revisions,
): Promise<Step[]> {
  const command = revisions[step.id];
  if (command === null) {
    tell(task, TOLD.callRejected(step.title));
    services.emit(stepEvent(step, 'rejected'));
    return [];
  }
  if (command === undefined || command === step.title || !isCommand(step)) return [step];
  tell(task, TOLD.commandRevised(step.title, command));
  // Judged again, so that an edit cannot get past a denial.
  return [
    await services.toolbox.prepareCall({ name: 'shell', arguments: { ...step.call.arguments, command } }),
  ];
}

/** The steps as the user left them, without those that the card showed as skipped. */
async function reviseSteps(context: Context, { approval, next }: Approving, revisions: Revisions) {
  const skipped = skippedItems(approval.items, (id) => revisions[id] === null);
  const kept: Step[] = [];
  for (const step of stepsOf(next)) {
    if (step.kind === 'changes') kept.push(...reviseChanges(context, step, revisions));
    else if (!skipped.includes(step.id)) kept.push(...(await reviseCall(context, step, revisions)));
    else {
      tell(context.task, TOLD.skippedAfterRejection(step.title));
      context.services.emit(stepEvent(step, 'skipped'));
    }
  }
  return kept;
}

function recordConsent({ services }: Context, phase: Approving, answer: ApprovalAnswer): void {
  for (const check of phase.checks) {
    const item = phase.approval.items.find(
      (each) => each.kind === 'command' && sameCommand(check, each.command) && !each.isCheck,
    );
    const revision = answer.revisions[keyOf(check)];
    const declined = !answer.accept || revision === null || (item && answer.revisions[item.id] === null);
    services.verification.noteConsent(check, declined ? null : (revision ?? check.command));
  }
}

async function storeGrants({ task, services }: Context, phase: Approving, answer: ApprovalAnswer) {
  const skipped = skippedItems(phase.approval.items, (id) => answer.revisions[id] === null);
  const grants: Grant[] = Object.entries(phase.grants).flatMap(([itemId, granted]) =>
    answer.revisions[itemId] === undefined && !skipped.includes(itemId) ? granted : [],
  );
  if (answer.scope === 'task') task.grants.push(...grants);
  if (answer.scope === 'project') await services.permits.grantInProject(grants);
  if (answer.scope === 'project-commands')
    await services.permits.grantInProject(grants.filter((grant) => grant.class === 'command'));
}

export async function auditAnswer(
  { services }: Context,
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
    await services.permits.audit(
      call,
      answer.accept && answer.revisions[item.id] !== null ? 'approved' : 'rejected',
    );
  }
}

/** The phase that follows an accepted card, or a declined one that held only checks. */
export async function proceed(context: Context, phase: Approving, answer: ApprovalAnswer) {
  const { next } = phase;
  // Declining the run before the first request must not rule out the checks after it.
  if (answer.accept || next.kind === 'verifying') recordConsent(context, phase, answer);
  if (answer.accept) await storeGrants(context, phase, answer);
  if (next.kind === 'team') return { ...next, team: { ...next.team, answer } };
  if (!answer.accept) return next.kind === 'preparing' ? ({ kind: 'ready', cause: 'user' } as const) : next;
  if (next.kind !== 'running') return next;
  return {
    ...next,
    run: { ...next.run, steps: await reviseSteps(context, phase, answer.revisions) },
  };
}
