import type { ChatItem } from '../../src/domain/chat';
import { resultLook } from '../activity';
import { Icon, IconButton } from '../controls/basics';
import { compact, dollars, dotted, duration, plural } from '../format';
import { act } from '../host';
import { withFileLinks } from '../markdown/links';
import { ChangeActions } from './change-actions';
import { Failures } from './command';
import { ChangedFiles } from './files';
import { filesOfTask } from './ticks';
import { chat } from './window';

export function ResultCard(card: Extract<ChatItem, { kind: 'result' }> & { current: boolean }) {
  const { result, files, filesAreEarlier, remaining, spend, milliseconds, offers, current } = card;
  const { icon, tone, label } = resultLook(result);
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
      {filesAreEarlier && files.length > 0 && <p class="small muted">Changed earlier in this task:</p>}
      <ChangedFiles files={filesOfTask(files, current ? chat.value.items : [])} />
      <p class="small muted">{cost}</p>
      {current && <ChangeActions offers={result.undone ? [] : offers} urgesCommit={result.verified} />}
    </div>
  );
}
