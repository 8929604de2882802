import type { ComponentChildren } from 'preact';
import { Icon } from '../controls/basics';

interface Props {
  /** A codicon's name. Without one, FreeCode's own mark. */
  icon?: string;
  title: string;
  text: string;
  children?: ComponentChildren;
}

export function Intro({ icon, title, text, children }: Props) {
  return (
    <div class="stack intro">
      {icon ? (
        <Icon name={icon} />
      ) : (
        <svg viewBox="0 0 24 24" aria-hidden="true">
          <path d="M6 7.5 1.5 12 6 16.5M18 7.5l4.5 4.5-4.5 4.5M13.6 3.5 8.5 13h3.2l-1.3 7.5 5.1-9.5h-3.2z" />
        </svg>
      )}
      <h1>{title}</h1>
      <p class="muted verbatim">{text}</p>
      {children}
    </div>
  );
}
