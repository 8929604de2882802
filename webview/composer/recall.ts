import { useRef } from 'preact/hooks';
import { sentMessages, writeDraft } from './draft';

/** Up and Down walk through sent messages as in a shell, and come back to what was being typed. */
export function useRecall() {
  const walk = useRef<{ texts: string[]; at: number }>(undefined);

  /** True if the key was used. */
  return (event: KeyboardEvent, { value, selectionStart, selectionEnd }: HTMLTextAreaElement): boolean => {
    const older = event.key === 'ArrowUp';
    if (!older && event.key !== 'ArrowDown') return false;
    if (event.shiftKey || event.altKey || event.ctrlKey || event.metaKey) return false;
    if (walk.current?.texts[walk.current.at] !== value) walk.current = undefined;

    // Elsewhere in the text the arrows move the caret, through wrapped lines too.
    const atEdge =
      selectionStart === selectionEnd && (selectionStart === 0 || selectionStart === value.length);
    const recalled = walk.current !== undefined && walk.current.at > 0;
    if (!atEdge || !(recalled || (older && selectionStart === 0))) return false;

    const { texts, at } =
      walk.current && recalled ? walk.current : { texts: [value, ...sentMessages()], at: 0 };
    const next = at + (older ? 1 : -1);
    const text = texts[next];
    if (text === undefined) return false;
    walk.current = { texts, at: next };
    writeDraft(text);
    return true;
  };
}
