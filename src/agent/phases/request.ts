import type {
  ModelRequest,
  Priority,
  ProviderFailure,
  ProviderProfile,
  RequestOutcome,
} from '../../domain/providers';
import type { Phase, RequestCause, Task, TaskEvent, WorkingPhase } from '../../domain/task';
import { newId } from '../../platform/hash';
import { addUsage, ceilingReached, ceilingsFor } from '../ceilings';
import type { LoopContext } from '../context';
import { pause } from '../endings';
import { whyStuck } from '../loop-guard';
import { deliverInbox } from '../messages';
import { compilePrompt } from '../prompt/compile';
import { markDelivered } from '../prompt/next-prompt';
import { traceRequest } from '../request-span';

type Ready = Extract<WorkingPhase, { kind: 'ready' }>;

const FAILURES_BEFORE_REASONING = 2;

class CeilingReached extends Error {}

function priorityOf(task: Task, cause: RequestCause): Priority {
  if (cause === 'user' || task.inbox.length > 0) return 'user';
  return cause === 'continue' || cause === 'cut-off' ? 'continuation' : 'tool-result';
}

function checkCeilings(
  { task, services }: LoopContext,
  profile: ProviderProfile | undefined,
  tokens: number,
) {
  const reached = ceilingReached(task.turn, ceilingsFor(services.settings().ceilings, profile), tokens);
  if (reached) throw new CeilingReached(reached);
}

async function emptyInbox({ task, services }: LoopContext): Promise<void> {
  if (task.inbox.length === 0) return;
  await deliverInbox(task, services);
  await services.save(task);
}

async function send(context: LoopContext, cause: RequestCause): Promise<RequestOutcome> {
  const { task, services, progress, signal } = context;
  const trace = traceRequest(context);
  let sent: { events: TaskEvent[]; shown: Task['shown'] } | undefined;
  const request: ModelRequest = {
    taskId: task.id,
    priority: () => priorityOf(task, cause),
    role: task.turn.failures >= FAILURES_BEFORE_REASONING ? 'reasoning' : 'fast',
    waitForQuota: services.waitForQuota,
    firstReady: services.firstReady,
    async compile(profile) {
      await emptyInbox(context);
      const { compiled, shown, events } = await compilePrompt(task, services, profile);
      checkCeilings(context, profile, compiled.tokens);
      sent = { events, shown };
      trace.sending(profile, compiled.prompt);
      services.report({ type: 'request', tokens: compiled.tokens, cause });
      return compiled;
    },
    onWait: (wait) => progress.set({ wait, streaming: undefined }),
    onStream: (streaming) => progress.set({ streaming }),
  };
  let outcome: RequestOutcome | undefined;
  try {
    outcome = await services.scheduler.send(request, signal);
  } finally {
    trace.end(outcome);
    progress.set({ wait: undefined, streaming: undefined });
  }
  if (outcome.kind === 'reply' && sent) {
    markDelivered(task, sent.events);
    task.shown = sent.shown;
  }
  return outcome;
}

function explain({ kind, message, resumesAt }: ProviderFailure): string {
  if (kind !== 'quota' || resumesAt === undefined) return message;
  return `${message} Resume after ${new Date(resumesAt).toLocaleString()}, or add another provider.`;
}

/** Says so when the answers begin to come from another provider, which may be one that costs money. */
function noteProvider(
  { services: { chat } }: LoopContext,
  { id, model }: ProviderProfile,
  preferred?: ProviderProfile,
) {
  const last = chat.items().findLast((item) => item.kind === 'reply');
  if (id === (last?.providerId ?? preferred?.id)) return;
  chat.put(newId(), { kind: 'notice', level: 'info', text: `Now answered by ${id} (${model}).`, offers: [] });
}

/** Waits for a slot and sends one request with all that has gathered by then. */
export async function request(context: LoopContext, phase: Ready): Promise<Phase> {
  const { task, services } = context;
  const preferred = (await services.scheduler.status())[0]?.profile;
  try {
    // A message from the user restarts the ceilings, so it is never held up by them.
    if (task.inbox.length === 0) {
      const stuck = whyStuck(task.turn);
      if (stuck) return pause(context, 'stuck', `${stuck} Give a hint, or resume.`, phase);
      checkCeilings(context, preferred, 0);
    }
    const outcome = await send(context, phase.cause);
    if (outcome.kind === 'failed')
      return pause(context, outcome.failure.kind, explain(outcome.failure), phase);
    noteProvider(context, outcome.profile, preferred);
    const { text, reasoning, cutOff, usage } = outcome.reply;
    task.turn.spend = addUsage(task.turn.spend, usage);
    task.turn.requestsWithoutProgress += 1;
    services.report({ type: 'answered' });
    return {
      kind: 'replied',
      reply: { id: newId(), text, reasoning, cutOff, providerId: outcome.profile.id },
    };
  } catch (error) {
    if (error instanceof CeilingReached) return pause(context, 'ceiling', error.message, phase);
    throw error;
  }
}
