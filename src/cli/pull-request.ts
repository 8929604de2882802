import { findTaskId } from '../app/intents/history';
import { proposePullRequest } from '../app/intents/publish';
import { FreeCodeError } from '../domain/errors';
import { attend } from './attend';
import { EXIT } from './exit-codes';
import { type CommonOptions, withSession } from './open';
import { warn } from './output';

export function pullRequest(options: CommonOptions): Promise<number> {
  return withSession({ ...options, indexOnDemand: true }, async (session) => {
    const { parts } = session;
    const { task } = await parts.desk.show(await parts.desk.load(await findTaskId(parts, 'last')));
    // The one confirmation must not also answer the task's own card.
    if (task.phase.kind === 'approving')
      throw new FreeCodeError(
        'usage',
        'The last task waits for an approval. Go on with: freecode exec --resume last',
      );
    return attend(session, options, async ({ untilRest }) => {
      await proposePullRequest(parts);
      await untilRest();
      if (!session.state().task?.approval) return EXIT.done;
      warn('Nothing was pushed. To confirm, add --yes.');
      return EXIT.waiting;
    });
  });
}
