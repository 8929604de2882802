import type { ChatItem, StepState } from '../../src/domain/chat';
import type { Look } from '../activity';
import { Fold, Icon, IconButton } from '../controls/basics';
import { Button } from '../controls/toolkit';
import { dotted, lineRange, plural } from '../format';
import { act } from '../host';
import { FileLink } from '../markdown/links';
import { ChangedFiles } from './files';
import { filesOfSet } from './ticks';

const MAX_PLACES = 30;

export const STEP_LOOKS: Record<StepState | 'undone' | 'kept', Look> = {
  proposed: { icon: 'circle-large', tone: 'plain', label: 'Proposed' },
  running: { icon: 'loading', tone: 'info', label: 'Running' },
  ok: { icon: 'check', tone: 'good', label: 'Done' },
  failed: { icon: 'error', tone: 'error', label: 'Failed' },
  rejected: { icon: 'close', tone: 'plain', label: 'Rejected' },
  denied: { icon: 'shield', tone: 'error', label: 'Denied' },
  skipped: { icon: 'debug-step-over', tone: 'plain', label: 'Skipped' },
  kept: { icon: 'edit', tone: 'warning', label: 'What you typed, not written' },
  undone: { icon: 'discard', tone: 'plain', label: 'Undone' },
};

export function ToolCard({ title, state, detail, places }: Extract<ChatItem, { kind: 'tool' }>) {
  const { icon, tone, label } = STEP_LOOKS[state];
  const summary = (
    <>
      <span class="clip muted" title={title}>
        {title}
      </span>
      <Icon name={icon} tone={tone} label={label} />
    </>
  );
  if (!detail && places.length === 0) return <div class="fold-head bare">{summary}</div>;
  return (
    <Fold summary={summary} startsOpen={state === 'failed' || state === 'denied'}>
      <div class="stack tight quoted">
        {places.slice(0, MAX_PLACES).map(({ path, lines }) => (
          <FileLink key={`${path}:${lines}`} path={path} line={lines?.[0]}>
            {lines ? `${path}:${lineRange(lines)}` : path}
          </FileLink>
        ))}
        {detail && <pre class="muted">{detail}</pre>}
      </div>
    </Fold>
  );
}

export function ChangesCard(card: Extract<ChatItem, { kind: 'changes' }>) {
  const { changeSetId, state, problems, command, mendedBy, isPast } = card;
  const files = filesOfSet(card);
  const { icon, tone, label } = STEP_LOOKS[state];
  const count = plural(files.length, 'file');
  const changed = command
    ? `${count} changed during the command`
    : mendedBy
      ? `Mended ${count} at no request (${mendedBy})`
      : `Changed ${count}`;
  const title =
    state === 'ok'
      ? dotted(changed, isPast && 'in the sandbox')
      : dotted(state === 'failed' ? 'Edits failed' : label, files.length > 0 && count);
  return (
    <div class="card">
      <div class="line card-head">
        <Icon name={icon} tone={tone} />
        <span class="grow" title={command}>
          {title}
        </span>
        {state === 'ok' && !isPast && (
          <span class="line actions">
            <IconButton
              icon="diff-multiple"
              label="Show these changes"
              onClick={() => act({ type: 'showChanges', changeSetId })}
            />
            <IconButton
              icon="discard"
              label="Undo these changes"
              onClick={() => act({ type: 'undo', changeSetId })}
            />
          </span>
        )}
      </div>
      <ChangedFiles
        files={files}
        changeSetId={changeSetId}
        written={!isPast && (state === 'ok' || state === 'kept')}
      />
      {state === 'kept' && (
        <div class="buttons indented">
          <Button onClick={() => act({ type: 'applyTyped', changeSetId })}>Write my version</Button>
        </div>
      )}
      {problems.length > 0 && (
        <Fold
          summary={<span class="muted">{plural(problems.length, 'problem')}</span>}
          startsOpen={state === 'failed'}
        >
          <pre class="quoted">{problems.join('\n\n')}</pre>
        </Fold>
      )}
    </div>
  );
}
