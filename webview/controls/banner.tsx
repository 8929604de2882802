import type { ComponentChildren } from 'preact';
import { Icon } from './basics';

const LABELS = { info: 'Note', warning: 'Warning', error: 'Error' };

export function Caution({ text }: { text: string }) {
  return (
    <p class="line top small caution">
      <Icon name="warning" tone="warning" label="Warning" />
      <span class="grow">{text}</span>
    </p>
  );
}

export function Banner({ level, children }: { level: keyof typeof LABELS; children: ComponentChildren }) {
  return (
    <div class="banner">
      <Icon name={level} tone={level} label={LABELS[level]} />
      <div class="stack grow">{children}</div>
    </div>
  );
}
