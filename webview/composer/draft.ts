import { signal } from '@preact/signals';
import { createRef } from 'preact';
import { jumpToLatest } from '../chat/scrolling';
import { chat } from '../chat/window';
import { act, post, remember, remembered } from '../host';
import { view } from '../store';

const SAVE_DELAY = 300;
const MAX_SENT = 50;

export const draft = signal(remembered().draft ?? '');
export const composerField = createRef<HTMLTextAreaElement>();
let saveTimer: ReturnType<typeof setTimeout> | undefined;

export function setDraft(text: string): void {
  draft.value = text;
  remember({ draft: text });
  clearTimeout(saveTimer);
  saveTimer = setTimeout(() => post({ type: 'saveDraft', text }), SAVE_DELAY);
}

export const focusComposer = () => composerField.current?.focus();

/** Replaces the draft as if it had been typed. */
export function writeDraft(text: string, caret = text.length): void {
  setDraft(text);
  const field = composerField.current;
  if (!field) return;
  field.value = text;
  field.focus();
  field.setSelectionRange(caret, caret);
}

export function receiveDraft(text: string, how: 'restore' | 'append'): void {
  if (how === 'append') {
    view.value = 'chat';
    writeDraft(/\S$/.test(draft.value) && text ? `${draft.value} ${text}` : draft.value + text);
  } else if (!draft.value.startsWith(text)) {
    // The panel's own copy may be a few keys ahead of the host's or, in a browser, seconds behind it.
    draft.value = text;
  }
}

/** What the user has sent, here or in the conversation on show, the latest first. */
export function sentMessages(): string[] {
  const shown = chat.value.items.flatMap((item) => (item.kind === 'user' ? [item.text] : []));
  return [...new Set([...(remembered().sent ?? []), ...shown.reverse()])];
}

/** The composer is free at once. A message that is refused comes back, before anything typed since. */
export async function sendDraft(): Promise<void> {
  const text = draft.value;
  if (text.trim() === '') return;
  setDraft('');
  remember({ sent: [...new Set([text, ...(remembered().sent ?? [])])].slice(0, MAX_SENT) });
  // Before the answer, since that of a command may be a listing, which is shown from its top.
  void jumpToLatest();
  if (!(await act({ type: 'send', text }))) setDraft(draft.value ? `${text}\n${draft.value}` : text);
}

/** The draft goes to the backlog, and stays in the box if that refuses it. */
export async function shelveDraft(): Promise<void> {
  const text = draft.value;
  if (!(await act({ type: 'backlog', action: { do: 'add', text } }))) return;
  if (draft.value === text) setDraft('');
  view.value = 'backlog';
}
