import { describeUndo } from '../app/undo';
import { EXIT } from './exit-codes';
import { type CommonOptions, warn, withSession } from './open';

/** Takes back the newest task that still has changes in the project. */
export function undo(options: CommonOptions & { force?: boolean }): Promise<number> {
  return withSession(options, async ({ parts: { core } }) => {
    for (const { id } of await core.tasks.all()) {
      const outcome = await core.bench.edits.undo(id, { force: options.force });
      if (outcome.kind === 'nothing') continue;
      if (outcome.kind === 'conflict') {
        warn(`${describeUndo(outcome)} To do so, add --force.`);
        return EXIT.failed;
      }
      console.log(describeUndo(outcome));
      return EXIT.done;
    }
    console.log(describeUndo({ kind: 'nothing' }));
    return EXIT.done;
  });
}
