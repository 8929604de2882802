import { useState } from 'preact/hooks';
import { LinkButton } from '../controls/basics';

const MAX_CHARACTERS = 1200;
/** People write before and after what they paste, so both ends stay. */
const END_CHARACTERS = 240;

export function UserMessage({ text }: { text: string }) {
  const [unfolded, setUnfolded] = useState(false);
  if (unfolded || text.length <= MAX_CHARACTERS) return <p class="bubble verbatim">{text}</p>;
  const characters = [...text];
  return (
    <div class="bubble stack tight">
      <p class="verbatim">{characters.slice(0, END_CHARACTERS).join('')}…</p>
      <LinkButton onClick={() => setUnfolded(true)}>Show the whole message</LinkButton>
      <p class="verbatim">…{characters.slice(-END_CHARACTERS).join('')}</p>
    </div>
  );
}
