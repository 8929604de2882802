import type { Offer } from '../../domain/chat';
import { FreeCodeError } from '../../domain/errors';
import { type Disposable, Emitter } from '../../domain/lifecycle';
import type { SessionEvent } from '../../domain/session';
import { isIdle, newTask, type Task } from '../../domain/task';
import { newId } from '../../platform/hash';
import { ChatLog } from '../chat/chat-log';
import type { Core } from '../project/project';
import { type OpenTask, openTask } from './open-task';

/** The tasks that one window has open, and which of them is on show. */
export class OpenTasks implements Disposable {
  readonly events = new Emitter<SessionEvent>();
  private readonly tasks = new Map<string, OpenTask>();
  private shown?: OpenTask;
  /** Holds notices while there is no task. */
  private lobby: ChatLog;

  constructor(private readonly core: Core) {
    this.lobby = this.newLobby();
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

  require(): OpenTask {
    if (!this.shown) throw new FreeCodeError('usage', 'There is no task yet. Say what you want done first.');
    return this.shown;
  }

  notify(text: string, level: 'info' | 'warning' | 'error' = 'info', offers: Offer[] = []): void {
    this.chat.put(newId(), { kind: 'notice', level, text, offers });
  }

  async create(setUp: Partial<Task> = {}): Promise<OpenTask> {
    const task = { ...newTask(newId(), this.core.folder, this.core.host.clock.now()), ...setUp };
    return this.show(this.adopt(await openTask(this.core, task.id, task)));
  }

  /** Opens a stored task without showing or starting it. */
  async load(id: string): Promise<OpenTask> {
    const open = this.tasks.get(id);
    if (open) return open;
    if (!(await this.core.tasks.load(id)))
      throw new FreeCodeError('usage', `There is no task "${id}" in this folder.`);
    return this.adopt(await openTask(this.core, id));
  }

  /** A task that leaves the view goes on working. One that has nothing left to do is closed. */
  async show<T extends OpenTask | undefined>(next: T): Promise<T> {
    const left = this.shown;
    this.shown = next;
    this.lobby = this.newLobby();
    this.core.changed.emit();
    if (left && left !== next && this.isFinished(left)) await this.close(left.task.id);
    return next;
  }

  async close(id: string): Promise<void> {
    const open = this.tasks.get(id);
    this.tasks.delete(id);
    if (this.shown === open) this.shown = undefined;
    await open?.dispose();
    this.core.changed.emit();
  }

  async dispose(): Promise<void> {
    await Promise.all([this.lobby.flushed(), ...this.open.map(({ task }) => this.close(task.id))]);
  }

  private isFinished({ task }: OpenTask): boolean {
    const hasCommands = this.core.commands.running().some(({ request }) => request.taskId === task.id);
    return isIdle(task.phase) && !hasCommands;
  }

  private adopt(open: OpenTask): OpenTask {
    this.tasks.set(open.task.id, open);
    open.chat.onItem((item) => this.events.emit({ type: 'chat', taskId: open.task.id, item }));
    return open;
  }

  private newLobby(): ChatLog {
    const lobby = new ChatLog(this.core);
    lobby.onItem((item) => this.events.emit({ type: 'chat', item }));
    return lobby;
  }
}
