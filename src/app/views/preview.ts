import { beginWork, deliver } from '../../agent/messages';
import type { PromptSources } from '../../agent/ports';
import { compilePrompt } from '../../agent/prompt/compile';
import type { CompiledPrompt } from '../../domain/context';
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
  const tools = toolServicesFor(services, workingCopy, { id: 'preview', mode, grants: () => [] });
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

/** The next prompt of the task on show, compiled from a copy of it. */
export function previewPrompt(
  services: Uses<Previewing | 'scheduler'>,
  draft: string,
): Promise<CompiledPrompt> {
  const { tasks, host, folder, scheduler } = services;
  const open = tasks.current;
  return withSources(services, open, async (sources) => {
    const now = host.clock.now();
    const task = structuredClone(open?.task ?? { ...newTask('preview', folder, now), ...tasks.nextChoices });
    if (draft.trim() && task.phase.kind === 'ended' && task.phase.result.status === 'done') beginWork(task);
    for (const text of [...task.inbox.map((message) => message.text), draft]) {
      if (text.trim()) await deliver(task, sources, text, now);
    }
    const profile = (await scheduler.status())[0]?.profile ?? DEFAULT_PROFILE;
    return (await compilePrompt(task, sources, profile)).compiled;
  });
}
