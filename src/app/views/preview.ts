import type { PromptSources } from '../../agent/ports';
import { previewOf } from '../../agent/prompt/preview';
import type { CompiledPrompt } from '../../domain/context';
import { FreeCodeError } from '../../domain/errors';
import { newTask } from '../../domain/task';
import { DEFAULT_PROFILE } from '../../llm/catalog';
import { createToolbox } from '../../tools/toolbox';
import type { Uses } from '../services';
import { modeOf } from '../tasks/mode';
import type { OpenTask } from '../tasks/open-task';
import { promptSources } from '../tasks/task-runner';
import type { Tooling } from '../tasks/tooling';
import { toolServicesFor } from '../tasks/tooling';

export type Previewing = Tooling | 'workingCopy' | 'tasks';

/** Lends the sources of the open task, or of one that is never stored. */
export async function withSources<T>(
  services: Uses<Previewing>,
  open: OpenTask | undefined,
  use: (sources: PromptSources) => Promise<T>,
) {
  if (open) return use(open.runner.services);
  const { workingCopy, tasks } = services;
  const mode = () => modeOf(services, tasks.nextChoices);
  const tools = toolServicesFor(services, workingCopy, {
    id: 'preview',
    mode,
    grants: () => [],
    excluded: () => tasks.nextChoices.excluded,
  });
  const toolbox = await createToolbox(tools);
  try {
    return await use({
      ...promptSources(services, workingCopy, tools),
      toolbox,
      mode,
      lastCommand: () => undefined,
    });
  } finally {
    await toolbox.dispose();
  }
}

/** In a team run it is a member's. */
function requestToPaste({ tasks: { current }, paste }: Uses<'tasks' | 'paste'>) {
  return current && paste.isAwaited(current.task.id) ? current.runner.progress.current.request : undefined;
}

/** The next prompt of the task on show. While one waits to be copied, it is that one, which holds no draft. */
export async function previewPrompt(
  services: Uses<Previewing | 'scheduler' | 'paste'>,
  draft: string,
): Promise<CompiledPrompt> {
  const { tasks, host, folder, scheduler } = services;
  const waiting = requestToPaste(services);
  if (waiting) return waiting.preview();
  const open = await tasks.currentOnceOpen();
  const now = host.clock.now();
  const task = open?.task ?? { ...newTask('preview', folder, now), ...tasks.nextChoices };
  const profile = (await scheduler.status())[0]?.profile ?? DEFAULT_PROFILE;
  return withSources(services, open, (sources) => previewOf(task, sources, profile, now, draft));
}

export async function copyPrompt(services: Uses<'tasks' | 'paste'>): Promise<string> {
  const taskId = services.tasks.current?.task.id;
  const waiting = requestToPaste(services);
  if (!waiting || !taskId) throw new FreeCodeError('conflict', 'No prompt is waiting for a reply.');
  const prompt = await waiting.renew();
  services.paste.noteCopied(taskId, prompt);
  return prompt;
}
