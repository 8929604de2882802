import { readdir, rm } from 'node:fs/promises';
import path from 'node:path';
import type { Terms } from '../../domain/backlog';
import type { FileChange } from '../../domain/changes';
import { FreeCodeError, hasCode } from '../../domain/errors';
import { DisposableStore, Emitter } from '../../domain/lifecycle';
import { listOf } from '../../domain/phrases';
import type { Sandboxes } from '../../domain/sandbox';
import { newTask } from '../../domain/task';
import { createSandboxes } from '../../edits/sandbox/sandboxes';
import { createCommands } from '../../platform/commands/runner';
import { hashOf } from '../../platform/hash';
import { unlessMissing } from '../../platform/private-files';
import { claim } from '../../storage/ownership';
import { TaskStore } from '../../storage/task-store';
import { sameCommand } from '../../verify/checks/commands';
import type { ProjectServices } from '../project/project';
import { type OpenTask, openTask } from '../tasks/open-task';
import { openGate, type Wish } from './gate';
import { afterNewerTests } from './new-tests';

/** The backlog's tasks are not in History. */
const UNLISTED = { get: async () => undefined, all: async () => new Map(), update: async () => undefined };

const MODES = { settings: undefined, checks: 'ask', automatic: 'auto', all: 'auto' } as const;

export interface Visit {
  open: OpenTask;
  /** Lets the loop run until it wishes for a request, or rests with nothing that the terms can answer. */
  advance(): Promise<Wish | undefined>;
}

/** Yes, no, or undefined where it takes the user. */
async function answerTo({ task: { phase }, runner }: OpenTask, { allows }: Terms) {
  if (phase.kind !== 'approving' || phase.approval.needsPerson) return undefined;
  if (phase.approval.isOptional) return false;
  for (const item of allows === 'all' ? [] : phase.approval.items.filter(({ allowed }) => !allowed)) {
    if (item.kind !== 'command') return undefined;
    const { command, isCheck } = item;
    if (allows !== 'settings' && (isCheck || phase.checks.some((check) => sameCommand(check, command))))
      continue;
    // The card may be from a run with other terms.
    const { decision } = await runner.services.toolbox.prepareCall({ name: 'shell', arguments: { command } });
    if (decision.verdict !== 'allow') return undefined;
  }
  return true;
}

/** Writes a shelf into a task's sandbox, merged with what the project has become since. */
export async function restore({ changes, copy }: OpenTask, files: FileChange[]): Promise<void> {
  if (files.length === 0) return;
  const id = hashOf(JSON.stringify(files)).slice(0, 16);
  const outcome = await changes.apply({
    id,
    files: await afterNewerTests(copy.workspace, files),
    failures: [],
    notes: [],
  });
  if (outcome.kind === 'failed') throw new FreeCodeError('storage', outcome.reason);
  if (outcome.kind === 'conflict')
    throw new FreeCodeError(
      'conflict',
      `${listOf(outcome.paths)} has changed in the same place since it ran.`,
    );
  copy.compiler.filesChanged(files.map((file) => file.path));
}

/** Where the backlog's tasks work: the ordinary loop, each in a sandbox, with a store and commands of their own. */
export class Workshop {
  readonly tasks: TaskStore;
  private readonly sandboxes: Sandboxes;

  constructor(private readonly project: ProjectServices) {
    const { folder, layout, host } = project;
    this.tasks = new TaskStore(path.join(layout.backlog, 'tasks'), UNLISTED);
    const sandboxes = path.join(layout.backlog, 'sandboxes');
    this.sandboxes = createSandboxes({ projectFolder: folder, folder: sandboxes, editor: host.editor });
  }

  /** Opens a task, which is made if it is new. Afterwards nothing of it runs or holds memory. */
  async visit<T>(
    { id, excluded }: { id: string; excluded: string[] },
    terms: Terms,
    signal: AbortSignal,
    use: (visit: Visit) => Promise<T>,
  ): Promise<T> {
    const { project } = this;
    const { host, redactor, layout } = project;
    const owned = new DisposableStore();
    try {
      const stored = await this.tasks.load(id);
      const gate = openGate(project.scheduler);
      const notes = { folder: layout.commands, mask: (text: string) => redactor.mask(text) };
      const services: ProjectServices = {
        ...project,
        host: { ...host, attendance: 'nobody', report: undefined, skipsSessionHooks: stored !== undefined },
        settings: project.settings.allowing(terms.commands),
        taskStore: this.tasks,
        sandboxes: this.sandboxes,
        scheduler: gate.scheduler,
        changed: new Emitter(),
        commands: owned.add(createCommands({ env: project.commandEnv, clock: host.clock, notes })),
      };
      const fresh = { ...newTask(id, project.folder, host.clock.now()), excluded, sandboxId: id };
      const open = owned.add(await openTask(services, id, stored ? undefined : fresh));
      open.task.mode = MODES[terms.allows];
      return await use({ open, advance: () => advance(open, gate.wish, terms, signal) });
    } finally {
      await owned.dispose();
    }
  }

  /** Removes a task's sandbox, or with `wholly` the task too. One that another process is visiting is left to it. */
  async clear(id: string, { wholly }: { wholly: boolean }): Promise<void> {
    const folder = this.tasks.folderOf(id);
    const claimed = await claim(folder).catch((error: unknown) => {
      if (!hasCode(error, 'busy')) throw error;
    });
    if (!claimed) return;
    try {
      // Its record first: one that is left without its sandbox would count as lost work.
      await rm(wholly ? folder : path.join(folder, 'sandbox'), { recursive: true, force: true });
      await (await this.sandboxes.open(id))?.discard();
    } finally {
      await claimed.dispose();
    }
  }

  async stored(): Promise<{ tasks: string[]; sandboxes: string[] }> {
    const tasks = await unlessMissing(readdir(path.join(this.project.layout.backlog, 'tasks')));
    return { tasks: tasks ?? [], sandboxes: await this.sandboxes.list() };
  }
}

async function advance(
  open: OpenTask,
  wish: () => Promise<Wish>,
  terms: Terms,
  signal: AbortSignal,
): Promise<Wish | undefined> {
  const { task, runner } = open;
  const over = new AbortController();
  const stopped = new Promise<never>((_, reject) =>
    signal.addEventListener('abort', () => reject(signal.reason), { signal: over.signal }),
  );
  stopped.catch(() => {});
  try {
    for (;;) {
      signal.throwIfAborted();
      runner.start();
      const wished = await Promise.race([wish(), runner.settled(), stopped]);
      if (wished) return wished;
      const { phase } = task;
      const accept = await answerTo(open, terms);
      if (phase.kind !== 'approving' || accept === undefined) return undefined;
      await runner.answer({ approvalId: phase.approval.id, accept, scope: 'once', revisions: {} });
    }
  } finally {
    over.abort();
  }
}
