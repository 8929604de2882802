import { describeUndo, noteUndone } from '../app/intents/undo';
import { messageOf } from '../domain/errors';
import { EXIT } from './exit-codes';
import { type CommonOptions, withSession } from './open';
import { warn } from './output';

/** Takes back the newest task that still has changes in the project. */
export function undo(options: CommonOptions & { force?: boolean }): Promise<number> {
  const briefly = { ...options, indexOnDemand: true, skipsSessionHooks: true };
  return withSession(briefly, async ({ parts: { core, desk } }) => {
    for (const { id } of await core.tasks.all()) {
      const outcome = await core.bench.edits.undo(id, { force: options.force });
      if (outcome.kind === 'nothing') continue;
      if (outcome.kind === 'conflict') {
        warn(`${describeUndo(outcome)} To do so, add --force.`);
        return EXIT.failed;
      }
      console.log(describeUndo(outcome));
      // The files are back even if a window holds the task.
      await desk
        .load(id)
        .then((open) => noteUndone(open, outcome, true))
        .catch((error) => core.log.warn(messageOf(error)));
      return EXIT.done;
    }
    console.log(describeUndo({ kind: 'nothing' }));
    return EXIT.done;
  });
}
