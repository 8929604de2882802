import { whyStuck } from '../../agent/loop-guard';
import { tell } from '../../agent/prompt/next-prompt';
import { TOLD } from '../../agent/prompt/wording';
import type { BacklogItem, ItemState, Terms } from '../../domain/backlog';
import type { TaskResult } from '../../domain/chat';
import { hasCode, messageOf } from '../../domain/errors';
import { listOf } from '../../domain/phrases';
import type { Task } from '../../domain/task';
import { summarize } from '../../edits/summary';
import type { BacklogStore } from '../../storage/backlog-store';
import { PROVE_IT } from '../../verify/intent';
import { closingCard, type OpenTask } from '../tasks/open-task';
import type { Wish } from './gate';
import { restore, type Visit, type Workshop } from './workshop';

/** What a task may take part in, before the one request for a proof. */
const MOST_REQUESTS = 4;

export interface Tending {
  store: BacklogStore;
  workshop: Workshop;
  terms: Terms;
  signal: AbortSignal;
  onFinished(item: BacklogItem): void;
}

/** Changes with every reply that the task takes in, and is saved with it. */
export const positionOf = ({ messages, turn }: Task) => `${messages.length} ${turn.spend.requests}`;

function resultOf({ phase, turn }: Task): TaskResult {
  // Without the chat's advice, which cannot be taken here.
  if (phase.kind === 'paused' && phase.cause === 'stuck')
    return { ...phase.result, reason: whyStuck(turn) ?? phase.result.reason };
  if ('result' in phase) return phase.result;
  const asked = phase.kind === 'approving' ? phase.approval.items.filter(({ allowed }) => !allowed) : [];
  const names = asked.map((item) =>
    item.kind === 'command'
      ? item.command
      : item.kind === 'file'
        ? `a change to ${item.file.path}`
        : item.title,
  );
  return {
    status: 'needs_input',
    verified: false,
    reason: `It needs your permission for: ${listOf(names)}.`,
  };
}

const STATES: Record<TaskResult['status'], ItemState> = {
  done: 'done',
  needs_input: 'needs-you',
  failed: 'failed',
  stopped: 'failed',
};

/** Keeps the task's changes as they are now, and says what they are. */
async function shelve({ store }: Tending, open: OpenTask, given: TaskResult) {
  const { changes = [], leftOut = [] } = (await open.copy.sandbox?.compare()) ?? {};
  await store.shelve(open.task.id, changes);
  const answer = changes.length === 0 ? open.task.modelMessages.at(-1)?.text : undefined;
  const result: TaskResult =
    leftOut.length > 0
      ? {
          status: given.status,
          verified: false,
          reason: `Not all of its changes could be kept. ${leftOut.join(' ')}`,
        }
      : { ...given, ...(answer && { reason: `${given.reason} ${answer}`, evidence: undefined }) };
  return { files: summarize(changes), result };
}

/** A request for a proof that gave none leaves the work as it was before it. */
async function withoutProof(
  { task, save, verification }: OpenTask,
  earlier: TaskResult,
  attempt: TaskResult,
) {
  const text =
    (await verification.changed()).length > 0
      ? `A request for a proof gave none, and what it added was dropped. ${attempt.evidence?.headline ?? attempt.reason}`
      : 'A request for a proof gave none.';
  const evidence = earlier.evidence && {
    ...earlier.evidence,
    lines: [...earlier.evidence.lines, { kind: 'doubt' as const, text }],
  };
  const result = { ...earlier, reason: `${earlier.reason} ${text}`, evidence };
  task.phase = { kind: 'ended', result };
  task.notes = [];
  tell(task, TOLD.proofDropped);
  await save();
  return { result };
}

async function finish(
  tending: Tending,
  item: BacklogItem,
  open: OpenTask,
  result: TaskResult,
): Promise<void> {
  await open.chat.flushed();
  const kept =
    item.isProving && item.result && result.proof !== 'proved'
      ? await withoutProof(open, item.result, result)
      : await shelve(tending, open, result);
  const finished = await tending.store.changeRunning(item.id, {
    ...kept,
    state: STATES[kept.result.status],
    refusedBy: open.task.phase.kind === 'approving' ? tending.terms : undefined,
    part: undefined,
    isProving: undefined,
  });
  if (finished) tending.onFinished(finished);
}

async function giveUp(open: OpenTask): Promise<TaskResult> {
  await open.runner.stop();
  const verdict = await open.verification.standingVerdict();
  const reason = [verdict?.reason, 'It has had its share of requests.'].filter(Boolean).join(' ');
  return { status: 'stopped', verified: false, reason };
}

async function wantsProof(item: BacklogItem, open: OpenTask): Promise<boolean> {
  await open.chat.flushed();
  const { phase, messages } = open.task;
  const isOffered = phase.kind === 'ended' && closingCard(open)?.offers.includes('prove');
  return Boolean(isOffered) && !messages.includes(PROVE_IT) && item.cost.requests <= MOST_REQUESTS;
}

/** Undefined once the task is finished. */
async function untilWish(tending: Tending, item: BacklogItem, { open, advance }: Visit) {
  const { store } = tending;
  const { task, runner } = open;
  if (item.restores) {
    await restore(open, await store.shelf(item.id));
    await store.changeRunning(item.id, { restores: undefined });
  }
  if (task.messages.length + task.inbox.length === 0) await runner.write(item.text);
  for (;;) {
    const wish = await advance();
    const { part } = item;
    if (wish && part?.position === positionOf(task)) {
      // The loop notes what its prompt showed.
      if (await wish.compile(part.profile))
        wish.answer(
          { kind: 'reply', reply: part.reply, profile: part.profile, passedOver: [] },
          part.isShared,
        );
    } else if (wish) {
      if (task.turn.spend.requests < (task.messages.includes(PROVE_IT) ? 1 : MOST_REQUESTS)) return wish;
      return void (await finish(tending, item, open, await giveUp(open)));
    } else if (await wantsProof(item, open)) {
      Object.assign(item, await shelve(tending, open, resultOf(task)), { isProving: true });
      await store.changeRunning(item.id, { files: item.files, result: item.result, isProving: true });
      await runner.write(PROVE_IT);
    } else return void (await finish(tending, item, open, resultOf(task)));
  }
}

/**
 * Takes a task as far as it goes without a new request. If it then wishes for one, `ask` sees that wish and gives what is
 * returned. Otherwise the task is finished, and only its shelf is kept.
 */
export async function tend<T>(
  tending: Tending,
  item: BacklogItem,
  ask: (wish: Wish, task: Task) => Promise<T | undefined>,
): Promise<T | undefined> {
  const { workshop, store, terms, signal } = tending;
  try {
    const asked = await workshop.visit(item, terms, signal, async (visit) => {
      for (
        let wish = await untilWish(tending, item, visit);
        wish;
        wish = await untilWish(tending, item, visit)
      ) {
        const answer = await ask(wish, visit.open.task);
        if (answer !== undefined) return answer;
      }
      return undefined;
    });
    if (asked !== undefined) return asked;
  } catch (error) {
    if (signal.aborted || !hasCode(error, 'conflict', 'not-found')) throw error;
    const result = { status: 'failed', verified: false, reason: messageOf(error) } as const;
    const failed = await store.changeRunning(item.id, { state: 'conflict', result, part: undefined });
    if (failed) tending.onFinished(failed);
  }
  await workshop.clear(item.id, { wholly: false });
  return undefined;
}
