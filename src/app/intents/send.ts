import { MAX_CANDIDATES } from '../../agent/team/roster';
import { newTeam } from '../../agent/team/team-run';
import { FreeCodeError } from '../../domain/errors';
import { askGit } from '../../platform/git';
import { newId } from '../../platform/hash';
import type { SessionParts } from '../parts';

export const NO_PROVIDER =
  'No model is set up. Choose a provider in the panel, set APIFREELLM_API_KEY, or add [[providers]] to the settings file.';

/** Refuses, before anything is stored, what could not be sent. */
export async function assertReady({ core }: Pick<SessionParts, 'core'>): Promise<void> {
  await core.reloadSettings();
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

/** The settings are read again first: they are what the user mends while a task is paused. */
export async function resumeTask(parts: SessionParts): Promise<void> {
  await assertReady(parts);
  await parts.desk.require().runner.resume();
}

async function assertSandboxable({ core }: SessionParts, text: string): Promise<void> {
  if (!text.trim()) throw new FreeCodeError('usage', 'Say what you want done after the command.');
  await assertReady({ core });
  if ((await askGit(core.folder, ['rev-parse', '--git-dir'])) === undefined) {
    throw new FreeCodeError(
      'usage',
      'A sandbox needs a git repository. Run `git init` in the project first.',
    );
  }
}

export async function startInSandbox(parts: SessionParts, text: string): Promise<void> {
  await assertSandboxable(parts, text);
  await parts.desk.create({ sandboxId: newId() });
  await sendMessage(parts, text);
}

export async function startTeam(
  parts: SessionParts,
  text: string,
  candidates: number,
  tryAll: boolean,
): Promise<void> {
  if (candidates < 1 || candidates > MAX_CANDIDATES)
    throw new FreeCodeError('usage', `A team has 1 to ${MAX_CANDIDATES} candidates.`);
  await assertSandboxable(parts, text);
  if (parts.core.mode() === 'plan')
    throw new FreeCodeError(
      'usage',
      'A team run edits and runs checks, which plan-only mode does not allow.',
    );
  const { runner } = await parts.desk.create();
  await runner.write(text.trim(), newTeam(candidates, tryAll));
}
