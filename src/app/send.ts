import { FreeCodeError } from '../domain/errors';
import type { SessionParts } from './parts';

export const NO_PROVIDER =
  'No model is set up. Choose a provider in the panel, set APIFREELLM_API_KEY, or add [[providers]] to the settings file.';

/** Refuses, before anything is stored, what could not be sent. */
export async function assertReady({ core }: Pick<SessionParts, 'core'>): Promise<void> {
  await core.settings.reload();
  await core.providers.reload();
  core.settings.assertValid();
  if (core.providers.active().length === 0) throw new FreeCodeError('settings', NO_PROVIDER);
}

export async function sendMessage(parts: SessionParts, text: string): Promise<void> {
  if (!text.trim()) throw new FreeCodeError('usage', 'The message is empty. Say what you want done.');
  await assertReady(parts);
  const { task, runner } = parts.desk.current ?? (await parts.desk.create());
  parts.confirmations.withdraw(task.id);
  await runner.write(text.trim());
}
