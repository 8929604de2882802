import { signal } from '@preact/signals';
import { useLayoutEffect, useRef } from 'preact/hooks';
import type { ChatItem } from '../../src/domain/chat';
import { chat, hasLater, showLatest } from './window';

const NEAR_END = 24;
const LISTING_LINES = 10;
const LISTING_MARGIN = 8;

/** Such as the answer to /help, which is read from its top. */
export const isListing = (item: ChatItem) =>
  item.kind === 'notice' && item.offers.length === 0 && item.text.split('\n').length > LISTING_LINES;

/** Whether the view stays at the end as the conversation grows. Scrolling up ends that. */
export const following = signal(true);

export async function jumpToLatest(): Promise<void> {
  await showLatest();
  following.value = true;
}

export function useScrolling(generation: number) {
  const viewport = useRef<HTMLElement>(null);
  const lastTop = useRef(0);
  const listed = useRef<string>(undefined);
  const anchor = useRef<{ row: Element; top: number }>(undefined);

  const follow = () => {
    const element = viewport.current;
    if (!element || !following.peek() || chat.peek().total === 0) return;
    element.scrollTop = element.scrollHeight;
    lastTop.current = element.scrollTop;
  };

  const stopAtListing = () => {
    const element = viewport.current;
    const newest = chat.peek().items.at(-1);
    if (!element || !newest || !following.peek() || !isListing(newest) || listed.current === newest.id)
      return;
    listed.current = newest.id;
    const row = element.querySelector('article:last-of-type');
    const hidden = row ? element.getBoundingClientRect().top - row.getBoundingClientRect().top : 0;
    if (hidden <= 0) return;
    following.value = false;
    element.scrollBy(0, -hidden - LISTING_MARGIN);
  };

  useLayoutEffect(() => {
    const observer = new ResizeObserver(follow);
    for (const element of [viewport.current, viewport.current?.firstElementChild]) {
      if (element) observer.observe(element);
    }
    following.value = true;
    return () => observer.disconnect();
  }, [generation]);

  useLayoutEffect(follow, [following.value]);

  useLayoutEffect(() => {
    const held = anchor.current;
    anchor.current = undefined;
    // At once, or rows that were dropped from the top would look like the user scrolling up.
    follow();
    stopAtListing();
    if (held?.row.isConnected) viewport.current?.scrollBy(0, held.row.getBoundingClientRect().top - held.top);
  }, [chat.value.items]);

  return {
    viewport,
    onScroll({ currentTarget }: { currentTarget: HTMLElement }) {
      const { scrollTop, scrollHeight, clientHeight } = currentTarget;
      if (scrollHeight - scrollTop - clientHeight < NEAR_END) following.value = !hasLater.value;
      else if (scrollTop < lastTop.current) following.value = false;
      lastTop.current = scrollTop;
    },
    /** Keeps the first or last row where it is on screen while `turn` changes the rows around it. */
    turnPage(edge: 0 | -1, turn: () => void) {
      const row = [...(viewport.current?.querySelectorAll('article') ?? [])].at(edge);
      anchor.current = row && { row, top: row.getBoundingClientRect().top };
      following.value = false;
      turn();
    },
  };
}
