import { FreeCodeError } from '../../domain/errors';
import { PROVE_IT } from '../../verify/intent';
import type { Verification } from '../../verify/verification';
import { type Asking, taskOf } from '../services';
import { type Sending, sendMessage } from './send';

function finishedTask(asking: Asking) {
  const open = taskOf(asking);
  const { phase } = open.task;
  if (phase.kind !== 'ended' || phase.result.status !== 'done')
    throw new FreeCodeError('usage', 'This task has no verdict yet.');
  return open;
}

const rejudging = (note: (verification: Verification) => unknown) => async (asking: Asking) => {
  const { verification, runner } = finishedTask(asking);
  await note(verification);
  await runner.rejudge();
};

export const markFailuresKnown = rejudging((verification) => verification.markFailuresKnown());
export const acceptTestChanges = rejudging((verification) => verification.acceptTestChanges());
export const runTheRest = rejudging((verification) => verification.liftBudget());

export function prove(asking: Asking<Sending>): Promise<void> {
  finishedTask(asking);
  return sendMessage(asking, PROVE_IT);
}
