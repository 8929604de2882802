import { messageOf } from '../domain/errors';
import type { NewFact } from '../domain/memory';
import type { TaskServices } from './ports';

export type Remembering = 'memory' | 'settings' | 'log';

/** For what FreeCode finds out by itself. A fact that memory refuses is not worth losing the task over. */
export async function remember(
  { memory, settings, log }: Pick<TaskServices, Remembering>,
  facts: NewFact[],
): Promise<void> {
  const tightened = settings().approval.tighten.memory !== undefined;
  for (const fact of facts) {
    // A model's fact has been before the policy. Nobody is asked about the others.
    if (!tightened || fact.source === 'model')
      await memory.add(fact).catch((error: unknown) => log.warn(messageOf(error)));
  }
}
