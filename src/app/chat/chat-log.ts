import type { TaskChat } from '../../agent/ports';
import type { Card, ChatItem } from '../../domain/chat';
import { messageOf } from '../../domain/errors';
import { Emitter } from '../../domain/lifecycle';
import { Queue } from '../../domain/queue';
import type { Core } from '../project/project';

async function maskStrings<T>(value: T, mask: (text: string) => Promise<string>): Promise<T> {
  if (typeof value === 'string') return (await mask(value)) as T;
  if (typeof value !== 'object' || value === null) return value;
  if (Array.isArray(value)) return (await Promise.all(value.map((each) => maskStrings(each, mask)))) as T;
  const entries = Object.entries(value).map(async ([key, each]) => [key, await maskStrings(each, mask)]);
  return Object.fromEntries(await Promise.all(entries));
}

/** A conversation. Cards are masked, stored and announced in the order in which they were put. */
export class ChatLog implements TaskChat {
  private readonly changed = new Emitter<ChatItem>();
  readonly onItem = this.changed.subscribe;
  private readonly positions: Map<string, number>;
  private readonly queue = new Queue();

  constructor(
    private readonly core: Pick<Core, 'redactor' | 'host' | 'log'>,
    private readonly list: ChatItem[] = [],
    private readonly store?: (item: ChatItem) => Promise<void>,
  ) {
    this.positions = new Map(list.map((item, position) => [item.id, position]));
  }

  items(): readonly ChatItem[] {
    return this.list;
  }

  get(id: string): ChatItem | undefined {
    return this.list[this.positions.get(id) ?? -1];
  }

  put(id: string, card: Card): void {
    this.update(id, () => card);
  }

  /** `change` sees the card as it is by then, and may leave it alone. A `passing` state is shown but not stored. */
  update(id: string, change: (card: Card | undefined) => Card | undefined, { passing = false } = {}): void {
    this.queue
      .run(async () => {
        const earlier = this.get(id);
        const card = change(earlier);
        if (!card) return;
        const masked = await maskStrings(card, (text) => this.core.redactor.mask(text));
        const item = { ...masked, id, at: earlier?.at ?? this.core.host.clock.now() };
        const position = this.positions.get(id) ?? this.list.length;
        this.positions.set(id, position);
        this.list[position] = item;
        this.changed.emit(item);
        if (!passing) await this.store?.(item);
      })
      .catch((error: unknown) => this.core.log.error(messageOf(error)));
  }

  flushed(): Promise<void> {
    return this.queue.drained();
  }
}
