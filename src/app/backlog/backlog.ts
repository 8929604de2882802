import { isDeepStrictEqual } from 'node:util';
import type { FileProposal } from '../../domain/approval';
import {
  type BacklogItem,
  type BacklogState,
  type BacklogView,
  isUnfinished,
  MAX_BACKLOG,
  MAX_TASK_CHARS,
  type ShownItem,
  summaryOf,
  type Terms,
} from '../../domain/backlog';
import { stands } from '../../domain/changes';
import { FreeCodeError, hasCode, messageOf } from '../../domain/errors';
import { type Disposable, Emitter } from '../../domain/lifecycle';
import { maskStrings } from '../../domain/policy';
import type { Wait } from '../../domain/providers';
import { newId } from '../../platform/hash';
import { BacklogStore } from '../../storage/backlog-store';
import { claim, ownerOf } from '../../storage/ownership';
import { UNDONE } from '../chat/record-cards';
import type { ProjectServices } from '../project/project';
import { asProposals } from '../views/changes';
import { runBacklog, sweep } from './run';
import { Workshop } from './workshop';

const STOPPED = 'You stopped it.';
const HANDOVER_MILLISECONDS = { pause: 1000, most: 60_000 };

export type BacklogEvent =
  | { type: 'request'; tokens: number; tasks: string[] }
  | { type: 'first-use'; text: string }
  | { type: 'finished'; item: ShownItem }
  | { type: 'ended'; summary: string; wasStopped: boolean };

function freshItem(text: string, excluded: string[]): BacklogItem {
  if (!text.trim()) throw new FreeCodeError('usage', 'The task is empty. Say what you want done.');
  if (text.length > MAX_TASK_CHARS)
    throw new FreeCodeError(
      'usage',
      `A task has ${text.length} characters, and the limit is ${MAX_TASK_CHARS}.`,
    );
  const cost = { requests: 0, share: 0, dollars: 0 };
  return { id: newId(), text: text.trim(), excluded, state: 'waiting', cost, misses: 0, files: [] };
}

export function itemOf({ items }: BacklogState, id: string): BacklogItem {
  const item = items.find((each) => each.id === id);
  if (!item) throw new FreeCodeError('usage', `There is no task "${id}" in the backlog.`);
  return item;
}

/** One folder's list of tasks, and the run through it that this process has, if any. */
export class Backlog implements Disposable {
  readonly events = new Emitter<BacklogEvent>();
  readonly store: BacklogStore;
  readonly workshop: Workshop;
  private readonly closing = new AbortController();
  private own?: { stop: AbortController; ended: Promise<void>; wait?: Wait };
  private resuming?: Promise<void>;

  constructor(private readonly project: ProjectServices) {
    this.store = new BacklogStore(project.layout.backlog);
    this.workshop = new Workshop(project);
  }

  /** Ends with the session. */
  get signal(): AbortSignal {
    return this.closing.signal;
  }

  /** Set while this process runs it. */
  get progress(): { wait?: Wait } | undefined {
    return this.own && { wait: this.own.wait };
  }

  async view(): Promise<BacklogView> {
    const state = await this.store.read();
    const isRunning = state.run?.ending === undefined && (await ownerOf(this.store.folder)) !== undefined;
    const items = await Promise.all(state.items.map((item) => this.shown(item)));
    const summary = await this.project.redactor.mask(summaryOf(state));
    return { items, isRunning, wait: this.own?.wait, terms: state.run?.terms, summary };
  }

  async changes(id: string): Promise<FileProposal[]> {
    return asProposals(await this.store.shelf(itemOf(await this.store.read(), id).id));
  }

  /** All of them or none. One that is in the backlog already is passed over. */
  async add(texts: string[], excluded: string[]): Promise<ShownItem[]> {
    const fresh = [...new Set(texts)].map((text) => freshItem(text, excluded));
    const added = await this.store.change((state) => {
      const kept = state.items.filter((item) => item.state !== 'applied');
      const added = fresh.filter(({ text }) => !kept.some((item) => item.text === text));
      if (kept.length + added.length > MAX_BACKLOG)
        throw new FreeCodeError(
          'usage',
          `Nothing was added: that would make ${kept.length + added.length} tasks, and the backlog holds ${MAX_BACKLOG}.`,
        );
      state.items = [...(state.items.length + added.length > MAX_BACKLOG ? kept : state.items), ...added];
      return added;
    });
    return Promise.all(added.map((item) => this.shown(item)));
  }

  /** Sets a task back to its start, in its place and under a new id, so that nothing of the old run can reach it. */
  async again(id: string, text?: string): Promise<void> {
    await this.store.change((state) => {
      const item = itemOf(state, id);
      if (text?.match(/\[SECRET_\d+\]/))
        throw new FreeCodeError('usage', 'That text holds a placeholder for a secret. Take it out first.');
      state.items[state.items.indexOf(item)] = freshItem(text ?? item.text, item.excluded);
    });
    await sweep(this);
  }

