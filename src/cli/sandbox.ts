import { FreeCodeError } from '../domain/errors';
import { attend } from './attend';
import { EXIT } from './exit-codes';
import type { CommonOptions } from './open';
import { withSession } from './open';
import { atTerminal } from './output';
import { renderDiff } from './render';

export function onLastSandbox(action: 'diff' | 'apply' | 'discard', options: CommonOptions): Promise<number> {
  return withSession({ ...options, indexOnDemand: true, skipsSessionHooks: true }, async (session) => {
    if (!(await session.showSandbox()))
      throw new FreeCodeError(
        'not-found',
        'This folder has no sandbox. Start one with: freecode exec --sandbox TASK',
      );
    if (action === 'diff') {
      console.log((await session.changes()).map(renderDiff).join('\n') || 'The sandbox has no changes.');
      return EXIT.done;
    }
    // In a script the command itself is the answer.
    return attend(session, { yes: options.yes || !atTerminal() }, async ({ answerPending }) => {
      await session.dispatch({ type: 'takeOffer', offer: `${action}-sandbox` });
      await answerPending();
      return EXIT.done;
    });
  });
}
