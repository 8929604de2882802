import { applySandbox, discardSandbox } from '../app/intents/sandbox';
import type { OpenSession } from '../app/session';
import { FreeCodeError } from '../domain/errors';
import { attend } from './attend';
import { EXIT } from './exit-codes';
import { type CommonOptions, withSession } from './open';
import { renderDiff } from './render';

const ACTIONS = {
  apply: ({ parts }: OpenSession) => applySandbox(parts),
  discard: ({ parts }: OpenSession) => discardSandbox(parts),
  diff: async (session: OpenSession) =>
    console.log((await session.changes()).map(renderDiff).join('\n') || 'The sandbox has no changes.'),
};

export function onLastSandbox(action: keyof typeof ACTIONS, options: CommonOptions): Promise<number> {
  return withSession({ ...options, indexOnDemand: true, skipsSessionHooks: true }, async (session) => {
    const { core, desk } = session.parts;
    const task = (await core.tasks.all()).find(({ sandboxId }) => sandboxId !== undefined);
    if (!task)
      throw new FreeCodeError(
        'not-found',
        'This folder has no sandbox. Start one with: freecode exec --sandbox TASK',
      );
    await desk.show(await desk.load(task.id));
    return attend(session, {}, async () => {
      await ACTIONS[action](session);
      await desk.chat.flushed();
      return EXIT.done;
    });
  });
}
