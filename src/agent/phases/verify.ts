import type { Conclusion, Mend } from '../../domain/checks';
import type { NewFact } from '../../domain/memory';
import { listOf } from '../../domain/phrases';
import { goalOf, newPlanRun, type Phase, type WorkingPhase } from '../../domain/task';
import type { Verification } from '../../verify/verification';
import { withApproval } from '../approval/ask';
import type { LoopContext } from '../context';
import { finish } from '../endings';
import { type Exemplifying, runExampleAgain } from '../example/run';
import { noteAttempt, noteFailure } from '../loop-guard';
import { resolvedFiles } from '../prompt/jobs/conflicts';
import { noteDone, reportChecks, retractCheckReport } from '../prompt/next-prompt';
import { DONE } from '../prompt/wording';
import type { Remembering } from '../remember';
import { remember } from '../remember';
import { scopeOf } from '../steps';

type Context = LoopContext<Exemplifying | 'clock' | 'redactor' | 'mode' | Remembering>;

/** Commands that proved to work, and what mended a failure, are worth knowing in the next task. */
async function whatWorked(verification: Verification, fixed: string[]): Promise<NewFact[]> {
  const commands = (await verification.currentRuns())
    .filter(({ outcome, check }) => outcome === 'passed' && check.kind === 'test')
    .map(({ check }) => `\`${check.command}\` runs the tests${check.folder && ` in ${check.folder}`}.`);
  // A page script is the task's own, and no later task meets it.
  const tests = fixed.filter((name) => !name.startsWith('page: '));
  const text = `${listOf(tests, 3)} failed, and changing ${listOf(await verification.changedPaths(), 5)} fixed it.`;
  return [
    ...[...new Set(commands)].map((text): NewFact => ({ kind: 'command', source: 'check', text })),
    ...(tests.length > 0 ? [{ kind: 'fix', source: 'check', text } as const] : []),
  ];
}

/** Mends are a change set like any other: judged by the policy, shown, and undone with the rest. */
async function proposeMend({ services }: Context, { files, by, question }: Mend): Promise<Phase> {
  const actions = files.map(({ path, after }) =>
    after === null
      ? ({ type: 'delete', file: path } as const)
      : ({ type: 'create', file: path, content: after } as const),
  );
  const [step] = await services.toolbox.prepare(actions, new Set(files.map(({ path }) => path)));
  if (step?.kind !== 'changes') return { kind: 'verifying' };
  const allowed = step.set.files.filter(
    ({ path, before }) =>
      step.decisions[path]?.verdict !== 'deny' &&
      files.some((file) => file.path === path && file.before === before),
  );
  if (allowed.length === 0) return { kind: 'verifying' };
  const set = { ...step.set, files: allowed, failures: [], notes: [], mendedBy: listOf(by) };
  const decisions = Object.fromEntries(
    Object.entries(step.decisions).filter(([path]) => allowed.some((file) => file.path === path)),
  );
  services.verification.noteMend(set.id);
  const run = {
    ...newPlanRun('done', 'continue'),
    steps: [{ ...step, set, decisions }],
    isMend: true as const,
  };
  const next = { kind: 'running', run } as const;
  if (!question) return withApproval(services, `Accept these mends? (${listOf(by)})`, next, []);
  const item = { ...question, id: set.id, reason: '' };
  const offer = await withApproval(services, 'Keep only the part that is proved?', next, [], item);
  return offer.kind === 'approving' ? { ...offer, approval: { ...offer.approval, isOptional: true } } : offer;
}

async function conclude(context: Context, conclusion: Conclusion): Promise<Phase> {
  const { task, services } = context;
  const { proof, reason, needsNoProof, offers, remaining, fixed } = conclusion;
  const verified = proof === 'proved';
  retractCheckReport(task);
  if (verified) await remember(services, await whatWorked(services.verification, fixed));
  const changed = await services.verification.changedPaths();
  const resolved = task.sandboxId ? [] : await resolvedFiles(services, changed);
  const outputs = await runExampleAgain(context, changed.length > 0);
  const evidence = { ...conclusion.evidence, lines: [...conclusion.evidence.lines, ...outputs] };
  return finish(
    context,
    {
      status: 'done',
      verified,
      proof,
      reason,
      evidence,
      needsNoProof: needsNoProof || services.mode() === 'plan',
    },
    { offers: resolved.length > 0 ? ['stage-resolved', ...offers] : offers, remaining },
  );
}

/** Checks the model's claim that it is done. */
export async function verify(
  context: Context,
  phase: Extract<WorkingPhase, { kind: 'verifying' }>,
): Promise<Phase> {
  const { task, services, signal } = context;
  const { verification } = services;
  const checks = (await verification.changed()).length > 0 ? await verification.checks(signal) : [];
  const next = await withApproval(services, 'Run the checks?', phase, checks);
  if (next.kind === 'approving') return next;

  const verdict = await verification.judgeDone({ goal: goalOf(task), checks }, scopeOf(context));
  if (verdict.kind === 'again') return phase;
  if (verdict.kind === 'mend') return proposeMend(context, verdict.mend);
  if (verdict.kind === 'end') {
    const isOpen = task.turn.ranInPart && verdict.conclusion.proof !== 'proved';
    task.turn.ranInPart = false;
    return isOpen ? { kind: 'ready', cause: 'step-failed' } : conclude(context, verdict.conclusion);
  }
  const { failures, text } = verdict.objection;
  noteAttempt(task.turn, failures);
  noteFailure(task.turn, failures, { ofChecks: true });
  noteDone(task, DONE.checksFailed(failures));
  reportChecks(task, text);
  return { kind: 'ready', cause: 'checks-failed' };
}
