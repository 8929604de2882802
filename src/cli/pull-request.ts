import { FreeCodeError } from '../domain/errors';
import { attend } from './attend';
import { EXIT } from './exit-codes';
import type { CommonOptions } from './open';
import { withSession } from './open';
import { warn } from './output';

export function pullRequest(options: CommonOptions & { without?: string[] }): Promise<number> {
  return withSession({ ...options, indexOnDemand: true }, async (session) => {
    const task = await session.showTask('last');
    if (task.phase.kind === 'approving')
      throw new FreeCodeError(
        'usage',
        'The last task waits for an approval. Go on with: freecode exec --resume last',
      );
    return attend(session, options, async ({ answerPending }) => {
      await session.dispatch({ type: 'pullRequest', without: options.without });
      if (await answerPending()) return EXIT.done;
      warn(
        session.state().task?.approval?.needsPerson
          ? 'Nothing was pushed, since your own lines would go too. Decide in a terminal, or add --without FILE.'
          : 'Nothing was pushed. To confirm, add --yes.',
      );
      return EXIT.waiting;
    });
  });
}
