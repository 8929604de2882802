import { beginWork, deliver } from '../../agent/messages';
import type { PromptSources } from '../../agent/ports';
import { compilePrompt } from '../../agent/prompt/compile';
import type { CompiledPrompt } from '../../domain/context';
import { newTask } from '../../domain/task';
import { DEFAULT_PROFILE } from '../../llm/catalog';
import { createToolbox } from '../../tools/toolbox';
import type { Core } from '../project/project';
import { type OpenTask, promptSources } from '../tasks/open-task';
import { toolingFor } from '../tasks/tooling';

/** Lends the sources of the open task, or of one that is never stored. */
export async function withSources<T>(
  core: Core,
  open: OpenTask | undefined,
  use: (sources: PromptSources) => Promise<T>,
) {
  if (open) return use(open.runner.services);
  const toolbox = await createToolbox(toolingFor(core, core.bench, { id: 'preview', grants: [] }).services);
  try {
    return await use(promptSources(core, core.bench, toolbox));
  } finally {
    await toolbox.dispose();
  }
}

/** The next prompt, compiled from a copy of the task. */
export function previewPrompt(
  core: Core,
  open: OpenTask | undefined,
  draft: string,
): Promise<CompiledPrompt> {
  return withSources(core, open, async (sources) => {
    const now = core.host.clock.now();
    const task = open ? structuredClone(open.task) : newTask('preview', core.folder, now);
    if (draft.trim() && task.phase.kind === 'ended' && task.phase.result.status === 'done') beginWork(task);
    for (const text of [...task.inbox.map((message) => message.text), draft]) {
      if (text.trim()) await deliver(task, sources, text, now);
    }
    const profile = (await core.scheduler.status())[0]?.profile ?? DEFAULT_PROFILE;
    return (await compilePrompt(task, sources, profile)).compiled;
  });
}
