import { useComputed } from '@preact/signals';
import type { ChatItem, Offer } from '../../src/domain/chat';
import { IconButton, LinkButton } from '../controls/basics';
import { session, task } from '../store';
import { ProjectNotices } from '../views/project-notices';
import { Welcome } from '../views/welcome';
import { ApprovalCard } from './approval';
import { ChangeActions } from './change-actions';
import { PasteCard, QuestionCard } from './prompts';
import { StreamingReply } from './reply';
import { Row } from './row';
import { following, jumpToLatest, useScrolling } from './scrolling';
import { chat, hasLater, showEarlier, showLater } from './window';

/** What follows the last row and lives in the task's state. */
function Present() {
  if (!task.value) return null;
  const { id, activity, approval, streaming } = task.value;
  const lastOfTurn = chat.value.items.findLast(
    ({ kind }) => kind === 'user' || kind === 'reply' || kind === 'result',
  );
  const isPlanInWords =
    session.value?.mode === 'plan' && activity.kind === 'idle' && lastOfTurn?.kind === 'reply';
  return (
    <>
      {streaming && <StreamingReply {...streaming} />}
      {lastOfTurn?.kind !== 'result' && <ChangeActions offers={isPlanInWords ? ['ask-for-edits'] : []} />}
      {approval && <ApprovalCard key={approval.id} approval={approval} />}
      {activity.kind === 'needs-you' && activity.what === 'paste' && <PasteCard key={id} taskId={id} />}
      {activity.kind === 'asking' && <QuestionCard key={activity.commandId} {...activity} />}
    </>
  );
}

const MENDS: Offer[] = ['set-up-provider', 'choose-model', 'choose-provider', 'open-settings', 'try-again'];

/** The stand-in's reply follows such a notice at once, and the provider that failed still needs its button. */
const tellsOfTakeover = (item: ChatItem) =>
  item.kind === 'notice' && item.offers.length > 0 && item.offers.every((offer) => MENDS.includes(offer));

const tellsOfServer = (item: ChatItem) => item.kind === 'notice' && item.offers.includes('show-connections');

const offersForce = (item: ChatItem) =>
  item.kind === 'notice' && item.offers.some((offer) => offer.startsWith('force-'));

/** A command that is run again, a result that is judged again, a newer takeover, or what came of a forced undo. */
function replaces(later: ChatItem, item: ChatItem): boolean {
  if (offersForce(item)) return later.kind === 'notice';
  if (tellsOfTakeover(item)) return tellsOfTakeover(later);
  if (item.kind === 'command') return later.kind === 'command' && later.command === item.command;
  return item.kind === 'result' && later.kind === 'result';
}

function Rows() {
  const { items } = chat.value;
  const approving = useComputed(() => task.value?.approval !== undefined).value;
  const lastTurn = hasLater.value
    ? items.length
    : items.findLastIndex((item) => item.kind === 'user' || item.kind === 'reply');
  const isCurrent = (item: ChatItem, index: number) =>
    (index > lastTurn || tellsOfTakeover(item) || tellsOfServer(item)) &&
    !items.slice(index + 1).some((later) => replaces(later, item));
  return (
    <>
      {items.map((item, index) =>
        // The approval card lists the proposed steps.
        approving && 'state' in item && item.state === 'proposed' ? null : (
          <Row key={item.id} item={item} current={isCurrent(item, index)} />
        ),
      )}
    </>
  );
}

export function Conversation() {
  const { start, total, generation } = chat.value;
  const { viewport, onScroll, turnPage } = useScrolling(generation);
  const needsProvider = useComputed(() => !task.value && session.value?.providers.length === 0).value;
  const welcomes = useComputed(() => !task.value || session.value?.providers.length === 0).value;
  return (
    <div class="conversation">
      <section
        ref={viewport}
        class={following.value ? 'following' : undefined}
        aria-label="Conversation"
        // biome-ignore lint/a11y/noNoninteractiveTabindex: a region that scrolls must take the focus
        tabIndex={0}
        onScroll={onScroll}
      >
        <div class="rows">
          {total === 0 && <ProjectNotices />}
          {total === 0 && welcomes && <Welcome />}
          {start > 0 && (
            <LinkButton onClick={() => turnPage(0, showEarlier)}>Show earlier messages</LinkButton>
          )}
          <Rows />
          {hasLater.value && (
            <LinkButton onClick={() => turnPage(-1, showLater)}>Show later messages</LinkButton>
          )}
          {!hasLater.value && <Present />}
          {total > 0 && <ProjectNotices />}
          {total > 0 && needsProvider && <Welcome />}
        </div>
      </section>
      {!following.value && total > 0 && (
        <div class="jump">
          <IconButton icon="arrow-down" label="Jump to latest" onClick={jumpToLatest} />
        </div>
      )}
    </div>
  );
}
