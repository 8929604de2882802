import { computed, signal } from '@preact/signals';
import type { ChatItem } from '../../src/domain/chat';
import type { CHAT_PAGE_SIZE, ChatPage } from '../../src/domain/panel';
import { ask } from '../host';
import { problem } from '../store';

/** Importing the value would bring zod into the bundle; the type keeps the two equal. */
const PAGE_SIZE: typeof CHAT_PAGE_SIZE = 100;
const MAX_ROWS = 2 * PAGE_SIZE;

interface ChatWindow extends ChatPage {
  /** Length of the whole conversation. */
  total: number;
  /** Counts the conversations that have been shown. */
  generation: number;
}

/** The part of the conversation that is rendered: never more than two pages. */
export const chat = signal<ChatWindow>({ start: 0, items: [], total: 0, generation: 0 });
export const hasLater = computed(() => endOf(chat.value) < chat.value.total);

const endOf = ({ start, items }: ChatPage) => start + items.length;
const lastRows = ({ start, items }: ChatPage): ChatPage => ({
  start: start + Math.max(0, items.length - MAX_ROWS),
  items: items.slice(-MAX_ROWS),
});

export function resetChat(page: ChatPage): void {
  chat.value = { ...lastRows(page), total: endOf(page), generation: chat.value.generation + 1 };
}

export function putItem(position: number, item: ChatItem): void {
  const shown = chat.value;
  const items = [...shown.items];
  if (position >= shown.start && position <= endOf(shown)) items[position - shown.start] = item;
  chat.value = { ...shown, ...lastRows({ ...shown, items }), total: Math.max(shown.total, position + 1) };
}

async function load(end: number, join: (shown: ChatPage, page: ChatPage) => ChatPage): Promise<void> {
  const { generation } = chat.value;
  const outcome = await ask({ type: 'chatPage', end });
  if (!outcome.ok) problem.value = { text: outcome.error, level: 'error' };
  else if (generation === chat.value.generation)
    chat.value = { ...chat.value, ...join(chat.value, outcome.value) };
}

/** Rows may have been added or dropped while a page was on its way; one that leaves a gap replaces the window. */
function concatenate(first: ChatPage, second: ChatPage): ChatPage | undefined {
  if (second.start < first.start || second.start > endOf(first)) return undefined;
  return {
    start: first.start,
    items: [...first.items.slice(0, second.start - first.start), ...second.items],
  };
}

export const showEarlier = () =>
  load(chat.value.start, (shown, page) => {
    const { start, items } = concatenate(page, shown) ?? page;
    return { start, items: items.slice(0, MAX_ROWS) };
  });

export const showLater = () =>
  load(Math.min(chat.value.total, endOf(chat.value) + PAGE_SIZE), (shown, page) =>
    lastRows(concatenate(shown, page) ?? page),
  );

export async function showLatest(): Promise<void> {
  if (hasLater.value) await load(chat.value.total, (_shown, page) => page);
}
