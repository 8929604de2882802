import { useComputed } from '@preact/signals';
import { useEffect, useLayoutEffect } from 'preact/hooks';
import { isQuestion } from '../../src/domain/card-choices';
import type { Mode } from '../../src/domain/policy';
import { Icon, IconButton, Select } from '../controls/basics';
import { isPlainEnter } from '../controls/inline-editor';
import { act } from '../host';
import { awaitsAnswer, isBusy, session, task } from '../store';
import { type Choice, useCompletion } from './completion';
import { composerField, draft, focusComposer, sendDraft, setDraft, shelveDraft } from './draft';
import { DictationNote, Microphone } from './microphone';
import { useRecall } from './recall';

const MODE_NAMES: Record<Mode, string> = {
  plan: 'Plan',
  ask: 'Ask first',
  'accept-edits': 'Accept edits',
  auto: 'Automatic',
};
const MODE_HINTS: Record<Mode, string> = {
  plan: 'Reads and plans, and changes nothing',
  ask: 'Asks before edits and commands',
  'accept-edits': 'Edits without asking, and asks before commands',
  auto: 'Does whatever the policy does not deny',
};

function Pickers() {
  if (!session.value) return <span class="grow" />;
  const { mode, providers } = session.value;
  const profile = providers[0]?.profile;
  const model = profile ? profile.model || profile.id : 'No model';
  return (
    <>
      <Select
        label="Mode"
        title={MODE_HINTS[mode]}
        value={mode}
        options={MODE_NAMES}
        onChange={(chosen) => act({ type: 'setMode', mode: chosen })}
      />
      <span class="grow line">
        <button
          type="button"
          class="line quiet-button"
          aria-label={`Model: ${model}`}
          title={profile && `${profile.id}: ${model}, asked for ${profile.replyFormat} replies`}
          onClick={() => act({ type: profile ? 'pickModel' : 'setUpProvider' })}
        >
          <span class="clip">{model}</span>
          <Icon name="chevron-down" />
        </button>
      </span>
    </>
  );
}

function Suggestions({
  choices,
  active,
  onPick,
}: {
  choices: Choice[];
  active: number;
  onPick(choice: Choice): void;
}) {
  useLayoutEffect(() => {
    document.getElementById(`suggestion-${active}`)?.scrollIntoView({ block: 'nearest' });
  }, [active]);
  return (
    <div id="suggestions" class="suggestions" role="listbox" aria-label="Suggestions" tabIndex={0}>
      {choices.map((choice, index) => (
        <div
          key={choice.insert + choice.detail}
          id={`suggestion-${index}`}
          class="line"
          role="option"
          tabIndex={-1}
          aria-selected={index === active}
          onMouseDown={(event) => {
            event.preventDefault();
            onPick(choice);
          }}
        >
          {choice.icon && <Icon name={choice.icon} />}
          <span class="clip">
            {choice.label} <span class="small muted">{choice.detail}</span>
          </span>
        </div>
      ))}
    </div>
  );
}

/** The field takes the focus when the panel does, and never takes it from the editor. */
function useFocusWithPanel() {
  useEffect(() => {
    const adopt = () => document.hasFocus() && document.activeElement === document.body && focusComposer();
    adopt();
    window.addEventListener('focus', adopt);
    return () => window.removeEventListener('focus', adopt);
  }, []);
}

export function Composer() {
  const { menu, update, close, pick, handleKey } = useCompletion();
  const recall = useRecall();
  useFocusWithPanel();
  const placeholder = useComputed(() => {
    const isPlan = task.value?.approval?.items.every((item) => !isQuestion(item));
    if (isPlan) return 'A message drops this proposal and asks again';
    if (isBusy.value) return 'Add to the next request';
    if (awaitsAnswer.value) return 'Type your answer';
    return task.value ? 'Ask for a follow-up' : 'Describe a task. @ adds context, / runs a command';
  });

  const onKeyDown = (event: KeyboardEvent & { currentTarget: HTMLTextAreaElement }) => {
    if (event.isComposing) return;
    if (handleKey(event, event.currentTarget) || recall(event, event.currentTarget)) event.preventDefault();
    else if (isPlainEnter(event)) {
      event.preventDefault();
      close();
      sendDraft();
    }
  };

  return (
    <div class="composer">
      {menu && (
        <Suggestions
          {...menu}
          onPick={(choice) => composerField.current && pick(composerField.current, choice)}
        />
      )}
      <DictationNote />
      <textarea
        ref={composerField}
        aria-label="Message"
        aria-autocomplete="list"
        aria-controls={menu && 'suggestions'}
        aria-activedescendant={menu && `suggestion-${menu.active}`}
        placeholder={placeholder.value}
        value={draft.value}
        onKeyDown={onKeyDown}
        onBlur={close}
        onClick={close}
        onInput={({ currentTarget }) => {
          setDraft(currentTarget.value);
          update(currentTarget);
        }}
      />
      <div class="line composer-tools">
        <Pickers />
        <Microphone />
        {isBusy.value && <IconButton icon="stop-circle" label="Stop" onClick={() => act({ type: 'stop' })} />}
        {draft.value.trim() !== '' && (
          <IconButton icon="checklist" label="Add to backlog" onClick={shelveDraft} />
        )}
        <IconButton
          icon="send"
          label="Send"
          disabled={draft.value.trim() === ''}
          onClick={() => {
            focusComposer();
            sendDraft();
          }}
        />
      </div>
    </div>
  );
}
