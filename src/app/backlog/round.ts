import { limitAfter, nextBatch, weightOf } from '../../agent/sharing/batch';
import { budgetOfShare, sharedPrompt } from '../../agent/sharing/shared-prompt';
import type { BacklogItem, BacklogState } from '../../domain/backlog';
import type { CompiledPrompt } from '../../domain/context';
import type {
  ModelReply,
  ModelRequest,
  ProviderFailure,
  ProviderProfile,
  Scheduler,
  Wait,
} from '../../domain/providers';
import { splitShared } from '../../llm/reply/shared';
import { positionOf, type Tending, tend } from './tending';

export interface Rounds extends Tending, Pick<ModelRequest, 'onFirstUse'> {
  /** Without a wait, the request is over. */
  onWait(wait?: Wait): void;
  scheduler: Scheduler;
  countTokens(text: string): Promise<number>;
  onRequest(tokens: number, tasks: string[]): void;
}

interface Member {
  id: string;
  position: string;
  profile: ProviderProfile;
  compiled: CompiledPrompt;
}

interface Gathered {
  members: Member[];
  prompt: string;
  tokens: number;
}

/** The request no longer fits when its slot opens. */
class Outdated extends Error {
  constructor(readonly profile: ProviderProfile) {
    super('The request is out of date.');
  }
}

const fitsAsWell = (now: ProviderProfile, planned: ProviderProfile) =>
  now.replyFormat === planned.replyFormat &&
  now.promptTokens >= planned.promptTokens &&
  (now.replyTokens ?? Infinity) >= (planned.replyTokens ?? 0);

/** Those that have a sandbox go first, so that few have one at a time. */
function takeBatch({ items, run }: BacklogState, profile: ProviderProfile): BacklogItem[] {
  const line = ['running', 'waiting'].flatMap((state) => items.filter((item) => item.state === state));
  const batch = nextBatch(line, profile, run?.mostShared);
  for (const item of batch) item.state = 'running';
  return batch;
}

/** Visits one task after the other. Undefined if all of them ended without a request. */
async function gather(rounds: Rounds, profile: ProviderProfile): Promise<Gathered | undefined> {
  const batch = await rounds.store.change((state) => takeBatch(state, profile));
  const weights = batch.reduce((sum, item) => sum + weightOf(item), 0);
  const members: Member[] = [];
  let alone: Member | undefined;
  for (const item of batch) {
    const member = await tend(rounds, item, async (wish, task): Promise<Member | undefined> => {
      const own = { id: item.id, position: positionOf(task) };
      const whole = alone?.compiled ?? (await wish.compile(profile));
      if (!whole) return undefined;
      alone ??= { ...own, profile, compiled: whole };
      if (batch.length === 1) return alone;
      const share = {
        ...profile,
        promptTokens: budgetOfShare(whole, batch.length, weightOf(item) / weights),
      };
      const compiled = await wish.compile(share);
      if (!compiled && alone.id === item.id) alone = undefined;
      return compiled && { ...own, profile: share, compiled };
    });
    if (member) members.push(member);
  }
  if (!alone) return undefined;
  for (; members.length > 1; members.pop()) {
    const shared = sharedPrompt(
      alone.compiled,
      members.map(({ compiled }) => compiled),
      profile,
    );
    if (shared.tokens <= profile.promptTokens)
      return { members, prompt: shared.prompt, tokens: await rounds.countTokens(shared.prompt) };
  }
  return { members: [alone], prompt: alone.compiled.prompt, tokens: alone.compiled.tokens };
}

/** Stores each task's part and the request's cost in one write, so that a kill loses none and repeats none. */
async function shareOut(rounds: Rounds, members: Member[], reply: ModelReply, by: ProviderProfile) {
  const count = members.length;
  const isShared = count > 1;
  const { parts, wasCut } = isShared
    ? splitShared(reply.text, reply.cutOff)
    : { parts: new Map([[1, reply.text]]), wasCut: false };
  const { inputTokens, outputTokens, dollars } = reply.usage;
  const usage = {
    inputTokens: Math.round(inputTokens / count),
    outputTokens: Math.round(outputTokens / count),
    dollars: dollars / count,
  };
  await rounds.store.change(({ items, run }) => {
    const answered = members.filter((_, at) => parts.has(at + 1)).length;
    if (run) run.requests += reply.tries - 1;
    if (run) run.mostShared = limitAfter(count, answered, wasCut, run.mostShared);
    for (const [at, { id, position, profile }] of members.entries()) {
      const item = items.find((each) => each.id === id && each.state === 'running');
      if (!item) continue;
      const { cost } = item;
      item.cost = {
        requests: cost.requests + 1,
        share: cost.share + reply.tries / count,
        dollars: cost.dollars + usage.dollars,
      };
      const text = parts.get(at + 1);
      const own = isShared ? { tries: 1, text: text ?? '', cutOff: false, usage } : reply;
      if (text === undefined) item.misses += 1;
      else
        item.part = { position, reply: own, profile: { ...profile, id: by.id, model: by.model }, isShared };
    }
  });
  if (wasCut && !reply.cutOff) await rounds.scheduler.noteCutOff(by.id, await rounds.countTokens(reply.text));
}

/** Lets each task take in the part that waits for it. */
export async function deliverParts(rounds: Rounds): Promise<void> {
  for (const item of (await rounds.store.read()).items.filter(
    ({ state, part }) => state === 'running' && part,
  )) {
    await tend(rounds, item, async () => true);
    await rounds.store.changeRunning(item.id, { part: undefined });
  }
}

/** Sends at most one request, for as many tasks as fit. Says how it failed, if it did. */
export async function playRound(
  rounds: Rounds,
  planned: ProviderProfile,
): Promise<ProviderFailure | undefined> {
  const { store, scheduler, terms, signal, onWait, onFirstUse } = rounds;
  const gathered = await gather(rounds, planned);
  if (!gathered) return undefined;
  const { members, prompt, tokens } = gathered;
  const ids = members.map(({ id }) => id);
  // A request counts as it leaves, since a kill may keep its reply from arriving. One that is refused does not.
  let counted = 0;
  const count = (now: number) =>
    store.change(({ run }) => {
      if (run) run.requests += now - counted;
      counted = now;
    });
  const request: ModelRequest = {
    taskId: 'backlog',
    priority: () => 'background',
    role: 'fast',
    waitForQuota: true,
    reserve: terms.reserve,
    async compile(profile) {
      const { items, run } = await store.read();
      const areWanted = ids.every((id) => items.some((item) => item.id === id && item.state === 'running'));
      if (!areWanted || run?.ending !== undefined || !fitsAsWell(profile, planned))
        throw new Outdated(profile);
      await count(1);
      rounds.onRequest(tokens, ids);
      return { prompt, tokens };
    },
    ...{ onWait, onFirstUse, onStream() {} },
  };
  try {
    const outcome = await scheduler.send(request, signal).finally(() => onWait());
    if (outcome.kind === 'reply')
      return void (await shareOut(rounds, members, outcome.reply, outcome.profile));
    await count(0);
    return outcome.failure;
  } catch (error) {
    if (!(error instanceof Outdated)) throw error;
    await count(0);
    return (await store.read()).run?.ending === undefined ? playRound(rounds, error.profile) : undefined;
  }
}
