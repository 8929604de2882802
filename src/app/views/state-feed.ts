import { messageOf } from '../../domain/errors';
import { type Disposable, DisposableStore } from '../../domain/lifecycle';
import type { ProviderStatus } from '../../domain/providers';
import { Queue } from '../../domain/queue';
import type { SessionState, TaskView } from '../../domain/session';
import { slashCommands } from '../intents/slash/commands';
import type { SessionParts } from '../parts';
import { summaryOf, viewOf } from './task-view';

/** Gathers what front ends show, and announces each change. */
export class StateFeed implements Disposable {
  private readonly owned = new DisposableStore();
  private providers: ProviderStatus[] = [];
  private commands: SessionState['slashCommands'] = [];
  private streamed: TaskView['streaming'];
  /** `streamed`, masked. */
  private streaming: TaskView['streaming'];
  private waits = '';
  private readonly catchUps = new Queue();

  constructor(private readonly parts: SessionParts) {
    const { core } = parts;
    const announce = () => this.announce();
    this.owned.add(core.changed.subscribe(announce));
    this.owned.add(core.bench.compiler.onStatus(announce));
    this.owned.add(core.external.onChange(announce));
    // The command is the owner of this listener: both go when it ends.
    this.owned.add(core.commands.onStart((command) => void command.onState(announce)));
  }

  /** Reads again the parts that live on disk. */
  async refresh(): Promise<void> {
    const { core } = this.parts;
    this.commands = (await slashCommands(core)).map(({ name, description }) => ({ name, description }));
    this.providers = await core.scheduler.status();
    this.announce();
  }

  state(): SessionState {
    const { core, desk } = this.parts;
    const task = desk.current && viewOf(this.parts, desk.current, this.providers[0]?.profile);
    return {
      task: task && { ...task, streaming: task.streaming && this.streaming },
      openTasks: desk.open.map((open) => summaryOf(this.parts, open)),
      mode: core.mode(),
      providers: this.providers,
      index: core.bench.compiler.status(),
      mcpServers: core.external.status(),
      background: core.commands.running().flatMap((command) => {
        const state = command.state();
        const { id, command: text } = command.request;
        return state.kind === 'background' ? [{ id, command: text, url: state.url }] : [];
      }),
      pinned: core.switches.pinned,
      excluded: core.switches.excluded,
      settingsError: core.settings.error,
      trust: core.settings.trust,
      slashCommands: this.commands,
    };
  }

  async dispose(): Promise<void> {
    await this.owned.dispose();
    await this.catchUps.drained();
  }

  private announce(): void {
    const { core, desk } = this.parts;
    desk.events.emit({ type: 'state' });
    if (core.host.attendance !== 'panel') return;
    this.catchUps.run(() => this.catchUp()).catch((error) => core.log.warn(messageOf(error)));
  }

  /** Quotas move when a wait does, and a streamed reply is shown only once it is masked. */
  private async catchUp(): Promise<void> {
    const { core, desk } = this.parts;
    const waits = desk.open.map(({ runner }) => runner.progress.current.wait?.kind).join();
    const streamed = desk.current?.runner.progress.current.streaming;
    if (waits === this.waits && streamed === this.streamed) return;
    if (waits !== this.waits) this.providers = await core.scheduler.status();
    this.waits = waits;
    this.streamed = streamed;
    this.streaming = streamed && {
      text: await core.redactor.mask(streamed.text),
      reasoning: await core.redactor.mask(streamed.reasoning),
    };
    desk.events.emit({ type: 'state' });
  }
}
