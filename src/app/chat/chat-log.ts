import type { Card, ChatItem, Offer } from '../../domain/chat';
import { messageOf } from '../../domain/errors';
import { Emitter } from '../../domain/lifecycle';
import { maskStrings } from '../../domain/policy';
import { Queue } from '../../domain/queue';
import { newId } from '../../platform/hash';
import type { ProjectServices } from '../project/project';

export type PutCard = (id: string, card: Card) => Promise<void>;

/** A conversation. Cards are masked, stored and announced in the order in which they were put. */
export class ChatLog {
  private readonly changed = new Emitter<ChatItem>();
  readonly onItem = this.changed.subscribe;
  private readonly positions: Map<string, number>;
  private readonly queue = new Queue();

  constructor(
    private readonly services: Pick<ProjectServices, 'redactor' | 'host' | 'log'>,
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

  notify(text: string, level: 'info' | 'warning' | 'error' = 'info', offers: Offer[] = []): void {
    this.put(newId(), { kind: 'notice', level, text, offers });
  }

  /** `change` sees the card as it is by then, and may leave it alone. A `passing` state is shown but not stored. */
  update(id: string, change: (card: Card | undefined) => Card | undefined, { passing = false } = {}): void {
    this.inTurn(async () => {
      const card = change(this.get(id));
      if (card) await this.write(id, card, passing);
    });
  }

  /** For cards that take time to work out. Those that are put meanwhile come after them. */
  inTurn(work: (put: PutCard) => Promise<void>): void {
    this.queue
      .run(() => work((id, card) => this.write(id, card)))
      .catch((error: unknown) => this.services.log.error(messageOf(error)));
  }

  flushed(): Promise<void> {
    return this.queue.drained();
  }

  private async write(id: string, card: Card, passing = false): Promise<void> {
    const { redactor, host } = this.services;
    const masked = await maskStrings(card, redactor);
    const item = { ...masked, id, at: this.get(id)?.at ?? host.clock.now() };
    const position = this.positions.get(id) ?? this.list.length;
    this.positions.set(id, position);
    this.list[position] = item;
    this.changed.emit(item);
    if (!passing) await this.store?.(item);
  }
}
