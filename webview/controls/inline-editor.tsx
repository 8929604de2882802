import { useLayoutEffect, useRef, useState } from 'preact/hooks';
import { IconButton } from './basics';

/** Enter on its own, and not the one that picks an input method's candidate (Safari marks that one with 229). */
export const isPlainEnter = (event: KeyboardEvent) =>
  event.key === 'Enter' && !event.shiftKey && !event.isComposing && event.keyCode !== 229;

interface Props {
  label: string;
  text: string;
  /** False keeps the editor open, with the text in it. */
  onSave(text: string): boolean | Promise<boolean>;
  onClose(): void;
}

/** Edits a text in place. Enter saves and Escape cancels; the focus then goes back to the row. */
export function InlineEditor({ label, text, onSave, onClose }: Props) {
  const [value, setValue] = useState(text);
  const field = useRef<HTMLTextAreaElement>(null);
  useLayoutEffect(() => {
    field.current?.focus();
    field.current?.setSelectionRange(text.length, text.length);
  }, []);

  const close = () => {
    const row = field.current?.closest('li');
    onClose();
    requestAnimationFrame(() => row?.querySelector('button')?.focus());
  };
  const save = async () => value.trim() !== '' && (await onSave(value)) && close();
  const onKeyDown = (event: KeyboardEvent) => {
    const cancels = event.key === 'Escape' && !event.isComposing;
    if (!cancels && !isPlainEnter(event)) return;
    event.preventDefault();
    event.stopPropagation();
    if (cancels) close();
    else save();
  };

  return (
    <div class="line top grow">
      <textarea
        ref={field}
        class="field grow"
        aria-label={label}
        spellcheck={false}
        value={value}
        onInput={(event) => setValue(event.currentTarget.value)}
        onKeyDown={onKeyDown}
      />
      <IconButton icon="check" label="Save" disabled={value.trim() === ''} onClick={save} />
      <IconButton icon="close" label="Cancel" onClick={close} />
    </div>
  );
}