  move(id: string, by: number): Promise<void> {
    return this.store.change((state) => {
      const { items } = state;
      const line = items.filter(isUnfinished);
      const item = itemOf(state, id);
      const other = line[Math.max(0, Math.min(line.length - 1, line.indexOf(item) + by))];
      const to = items.indexOf(other ?? item);
      items.splice(to, 0, ...items.splice(items.indexOf(item), 1));
    });
  }

  async remove(id: string): Promise<void> {
    await this.store.change((state) => void state.items.splice(state.items.indexOf(itemOf(state, id)), 1));
    await sweep(this);
  }

  /** Returns once it has begun. */
  async start(terms: Terms): Promise<void> {
    const claimed = await this.claim();
    try {
      await this.store.change((state) => {
        state.items = state.items.filter((item) => item.state !== 'applied');
        const permissions = ({ allows, commands }: Terms) => [allows, commands];
        for (const item of state.items)
          if (item.refusedBy && !isDeepStrictEqual(permissions(item.refusedBy), permissions(terms)))
            Object.assign(item, {
              state: 'waiting',
              restores: true,
              refusedBy: undefined,
              result: undefined,
            });
        state.run = { terms, inPanel: this.project.host.attendance === 'panel', requests: 0 };
      });
    } catch (error) {
      await claimed.dispose();
      throw error;
    }
    this.drive(terms, claimed);
  }

  /** Goes on with a run that a reload or a kill cut short. The window's earlier process may hold it for a while yet. */
  resume(): void {
    const { clock } = this.project.host;
    const attempt = async () => {
      for (let waited = 0; waited < HANDOVER_MILLISECONDS.most; waited += HANDOVER_MILLISECONDS.pause) {
        const { run } = await this.store.read();
        if (this.own || !run?.inPanel || run.ending !== undefined) return;
        if (!(await ownerOf(this.store.folder))) return this.drive(run.terms, await this.claim());
        await clock.sleep(HANDOVER_MILLISECONDS.pause, this.signal);
      }
    };
    this.resuming ??= attempt().catch((error: unknown) => {
      if (!this.signal.aborted && !hasCode(error, 'busy')) this.project.log.warn(messageOf(error));
    });
  }

  /** A run in another process stops before its next request. */
  async stop(): Promise<void> {
    await this.end(STOPPED);
    this.own?.stop.abort();
    await this.settled();
  }

  async settled(): Promise<void> {
    await this.resuming;
    await this.own?.ended;
  }

  /** The run is left as it is, to go on at the next start. */
  async dispose(): Promise<void> {
    this.closing.abort();
    await this.settled();
  }

  private claim(): Promise<Disposable> {
    return claim(this.store.folder).catch((error: unknown) => {
      throw hasCode(error, 'busy') ? new FreeCodeError('busy', 'The backlog is running already.') : error;
    });
  }

  private end(why: string): Promise<BacklogState> {
    return this.store.change((state) => {
      if (state.run) state.run.ending ??= why;
      return state;
    });
  }

  private drive(terms: Terms, claimed: Disposable): void {
    const { scheduler, host, changed, workingCopy, log, redactor } = this.project;
    const { store, workshop, events } = this;
    const stop = new AbortController();
    const announced: Promise<void>[] = [];
    const onWait = (wait?: Wait) => {
      if (this.own) this.own.wait = wait;
      changed.emit();
    };
    const running = runBacklog(
      {
        ...{ store, workshop, terms, scheduler, onWait },
        signal: AbortSignal.any([stop.signal, this.signal]),
        countTokens: (text) => workingCopy.compiler.countTokens(text),
        onFirstUse: (text) => events.emit({ type: 'first-use', text }),
        onRequest: (tokens, tasks) => events.emit({ type: 'request', tokens, tasks }),
        onFinished: (item) =>
          announced.push(this.shown(item).then((shown) => events.emit({ type: 'finished', item: shown }))),
      },
      host.clock,
    );
    const conclude = async () => {
      const why = await running.catch((error: unknown) => `It stopped at an error: ${messageOf(error)}`);
      await Promise.all(announced);
      if (this.signal.aborted) return;
      const state = await this.end(why);
      const summary = await redactor.mask(summaryOf(state));
      events.emit({ type: 'ended', summary, wasStopped: state.run?.ending === STOPPED });
    };
    const ended = conclude()
      .finally(() => claimed.dispose())
      .catch((error: unknown) => log.error(messageOf(error)))
      .finally(() => {
        this.own = undefined;
        changed.emit();
      });
    this.own = { stop, ended };
    changed.emit();
  }

  private async shown(item: BacklogItem): Promise<ShownItem> {
    const { id, state, cost, files, refusedBy } = item;
    const { redactor, workingCopy } = this.project;
    const sets = state === 'applied' ? await workingCopy.changesOf(id).sets() : [];
    const result = sets.length > 0 && !sets.some(stands) ? UNDONE : item.result;
    const isFinished = !isUnfinished(item);
    return {
      ...{ id, state, cost },
      text: await redactor.mask(item.text),
      files: isFinished ? files : [],
      result: isFinished ? await maskStrings(result, redactor) : undefined,
      isOpen: !isFinished || refusedBy !== undefined,
    };
  }
}
