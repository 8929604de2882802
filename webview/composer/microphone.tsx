import { Icon, IconButton, LinkButton } from '../controls/basics';
import { act } from '../host';
import { session, voice } from '../store';

const LOOKS = {
  idle: { icon: 'mic', label: 'Dictate' },
  recording: { icon: 'mic-filled', label: 'Stop dictating' },
  transcribing: { icon: 'close', label: 'Cancel the dictation' },
};
const NOTES = {
  recording: { icon: { name: 'circle-filled', tone: 'error' }, text: 'Listening' },
  paused: { icon: { name: 'debug-pause', tone: 'plain' }, text: 'Paused while FreeCode speaks' },
  transcribing: { icon: { name: 'loading', tone: 'info' }, text: 'Writing down what you said' },
} as const;

// The request that starts it is answered only at its end, and the button must work meanwhile.
const toggle = () => void act({ type: 'dictate' }, 'info');

export function Microphone() {
  if (!session.value) return null;
  const step = voice.value?.dictation ?? 'idle';
  return (
    <span class="microphone" data-step={step}>
      <IconButton {...LOOKS[step]} onClick={toggle} />
    </span>
  );
}

export function DictationNote() {
  const { dictation, speaking } = voice.value ?? {};
  if (!dictation) return null;
  const { icon, text } = NOTES[dictation === 'recording' && speaking ? 'paused' : dictation];
  return (
    <p class="line small dictation" role="status">
      <Icon {...icon} />
      <span class="grow">{text}</span>
      {dictation === 'recording' && <LinkButton onClick={toggle}>Finish</LinkButton>}
    </p>
  );
}
