import { useState } from 'preact/hooks';
import { type BacklogAction, canApply, isUnfinished, type ShownItem } from '../../src/domain/backlog';
import { type Look, resultLook } from '../activity';
import { FileRow } from '../chat/files';
import { Reason } from '../chat/result';
import { Fold, Icon, IconButton } from '../controls/basics';
import { InlineEditor } from '../controls/inline-editor';
import { Button, Checkbox } from '../controls/toolkit';
import { dollars, dotted, plural } from '../format';
import { act } from '../host';
import { backToChat } from './page';

const LOOKS: Partial<Record<ShownItem['state'], Look>> = {
  waiting: { icon: 'circle-large-outline', tone: 'plain', label: 'To do' },
  running: { icon: 'play-circle', tone: 'info', label: 'Begun' },
  'needs-you': { icon: 'bell', tone: 'warning', label: 'Set aside for you' },
  failed: { icon: 'error', tone: 'error', label: 'Failed' },
  conflict: { icon: 'git-merge', tone: 'warning', label: 'In conflict' },
  applied: { icon: 'check-all', tone: 'plain', label: 'Applied' },
};

function costWords({ requests, share, dollars: paid }: ShownItem['cost']) {
  const count = share === requests ? plural(requests, 'request') : `${Number(share.toFixed(2))} requests`;
  return dotted(requests > 0 && count, paid > 0 && dollars(paid));
}

interface Props {
  item: ShownItem;
  chosen: boolean;
  onChoose(chosen: boolean): void;
  change(action: BacklogAction): Promise<boolean>;
}

function Outcome({ item, change }: Pick<Props, 'item' | 'change'>) {
  const { id, state, result, files } = item;
  const show = (path: string) => act({ type: 'showBacklogChanges', id, path });
  const isApplied = state === 'applied';
  return (
    <div class="stack">
      {result && <Reason {...result} />}
      <ul class="files">
        {files.map((file) => (
          <li key={file.path}>
            <FileRow file={file} onOpen={isApplied ? undefined : () => show(file.path)} />
          </li>
        ))}
      </ul>
      <div class="buttons">
        <Button onClick={async () => (await change({ do: 'continue', id })) && backToChat()}>
          {isApplied ? 'Open in chat' : 'Continue in chat'}
        </Button>
        {(!isApplied || result?.undone) && (
          <Button onClick={() => change({ do: 'again', id })}>Run again</Button>
        )}
      </div>
    </div>
  );
}

export function BacklogEntry({ item, chosen, onChoose, change }: Props) {
  const { id, text, state, result, cost, files } = item;
  const [doing, setDoing] = useState<'editing' | 'removing'>();
  const { icon, tone, label } =
    (result?.undone ? undefined : LOOKS[state]) ??
    resultLook(result ?? { status: 'done', verified: false, reason: '' });
  const title = text.split('\n', 1)[0] ?? '';
  const done = () => setDoing(undefined);
  const remove = () => change({ do: 'remove', id });
  const losesWork = state === 'running' || (state !== 'applied' && files.length > 0);
  if (doing === 'editing')
    return (
      <li class="entry">
        <InlineEditor
          label="Task"
          text={text}
          onSave={(text) => change({ do: 'edit', id, text })}
          onClose={done}
        />
      </li>
    );
  return (
    <li class="entry" aria-label={title}>
      <div class="line top">
        <Icon name={icon} tone={tone} />
        <span class="grow clamped" title={text}>
          {text}
        </span>
        {canApply(item) && <Checkbox label={`Choose ${title}`} checked={chosen} onChange={onChoose} />}
      </div>
      <div class="line indented">
        <span class="grow clip small muted">{dotted(label, costWords(cost))}</span>
        <span class="line actions on-hover">
          {state === 'waiting' && (
            <>
              <IconButton
                icon="arrow-up"
                label={`Move up ${title}`}
                onClick={() => change({ do: 'move', id, by: -1 })}
              />
              <IconButton
                icon="arrow-down"
                label={`Move down ${title}`}
                onClick={() => change({ do: 'move', id, by: 1 })}
              />
              <IconButton icon="edit" label={`Edit ${title}`} onClick={() => setDoing('editing')} />
            </>
          )}
          <IconButton
            icon="trash"
            label={`Remove ${title}`}
            onClick={() => (losesWork ? setDoing('removing') : remove())}
          />
        </span>
      </div>
      {doing === 'removing' && (
        <div class="stack indented" role="alert">
          <p>Remove this task? Its changes will be lost.</p>
          <div class="buttons">
            <Button primary onClick={remove}>
              Remove
            </Button>
            <Button onClick={done}>Keep</Button>
          </div>
        </div>
      )}
      {!isUnfinished(item) && (
        <Fold
          key={state}
          summary={
            <span class="small muted">
              {files.length > 0 ? `Evidence and ${plural(files.length, 'file')}` : 'Details'}
            </span>
          }
          startsOpen={state === 'needs-you' || state === 'conflict'}
        >
          <Outcome item={item} change={change} />
        </Fold>
      )}
    </li>
  );
}
