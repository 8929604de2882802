import { makeVisible } from '../../src/domain/visible';

/** Wraps between words where it can: a browser would part `-m` after its dash. */
export function CommandText({ command }: { command: string }) {
  const parts = makeVisible(command).split(/(\S+)/);
  return (
    <code class="grow command">
      {parts.map((part, index) => (index % 2 === 1 ? <span>{part}</span> : part))}
    </code>
  );
}
