import type { Check, CheckRun } from '../../domain/checks';
import { outlineOfCall } from '../../domain/step-event';
import type { JudgedCheck, RunScope } from '../ports';
import { readCheckRun } from './read-run';

export const keyOf = (check: Check) => `${check.folder}: ${check.command}`;

export const runOf = (runs: readonly CheckRun[], check: Check) =>
  runs.find((run) => keyOf(run.check) === keyOf(check));

export const isConclusive = ({ outcome }: CheckRun) => outcome === 'passed' || outcome === 'failed';

export async function runCheck(
  { check, step }: JudgedCheck,
  stage: 'before' | 'after',
  scope: RunScope,
): Promise<CheckRun> {
  const { signal, emit } = scope;
  signal.throwIfAborted();
  const event = { type: 'step', step: outlineOfCall(step), check: { stage } } as const;
  emit({ ...event, state: 'running' });
  const result = await scope.run(step, stage === 'before' ? 'nothing' : 'as-check');
  if (signal.aborted) emit({ ...event, state: 'skipped', interrupted: 'stopped' });
  signal.throwIfAborted();
  const run: CheckRun = result.command
    ? readCheckRun(check, result.command)
    : { check, outcome: 'cannot-start', failures: [], passes: [], digest: result.text, milliseconds: 0 };
  emit({ ...event, state: run.outcome === 'passed' ? 'ok' : 'failed', result, check: { stage, run } });
  return run;
}
