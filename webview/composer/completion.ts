import { useRef, useState } from 'preact/hooks';
import type { Mention } from '../../src/domain/session';
import { ask } from '../host';
import { session } from '../store';
import { writeDraft } from './draft';

const MAX_CHOICES = 30;
const ICONS: Record<Mention['kind'], string> = {
  file: 'file',
  folder: 'folder',
  symbol: 'symbol-method',
  special: 'mention',
};

export interface Choice {
  insert: string;
  label: string;
  detail: string;
  icon?: string;
}

interface Menu {
  choices: Choice[];
  active: number;
}

/** The `/command` at the start, or the `@mention`, that ends at the caret. */
function wordAtCaret({ value, selectionStart }: HTMLTextAreaElement): string | undefined {
  const before = value.slice(0, selectionStart);
  return /^\/[\w:-]*$/.exec(before)?.[0] ?? /(?:^|[\s(])(@\S*)$/.exec(before.slice(-300))?.[1];
}

/** A long path would be cut before its name, so the name goes first. */
function mentionChoice({ insert, kind, detail }: Mention): Choice {
  const name = insert.replace(/^@"?|"$/g, '');
  const slash = name.lastIndexOf('/', name.length - 2);
  return {
    insert,
    label: name.slice(slash + 1),
    detail: detail || name.slice(0, slash + 1),
    icon: ICONS[kind],
  };
}

async function choicesFor(word: string): Promise<Choice[]> {
  if (word.startsWith('/')) {
    return (session.value?.slashCommands ?? [])
      .map(({ name, description }) => ({ insert: `/${name}`, label: `/${name}`, detail: description }))
      .filter(({ insert }) => insert.startsWith(word.toLowerCase()))
      .sort((a, b) => Number(b.insert === word) - Number(a.insert === word));
  }
  const outcome = await ask({ type: 'mentions', prefix: word.slice(1) });
  if (!outcome.ok) return [];
  return outcome.value.slice(0, MAX_CHOICES).map(mentionChoice);
}

export function useCompletion() {
  const [menu, setMenu] = useState<Menu>();
  const latest = useRef(0);

  const close = () => {
    latest.current++;
    setMenu(undefined);
  };

  const update = async (field: HTMLTextAreaElement) => {
    const word = wordAtCaret(field);
    if (!word) return close();
    const round = ++latest.current;
    const choices = await choicesFor(word);
    if (round === latest.current) setMenu(choices.length > 0 ? { choices, active: 0 } : undefined);
  };

  const pick = (field: HTMLTextAreaElement, { insert }: Choice) => {
    const { value, selectionStart } = field;
    const head = `${value.slice(0, selectionStart - (wordAtCaret(field)?.length ?? 0))}${insert} `;
    writeDraft(head + value.slice(selectionStart).replace(/^\S* ?/, ''), head.length);
    close();
  };

  /** True if the key was the menu's. */
  const handleKey = (event: KeyboardEvent, field: HTMLTextAreaElement): boolean => {
    const choice = menu?.choices[menu.active];
    if (!menu || !choice || event.shiftKey) return false;
    const { key } = event;
    // A command that is already typed in full is sent by the first Enter.
    const picks = key === 'Tab' || (key === 'Enter' && choice.insert !== field.value);
    if (key === 'ArrowDown' || key === 'ArrowUp') {
      const { length } = menu.choices;
      setMenu({ ...menu, active: (menu.active + (key === 'ArrowDown' ? 1 : length - 1)) % length });
    } else if (picks) pick(field, choice);
    else if (key === 'Escape') close();
    else {
      if (['Enter', 'ArrowLeft', 'ArrowRight', 'Home', 'End'].includes(key)) close();
      return false;
    }
    return true;
  };

  return { menu, update, close, pick, handleKey };
}
