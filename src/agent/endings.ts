import type { FileSummary } from '../domain/changes';
import type { Offer, TaskResult } from '../domain/chat';
import type { PauseCause, Phase, WorkingPhase } from '../domain/task';
import { summarize } from '../edits/summary';
import { newId } from '../platform/hash';
import type { LoopContext } from './context';
import { noteDone } from './prompt/next-prompt';

type Ending = Pick<LoopContext, 'task' | 'services'>;

const STOPPED_BY: PauseCause[] = ['user', 'ceiling', 'stuck', 'quota'];
const NEEDS_A_PROVIDER: PauseCause[] = ['no-provider', 'key', 'model', 'blocked', 'quota'];

/** Rests with a reason. Nothing is lost: resuming goes on with `next`. */
export function pause({ services }: Ending, cause: PauseCause, reason: string, next: WorkingPhase): Phase {
  const status = STOPPED_BY.includes(cause) ? 'stopped' : 'failed';
  services.chat.put(newId(), {
    kind: 'notice',
    level: cause === 'user' ? 'info' : status === 'stopped' ? 'warning' : 'error',
    text: reason,
    offers: NEEDS_A_PROVIDER.includes(cause) ? ['set-up-provider', 'resume'] : ['resume'],
  });
  return { kind: 'paused', cause, result: { status, verified: false, reason }, next };
}

async function changedFiles({ task, services }: Ending): Promise<FileSummary[]> {
  const edited = summarize(await services.edits.history(task.id));
  const listed = task.work.changed.filter((path) => !edited.some((file) => file.movedFrom === path));
  return listed.map(
    (path) =>
      edited.find((file) => file.path === path) ?? { path, kind: 'edit', added: 0, removed: 0, flags: [] },
  );
}

/** Ends the turn with a closing card. */
export async function finish(
  context: Ending,
  result: TaskResult,
  { offers = [], remaining = [] }: { offers?: Offer[]; remaining?: string[] } = {},
): Promise<Phase> {
  const { task, services } = context;
  const canLand = task.sandboxId !== undefined && task.work.changed.length > 0;
  if (result.status === 'done') noteDone(task, `Finished message ${task.messages.length}. ${result.reason}`);
  services.chat.put(newId(), {
    kind: 'result',
    result,
    files: await changedFiles(context),
    remaining,
    spend: task.turn.spend,
    milliseconds: services.clock.now() - task.turn.startedAt,
    offers: canLand ? [...offers, 'apply-sandbox', 'discard-sandbox'] : offers,
  });
  return { kind: 'ended', result };
}

/** Hands the turn to the user. The model's own card says what it needs. */
export function awaitUser(reason: string): Phase {
  return { kind: 'ended', result: { status: 'needs_input', verified: false, reason } };
}
