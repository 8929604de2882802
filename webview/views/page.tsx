import type { ComponentChildren } from 'preact';
import { useLayoutEffect, useRef } from 'preact/hooks';
import { Banner } from '../controls/banner';
import { IconButton } from '../controls/basics';
import { view } from '../store';

export const backToChat = () => {
  view.value = 'chat';
};

/** A view that takes the conversation's place until Back or Escape. */
export function Page({
  title,
  error,
  children,
}: {
  title: string;
  error?: string;
  children: ComponentChildren;
}) {
  const page = useRef<HTMLElement>(null);
  useLayoutEffect(() => {
    page.current?.focus();
    const leave = (event: KeyboardEvent) => event.key === 'Escape' && !event.isComposing && backToChat();
    window.addEventListener('keydown', leave);
    return () => window.removeEventListener('keydown', leave);
  }, []);
  return (
    <section ref={page} class="page" aria-label={title} tabIndex={-1}>
      <header class="line header">
        <IconButton icon="arrow-left" label="Back to chat" onClick={backToChat} />
        <h1>{title}</h1>
      </header>
      <div class="stack page-body">
        {error && <Banner level="error">{error}</Banner>}
        {children}
      </div>
    </section>
  );
}
