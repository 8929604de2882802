import { messageOf } from '../../domain/errors';
import type { ProviderFailure, ProviderSettings, RequestOutcome, Wait } from '../../domain/providers';
import type { Clock, Log } from '../../domain/runtime';
import { PROVIDERS } from '../providers/kinds';
import { type Answer, Refusal } from '../providers/provider';
import { attempt, estimateTokens, replyOf } from './attempt';
import { quotaClosure } from './closures';
import { type Ledger, type Member, slotName } from './ledger';
import { type Lessons, MIN_PROMPT_TOKENS, shrunk, withAnswer } from './lessons';
import { combineFailures, contenders, inRoleOrder, NO_PROVIDER, type Strategy, withOneKeyEach } from './pool';
import { isSetback, MAX_TRIES, settle } from './settle';
import { MINUTE } from './slot';
import type { Claim, Turns } from './turns';

const QUOTA_POLL = 5_000;
const MAX_SHRINKS = 6;
const REFUSAL_MEMORY = 10 * MINUTE;
const LEASE_RENEWAL = MINUTE / 2;

export interface DeliveryParts {
  providers(): ProviderSettings[];
  strategy(): Strategy;
  ledger: Ledger;
  turns: Turns;
  clock: Clock;
  log: Log;
  random(): number;
  /** Until when a provider that refused its key or model goes last in the pool. */
  refusedUntil: Map<string, number>;
}

const refusalName = ({ connection }: Member) => `${slotName(connection)} ${connection.model}`;
const endOf = (wait: Wait) => ('until' in wait ? wait.until : Number.MAX_VALUE);

/** One request on its way through waits, retries and providers. */
export class Delivery {
  private readonly givenUp = new Map<string, ProviderFailure>();
  private readonly tries = new Map<string, number>();
  private readonly withoutExtras = new Set<string>();
  private shown = '';

  constructor(
    private readonly parts: DeliveryParts,
    private readonly claim: Claim,
    private readonly signal: AbortSignal,
  ) {}

  async run(): Promise<RequestOutcome> {
    for (;;) {
      const turn = await this.parts.turns.watch(() => this.look().catch(storageFailure), this.signal);
      if (!('connection' in turn)) return { kind: 'failed', failure: turn };
      const outcome = await this.use(turn);
      if (outcome) return outcome;
    }
  }

  /** A provider whose slot is now ours, a failure, or how long to wait. */
  private async look(): Promise<Member | ProviderFailure | number> {
    const { turns, clock, strategy } = this.parts;
    const members = await this.members();
    const usable = members.filter(
      ({ connection }) => !this.givenUp.has(connection.id) && !connection.problem,
    );
    const contending = contenders(usable, this.claim.request, strategy(), clock.now());
    const turn = await turns.approach(this.claim, contending);
    if (!Array.isArray(turn)) return turn;
    const soonest = turn.map(({ wait }) => wait).sort((a, b) => endOf(a) - endOf(b))[0];
    if (!soonest) return this.withoutContenders(members, usable);
    this.show(soonest);
    return Math.min(...turn.map(({ pause }) => pause));
  }

  private async members(): Promise<Member[]> {
    const { providers, ledger, refusedUntil, clock } = this.parts;
    const chosen = inRoleOrder(providers(), this.claim.request.role);
    const members = withOneKeyEach(await ledger.survey(chosen));
    const refused = (member: Member) => Number((refusedUntil.get(refusalName(member)) ?? 0) > clock.now());
    return members.sort((a, b) => refused(a) - refused(b));
  }

  private withoutContenders(members: Member[], usable: Member[]): ProviderFailure | number {
    const now = this.parts.clock.now();
    const quotas = usable.flatMap(({ connection, slot }) => {
      const closure = quotaClosure(connection, slot, now);
      return closure ? [{ ...closure, providerId: connection.id }] : [];
    });
    if (quotas.length < usable.length) return 0; // A quota has just ended.
    const soonest = quotas.toSorted((a, b) => a.until - b.until)[0];
    if (soonest && this.claim.request.waitForQuota) {
      this.show(soonest);
      return Math.min(QUOTA_POLL, soonest.until - now);
    }
    const failures = members.flatMap(({ connection: { id, problem } }): ProviderFailure[] => {
      const quota = quotas.find(({ providerId }) => providerId === id);
      const failure = quota ? { kind: quota.kind, message: quota.cause, resumesAt: quota.until } : problem;
      const known = this.givenUp.get(id) ?? failure;
      return known ? [{ ...known, providerId: id }] : [];
    });
    return combineFailures(failures) ?? NO_PROVIDER;
  }

  private show(wait: Wait): void {
    const text = JSON.stringify(wait);
    if (text !== this.shown) this.claim.request.onWait(wait);
    this.shown = text;
  }

