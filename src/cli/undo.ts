import type { Direction } from '../app/intents/undo';
import { describeRevert } from '../app/intents/undo';
import type { RevertChoices } from '../app/intents/undo-newest';
import { makeVisible } from '../domain/visible';
import { EXIT } from './exit-codes';
import type { CommonOptions } from './open';
import { withSession } from './open';
import { warn } from './output';
import { plain } from './render';

const quoted = (title: string) => `"${makeVisible(title)}"`;

export function revert(
  direction: Direction,
  options: CommonOptions & RevertChoices & { task?: string },
): Promise<number> {
  return withSession(
    { ...options, indexOnDemand: true, skipsSessionHooks: true },
    async ({ revertTarget, revertTask }) => {
      const target = await revertTarget(direction, options.task);
      if (target.kind !== 'task') {
        console.log(describeRevert(direction, { kind: 'nothing' }));
        if (target.kind === 'none') return EXIT.done;
        console.log(`The newest task, ${quoted(target.title)}, ${target.why}.`);
        if (target.older)
          console.log(
            `To undo the earlier ${quoted(target.older.title)}: freecode undo --task ${target.older.id}`,
          );
        return EXIT.done;
      }
      console.log(`${direction === 'undo' ? 'Undoing' : 'Redoing'} ${quoted(target.title)}.`);
      const outcome = await revertTask(target.id, direction, options);
      const text = plain(describeRevert(direction, outcome));
      if (outcome.kind === 'conflict') warn(`${text} To do so, add --force.`);
      else console.log(text);
      return outcome.kind === 'conflict' ? EXIT.failed : EXIT.done;
    },
  );
}
