import { FreeCodeError, messageOf } from '../../domain/errors';
import type { Disposable } from '../../domain/lifecycle';
import { Emitter } from '../../domain/lifecycle';
import { Queue } from '../../domain/queue';
import type { SessionEvent, TaskSummary } from '../../domain/session';
import { restingSummary } from '../../domain/session';
import type { Task, TaskChoices } from '../../domain/task';
import { isIdle, newTask } from '../../domain/task';
import { newId } from '../../platform/hash';
import { readNextExclusions, saveNextExclusions } from '../../storage/next-exclusions';
import { ChatLog } from '../chat/chat-log';
import type { ProjectServices } from '../project/project';
import type { OpenTask } from './open-task';
import { openTask } from './open-task';

const REMEMBERED_ENDINGS = 20;

/** The tasks that one window has open, and which of them is on show. */
export class OpenTasks implements Disposable {
  readonly events = new Emitter<SessionEvent>();
  /** What is chosen while no task is on show. The next task takes it along, and the mode stays for those after it. */
  readonly nextChoices: TaskChoices = { pinned: [], excluded: [] };
  /** Those that ended out of sight and were closed, until the user has looked at them. */
  endedUnseen: TaskSummary[] = [];
  private readonly tasks = new Map<string, OpenTask>();
  private readonly inUse: string[] = [];
  /** One task opens or closes at a time, so that none meets its own claim. */
  private readonly turns = new Queue();
  private readonly following: Disposable;
  private shown?: OpenTask;
  /** Holds notices while there is no task. */
  private lobby: ChatLog;

  constructor(private readonly project: ProjectServices) {
    this.lobby = this.newLobby();
    this.following = project.changed.subscribe(() => void this.closeFinished());
  }

  get current(): OpenTask | undefined {
    return this.shown;
  }

  get open(): OpenTask[] {
    return [...this.tasks.values()];
  }

  get chat(): ChatLog {
    return this.shown?.chat ?? this.lobby;
  }

  /** Only the panel has a meter. A run in a terminal must not take its exclusions away. */
  async restoreNextChoices(): Promise<void> {
    const { host, layout } = this.project;
    if (host.attendance !== 'panel') return;
    try {
      this.nextChoices.excluded = await readNextExclusions(layout.nextExclusions);
    } catch (error) {
      this.lobby.notify(messageOf(error), 'warning');
    }
  }

  saveNextChoices(): Promise<void> {
    const file = this.project.layout.nextExclusions;
    return this.turns.run(() => saveNextExclusions(file, this.nextChoices.excluded));
  }

  /** Makes a task and shows it. */
  create(setUp: Partial<Task> = {}): Promise<OpenTask> {
    const { folder, host } = this.project;
    const { mode, pinned, excluded } = this.nextChoices;
    const hadExclusions = excluded.length > 0;
    const task = {
      ...newTask(newId(), folder, host.clock.now()),
      mode,
      pinned: pinned.splice(0),
      excluded: excluded.splice(0),
      ...setUp,
    };
    return this.holding(task.id, async () => {
      const open = await this.show(this.adopt(await openTask(this.project, task.id, task)));
      if (hadExclusions) await open.save().then(() => this.saveNextChoices());
      return open;
    });
  }

  /** Lends a task, which is opened if need be and is not closed meanwhile. It is neither shown nor started. */
  using<T>(id: string, use: (open: OpenTask) => Promise<T>): Promise<T> {
    return this.holding(id, async () => use(await this.turns.run(() => this.load(id))));
  }

  /** A task that leaves the view goes on working, and is closed once it has nothing left to do. */
  async show<T extends OpenTask | undefined>(next: T): Promise<T> {
    const left = this.shown;
    this.shown = next;
    this.lobby = this.newLobby();
    this.forget(next?.task.id);
    if (left && left !== next && this.isFinished(left)) await this.close(left.task.id);
    this.project.changed.emit();
    return next;
  }

  async close(id: string): Promise<void> {
    const open = this.tasks.get(id);
    this.tasks.delete(id);
    this.forget(id);
    if (this.shown === open) this.shown = undefined;
    await this.turns.run(() => open?.dispose());
    this.project.changed.emit();
  }

  /** Closes a task for the time of `meanwhile`. If it is on show, its chat stays there until it is open again. */
  reopen(old: OpenTask, meanwhile: () => Promise<void>): Promise<void> {
    const { id } = old.task;
    return this.turns.run(async () => {
      let next: OpenTask | undefined;
      this.tasks.delete(id);
      try {
        await old.dispose();
        await meanwhile();
        if (this.shown === old) next = await this.load(id);
      } finally {
        if (this.shown === old) this.shown = next;
        this.project.changed.emit();
      }
    });
  }

  /** The task on show, for whoever needs more of it than its chat: one that is being reopened has no files. */
  async currentOnceOpen(): Promise<OpenTask | undefined> {
    await this.turns.drained();
    return this.shown;
  }

  async dispose(): Promise<void> {
    await this.following.dispose();
    await this.turns.drained();
    await Promise.all([this.lobby.flushed(), ...this.open.map((open) => open.dispose())]);
    this.tasks.clear();
    this.shown = undefined;
  }

  private async holding<T>(id: string, work: () => Promise<T>): Promise<T> {
    this.inUse.push(id);
    try {
      return await work();
    } finally {
      this.inUse.splice(this.inUse.indexOf(id), 1);
      const open = this.tasks.get(id);
      if (open && this.isFinished(open)) await this.close(id);
    }
  }

  private async load(id: string): Promise<OpenTask> {
    const open = this.tasks.get(id);
    if (open) return open;
    if (!(await this.project.taskStore.load(id)))
      throw new FreeCodeError('usage', `There is no task "${id}" in this folder.`);
    return this.adopt(await openTask(this.project, id));
  }

  private closeFinished(): void {
    for (const open of this.open.filter((each) => this.isFinished(each))) {
      this.close(open.task.id).catch((error: unknown) => this.project.log.warn(messageOf(error)));
      this.endedUnseen = [...this.endedUnseen, restingSummary(open.task)].slice(-REMEMBERED_ENDINGS);
    }
  }

  private isFinished(open: OpenTask): boolean {
    const { task, runner } = open;
    const hasCommands = this.project.commands.running().some(({ request }) => request.taskId === task.id);
    const hasMessages = task.phase.kind === 'ended' && task.inbox.length > 0;
    return (
      open !== this.shown &&
      !this.inUse.includes(task.id) &&
      isIdle(task.phase) &&
      !runner.isWorking &&
      !hasCommands &&
      !hasMessages
    );
  }

  private forget(id: string | undefined): void {
    this.endedUnseen = this.endedUnseen.filter((summary) => summary.id !== id);
  }

  private adopt(open: OpenTask): OpenTask {
    this.tasks.set(open.task.id, open);
    open.chat.onItem((item) => this.events.emit({ type: 'chat', taskId: open.task.id, item }));
    return open;
  }

  private newLobby(): ChatLog {
    const lobby = new ChatLog(this.project);
    lobby.onItem((item) => this.events.emit({ type: 'chat', item }));
    return lobby;
  }
}
