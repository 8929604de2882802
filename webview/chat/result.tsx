import type { ChatItem, TaskResult } from '../../src/domain/chat';
import type { Evidence } from '../../src/domain/checks';
import { type Look, resultLook } from '../activity';
import { Icon, IconButton } from '../controls/basics';
import { compact, dollars, dotted, duration, plural } from '../format';
import { act } from '../host';
import { withFileLinks } from '../markdown/links';
import { voice } from '../store';
import { AppShot } from './app-shot';
import { ChangeActions } from './change-actions';
import { Failures } from './command';
import { ChangedFiles } from './files';
import { filesOfTask } from './ticks';
import { chat } from './window';

const EVIDENCE_LOOKS: Record<Evidence['lines'][number]['kind'], Pick<Look, 'icon' | 'tone'>> = {
  proof: { icon: 'verified', tone: 'good' },
  ran: { icon: 'check', tone: 'plain' },
  doubt: { icon: 'warning', tone: 'warning' },
  'left-out': { icon: 'circle-slash', tone: 'plain' },
};

export function Reason({ reason, evidence, verified }: TaskResult) {
  // The card's title already says whether it is verified.
  const why = evidence?.headline.replace(/^Not verified: (.)/, (_, first: string) => first.toUpperCase());
  const text = evidence ? !verified && why : reason;
  return (
    <>
      {text && <p class="verbatim">{withFileLinks(text)}</p>}
      {evidence && evidence.lines.length > 0 && (
        <ul aria-label="Evidence">
          {evidence.lines.map(({ kind, text }) => (
            <li key={text} class={kind === 'proof' ? 'line top' : 'line top small'}>
              <Icon name={EVIDENCE_LOOKS[kind].icon} tone={EVIDENCE_LOOKS[kind].tone} />
              <span class="grow">{withFileLinks(text)}</span>
            </li>
          ))}
        </ul>
      )}
    </>
  );
}

function ReadAloud() {
  const look = voice.value?.speaking
    ? { icon: 'mute', label: 'Stop reading' }
    : { icon: 'unmute', label: 'Read aloud' };
  return <IconButton {...look} onClick={() => void act({ type: 'readAloud' }, 'info')} />;
}

export function ResultCard(card: Extract<ChatItem, { kind: 'result' }> & { current: boolean }) {
  const { result, files, filesAreEarlier, remaining, spend, milliseconds, offers, current } = card;
  const { icon, tone, label } = resultLook(result);
  // Undo may have changed the result since they were made.
  const open = result.undone ? [] : offers.filter((offer) => offer !== 'prove' || !result.verified);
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
        <span class="line actions">
          {current && <ReadAloud />}
          {files.length > 0 && (
            <IconButton
              icon="diff-multiple"
              label="Show all changes"
              onClick={() => act({ type: 'showChanges' })}
            />
          )}
        </span>
      </div>
      <Reason {...result} />
      {result.evidence?.app && <AppShot {...result.evidence.app} />}
      {remaining.length > 0 && <p class="small muted">Failing before this task, and still failing:</p>}
      <Failures names={remaining} />
      {filesAreEarlier && files.length > 0 && <p class="small muted">Changed earlier in this task:</p>}
      <ChangedFiles files={filesOfTask(files, current ? chat.value.items : [])} />
      <p class="small muted">{cost}</p>
      {current && <ChangeActions offers={open} urgesCommit={result.verified} />}
    </div>
  );
}
