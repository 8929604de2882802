import path from 'node:path';
import type { PromptSources } from '../../agent/ports';
import { tell } from '../../agent/prompt/next-prompt';
import { TaskRunner } from '../../agent/runner';
import { FreeCodeError } from '../../domain/errors';
import { type Disposable, DisposableStore } from '../../domain/lifecycle';
import { Queue } from '../../domain/queue';
import { isResting, type Task, teamOf } from '../../domain/task';
import type { Toolbox } from '../../domain/tools';
import { grantWarning } from '../../policy/grants';
import { appendChat, readChat } from '../../storage/chat-file';
import { claim } from '../../storage/ownership';
import { createToolbox } from '../../tools/toolbox';
import { ChatLog } from '../chat/chat-log';
import { followCommands, withoutLiveCommands } from '../chat/live-commands';
import type { Core } from '../project/project';
import { projectRecords } from '../project/project-records';
import type { WorkingCopy } from '../project/working-copy';
import { openSandboxCopy } from './sandbox-copy';
import { createCrew } from './team-members';
import { toolingFor } from './tooling';

/** A task that this process owns, with everything that it holds. */
export interface OpenTask extends Disposable {
  task: Task;
  runner: TaskRunner;
  chat: ChatLog;
  bench: WorkingCopy;
  /** The undo that later edits stood in the way of, until the user forces it. */
  blockedUndo?: { changeSetId?: string };
}

export function promptSources(core: Core, bench: WorkingCopy, toolbox: Toolbox): PromptSources {
  return {
    workspace: bench.workspace,
    editor: bench.editor,
    compiler: bench.compiler,
    toolbox,
    memory: core.memory,
    redactor: core.redactor,
    shell: core.commands.shell,
    settings: () => core.settings.current,
    mode: core.mode,
    marks: () => core.switches,
  };
}

/** Saves one at a time, with the chat stored first, so that no saved state is ahead of its cards. */
function saver(core: Core, chat: ChatLog): (task: Task) => Promise<void> {
  const queue = new Queue();
  let listed = '';
  const save = (task: Task) =>
    queue.run(async () => {
      await chat.flushed();
      task.updatedAt = core.host.clock.now();
      await core.tasks.save(task);
      const standing = JSON.stringify([
        task.title,
        task.sandboxId,
        teamOf(task.phase)?.id,
        isResting(task.phase) && task.phase.kind,
      ]);
      if (standing !== listed) await core.tasks.updateListing(task);
      listed = standing;
    });
  return (task) => save(task).finally(() => core.changed.emit());
}

async function assemble(core: Core, owned: DisposableStore, id: string, fresh?: Task): Promise<OpenTask> {
  const { host, log } = core;
  const folder = core.tasks.folderOf(id);
  owned.add(await claim(folder));
  const task = fresh ?? (await core.tasks.load(id));
  if (!task) throw new FreeCodeError('usage', `There is no task "${id}" in this folder.`);
  const chat = new ChatLog(core, withoutLiveCommands(await readChat(folder)), (item) =>
    appendChat(folder, item),
  );
  owned.add({ dispose: () => chat.flushed() });
  owned.add(followCommands(core, task, chat));

  const save = saver(core, chat);
  // Listed first, so that no other process takes the new sandbox for an orphan.
  if (fresh?.sandboxId) await save(task);
  const bench = task.sandboxId
    ? owned.add(await openSandboxCopy(core, task, task.sandboxId, path.join(folder, 'sandbox')))
    : core.bench;
  const { guard, permissions, services } = toolingFor(core, bench, task);
  const toolbox = owned.add(await createToolbox(services));
  if (!host.skipsSessionHooks) {
    const greeting = await guard.session('SessionStart');
    owned.add({ dispose: async () => void (await guard.session('SessionEnd')) });
    if (greeting.trim()) tell(task, greeting, 'session-start');
  }
  const runner: TaskRunner = new TaskRunner(task, {
    ...promptSources(core, bench, toolbox),
    edits: bench.edits,
    tree: bench.tree,
    commands: core.commands,
    scheduler: core.scheduler,
    project: projectRecords(core.database, core.folder, host.clock),
    chat,
    outputs: services.outputs,
    audit: guard.answered,
    tracer: core.tracer,
    clock: host.clock,
    log,
    waitForQuota: host.attendance === 'panel',
    leaks: bench.sandbox?.leaks ?? [],
    async whyDenied(command) {
      const real = toolingFor({ ...core, mode: () => 'ask' }, bench, task).guard;
      const { verdict, reason } = await real.decide(
        { name: 'dry-run', arguments: { command } },
        { class: 'command', command },
      );
      return verdict === 'deny' ? reason : undefined;
    },
    grantWarning: async (grants) =>
      grantWarning(await permissions(), grants, core.settings.current.approval.allowCommands),
    save,
    crew: createCrew(core, task, () => runner.services),
    firstReady: false,
    report: (event) => host.report?.(event),
  });
  owned.add(runner.progress.onChange(() => core.changed.emit()));
  owned.add(runner);
  return { task, runner, chat, bench, dispose: () => owned.dispose() };
}

/** Takes ownership of a stored task, or of a `fresh` one. It does not start it. */
export function openTask(core: Core, id: string, fresh?: Task): Promise<OpenTask> {
  return DisposableStore.build((owned) => assemble(core, owned, id, fresh));
}
