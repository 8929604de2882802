import { findTaskId } from '../app/history';
import { proposePullRequest } from '../app/publish';
import { attend } from './attend';
import { EXIT } from './exit-codes';
import { type CommonOptions, warn, withSession } from './open';

export function pullRequest(options: CommonOptions): Promise<number> {
  return withSession(options, async (session) => {
    const { parts } = session;
    await parts.desk.show(await parts.desk.load(await findTaskId(parts, 'last')));
    return attend(session, options, async ({ untilRest }) => {
      await proposePullRequest(parts);
      await untilRest();
      if (!session.state().task?.approval) return EXIT.done;
      warn('Nothing was pushed. To confirm, add --yes.');
      return EXIT.waiting;
    });
  });
}