  /** Spends a slot that is ours. Gives nothing if the request has to go round again. */
  private async use(member: Member): Promise<RequestOutcome | undefined> {
    const { connection, profile } = member;
    const compiled = await this.compile(member);
    if (!compiled) return undefined;
    const result = await this.send(member, compiled);
    if (!result) throw this.signal.reason;
    if (result instanceof Refusal) {
      await this.cope(member, result, compiled.tokens);
      return undefined;
    }
    await this.learn(member, (lessons) => ({
      ...withAnswer(lessons, compiled.tokens, result, estimateTokens(result.text)),
      refusesExtras: lessons.refusesExtras || this.withoutExtras.has(connection.id),
    }));
    return { kind: 'reply', reply: replyOf(connection, result, compiled.tokens), profile };
  }

  /** Hands the slot back unspent unless it gives a prompt. */
  private async compile(member: Member): Promise<{ prompt: string; tokens: number } | undefined> {
    const { id, promptTokens } = member.profile;
    let fits = false;
    try {
      this.signal.throwIfAborted();
      const compiled = await this.claim.request.compile(member.profile);
      this.signal.throwIfAborted();
      fits = compiled.tokens <= promptTokens;
      if (fits) return compiled;
      const message = `The prompt needs ${compiled.tokens} tokens and provider "${id}" takes ${promptTokens}.`;
      this.giveUp(member, 'too-large', `${message} Shorten the message, or choose a larger model.`);
      return undefined;
    } finally {
      if (!fits) await this.parts.turns.release(this.claim, member.connection);
    }
  }

  private async send(member: Member, compiled: { prompt: string; tokens: number }) {
    const { turns, clock, log, random } = this.parts;
    const { connection, lessons, askedReplyTokens } = member;
    const { request } = this.claim;
    let renewedAt = clock.now();
    let firstSignAt: number | undefined;
    this.show({ kind: 'model', providerId: connection.id, since: clock.now() });
    log.info(`Sending ${compiled.tokens} tokens to provider "${connection.id}" (${connection.model}).`);
    const result = await attempt(connection, {
      ...compiled,
      taskId: request.taskId,
      replyTokens: askedReplyTokens,
      extras: this.usesExtras(member),
      clock,
      signal: this.signal,
      onStream: (partial) => {
        firstSignAt ??= clock.now();
        request.onStream(partial);
        if (clock.now() - renewedAt < LEASE_RENEWAL) return;
        renewedAt = clock.now();
        void turns.renew(this.claim, connection);
      },
    });
    const now = clock.now();
    const answer: Partial<Answer> = result instanceof Refusal ? {} : (result ?? {});
    const input = answer.inputTokens ?? Math.ceil(compiled.tokens * lessons.tokenRatio);
    const output = Math.max(askedReplyTokens ?? 0, answer.outputTokens ?? estimateTokens(answer.text ?? ''));
    const ending = { result, now, seenAt: firstSignAt ?? now, tokens: input + output, chance: random() };
    await turns.release(this.claim, connection, (slot) => settle(connection, slot, ending));
    return result;
  }

  private usesExtras({ connection: { id, settings }, lessons }: Member): boolean {
    return (
      Boolean(PROVIDERS[settings.kind].hasExtras) && !lessons.refusesExtras && !this.withoutExtras.has(id)
    );
  }

  /** Decides whether the provider gets this request again. Any wait is already in its slot. */
  private async cope(member: Member, { kind, message, details }: Refusal, tokens: number): Promise<void> {
    const { log, clock, refusedUntil } = this.parts;
    const { id } = member.connection;
    log.warn(message);
    const tries = (this.tries.get(`${kind} ${id}`) ?? 0) + 1;
    this.tries.set(`${kind} ${id}`, tries);
    if (kind === 'quota') return;
    if (isSetback(kind)) {
      if (tries >= MAX_TRIES[kind]) this.giveUp(member, 'outage', `${message} Tried ${tries} times.`);
      // Some servers crash on a schema instead of refusing it.
      else if (kind === 'outage' && /schema|grammar|format/i.test(message)) this.withoutExtras.add(id);
    } else if (kind === 'too-large') {
      const promptCap = shrunk(tokens, details.fits);
      if (promptCap < MIN_PROMPT_TOKENS || tries > MAX_SHRINKS) {
        this.giveUp(
          member,
          kind,
          `${message} It cannot be made small enough. Choose a model with more room.`,
        );
      } else await this.learn(member, (lessons) => ({ ...lessons, promptCap }));
    } else if (kind === 'rejected' && this.usesExtras(member)) {
      this.withoutExtras.add(id);
    } else {
      refusedUntil.set(refusalName(member), clock.now() + REFUSAL_MEMORY);
      this.giveUp(member, kind, message);
    }
  }

  private giveUp({ connection }: Member, kind: ProviderFailure['kind'], message: string): void {
    this.givenUp.set(connection.id, { kind, message });
  }

  private learn({ connection }: Member, change: (lessons: Lessons) => Lessons): Promise<void> {
    const { ledger, log } = this.parts;
    return ledger.changeLessons(connection, change).catch((error: unknown) => log.error(messageOf(error)));
  }
}

function storageFailure(error: unknown): ProviderFailure {
  return { kind: 'outage', message: `No request slot could be taken: ${messageOf(error)}` };
}
