import { messageOf } from '../domain/errors';
import type { Fact } from '../domain/memory';
import type { TaskServices } from './ports';

/** A fact that memory refuses is not worth losing the task over. */
export async function remember(
  { memory, log }: TaskServices,
  fact: Pick<Fact, 'kind' | 'text' | 'source'>,
): Promise<void> {
  await memory.add(fact).catch((error: unknown) => log.warn(messageOf(error)));
}
