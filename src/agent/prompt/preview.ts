import type { CompiledPrompt } from '../../domain/context';
import type { ProviderProfile } from '../../domain/providers';
import type { Task } from '../../domain/task';
import { beginWork, deliver } from '../messages';
import type { PromptSources } from '../ports';
import { compilePrompt } from './compile';

/** The task's next prompt, compiled from a copy of it, with `draft` as one more message. */
export async function previewOf(
  original: Task,
  sources: PromptSources,
  profile: ProviderProfile,
  now: number,
  draft = '',
): Promise<CompiledPrompt> {
  const task = structuredClone(original);
  if (draft.trim() && task.phase.kind === 'ended' && task.phase.result.status === 'done')
    await beginWork(task, sources);
  for (const text of [...task.inbox.map((message) => message.text), draft]) {
    if (text.trim()) await deliver(task, sources, text, now);
  }
  return (await compilePrompt(task, sources, profile)).compiled;
}
