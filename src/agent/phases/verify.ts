import type { NewFact } from '../../domain/memory';
import { listOf } from '../../domain/phrases';
import type { Phase, WorkingPhase } from '../../domain/task';
import type { Verification } from '../../verify/verification';
import { withApproval } from '../approval/ask';
import type { LoopContext } from '../context';
import { finish } from '../endings';
import { noteAttempt, noteFailure } from '../loop-guard';
import { noteDone, reportChecks, retractCheckReport } from '../prompt/next-prompt';
import { DONE } from '../prompt/wording';
import type { Remembering } from '../remember';
import { remember } from '../remember';
import { scopeOf } from '../steps';

type Context = LoopContext<'verification' | 'toolbox' | 'permits' | 'emit' | 'clock' | Remembering>;

/** Commands that proved to work, and what mended a failure, are worth knowing in the next task. */
async function whatWorked(verification: Verification): Promise<NewFact[]> {
  const runs = await verification.currentRuns();
  const fixed = verification.baseline
    .flatMap((run) => run.failures)
    .filter((name) => !runs.some((run) => run.failures.includes(name)));
  const facts = runs
    .filter(({ outcome, check }) => outcome === 'passed' && check.kind === 'test')
    .map(
      ({ check }): NewFact => ({
        kind: 'command',
        source: 'check',
        text: `\`${check.command}\` runs the tests${check.folder && ` in ${check.folder}`}.`,
      }),
    );
  if (fixed.length === 0) return facts;
  const text = `${listOf(fixed, 3)} failed, and changing ${listOf(await verification.changedPaths(), 5)} fixed it.`;
  return [...facts, { kind: 'fix', source: 'check', text }];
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

  const verdict = await verification.judgeDone(checks, scopeOf(context));
  if (verdict.kind === 'end') {
    const { verified, reason, offer, remaining } = verdict;
    retractCheckReport(task);
    if (verified) await remember(services, await whatWorked(verification));
    return finish(context, { status: 'done', verified, reason }, { offers: offer ? [offer] : [], remaining });
  }
  noteAttempt(task.turn, verdict.failures);
  noteFailure(task.turn, verdict.failures);
  noteDone(task, DONE.checksFailed(verdict.failures));
  reportChecks(task, verdict.evidence);
  return { kind: 'ready', cause: 'checks-failed' };
}
