import type { ChatItem } from '../../src/domain/chat';
import { resultLook } from '../activity';
import { Icon, IconButton } from '../controls/basics';
import { Button } from '../controls/toolkit';
import { compact, dollars, dotted, duration, plural } from '../format';
import { act } from '../host';
import { withFileLinks } from '../markdown/links';
import { Failures } from './command';
import { ChangedFiles } from './files';
import { Offers } from './offers';
import { chat } from './window';

/** After a follow-up, Undo would take the earlier turns' work with it, so the two are offered apart. */
function CommitOrUndo({ urged }: { urged: boolean }) {
  const { start, items } = chat.value;
  const changes = items.filter((item) => item.kind === 'changes');
  const standing = changes.filter(({ state }) => state === 'ok');
  const [first, last] = [standing[0], standing.at(-1)];
  if (!first && changes.some(({ state }) => state === 'undone')) return null;
  const lastMessage = items.findLastIndex(({ kind }) => kind === 'user');
  const earlierEnd = items.findLastIndex(({ kind }, index) => kind === 'result' && index < lastMessage);
  const hasEarlier = start > 0 || (first !== undefined && items.indexOf(first) < earlierEnd);
  const undo = (changeSetId?: string) => () => act({ type: 'undo', changeSetId });
  return (
    <>
      <Button primary={urged} onClick={() => act({ type: 'commit' })}>
        Commit
      </Button>
      {hasEarlier && last && items.indexOf(last) > earlierEnd && (
        <Button onClick={undo(last.changeSetId)}>Undo last change</Button>
      )}
      <Button onClick={undo()}>{hasEarlier ? 'Undo whole task' : 'Undo'}</Button>
    </>
  );
}

export function ResultCard(card: Extract<ChatItem, { kind: 'result' }> & { current: boolean }) {
  const { result, files, remaining, spend, milliseconds, offers, current } = card;
  const { icon, tone, label } = resultLook(result);
  const landed = files.length > 0 && !offers.includes('apply-sandbox');
  const cost = dotted(
    plural(spend.requests, 'request'),
    `${compact(spend.tokens)} tokens`,
    duration(milliseconds),
    spend.dollars > 0 ? dollars(spend.dollars) : 'free',
  );
  return (
    <div class={`card roomy edge-${tone}`}>
      <div class="line card-head">
        <Icon name={icon} tone={tone} />
        <h2 class="grow">{label}</h2>
        {files.length > 0 && (
          <span class="actions">
            <IconButton
              icon="diff-multiple"
              label="Show all changes"
              onClick={() => act({ type: 'showChanges' })}
            />
          </span>
        )}
      </div>
      {result.reason && <p class="verbatim">{withFileLinks(result.reason)}</p>}
      {remaining.length > 0 && <p class="small muted">Failing before this task, and still failing:</p>}
      <Failures names={remaining} />
      <ChangedFiles files={files} />
      <p class="small muted">{cost}</p>
      {current && (
        <Offers offers={offers}>
          {landed && <CommitOrUndo urged={offers.length === 0 && result.verified} />}
        </Offers>
      )}
    </div>
  );
}
