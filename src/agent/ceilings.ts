import type { Spend } from '../domain/chat';
import type { ProviderProfile, Usage } from '../domain/providers';
import type { CeilingSettings } from '../domain/settings';
import type { Turn } from '../domain/task';

const REQUESTS_UNDER_A_QUOTA = 12;
const REQUESTS_ELSEWHERE = 50;
const PAID_TOKENS = 200_000;

export function ceilingsFor(settings: CeilingSettings, profile: ProviderProfile | undefined): Partial<Spend> {
  return {
    requests: settings.requests ?? (profile?.hasDailyQuota ? REQUESTS_UNDER_A_QUOTA : REQUESTS_ELSEWHERE),
    tokens: settings.tokens ?? (profile?.costsMoney ? PAID_TOKENS : undefined),
    dollars: settings.dollars,
  };
}

/** Names the ceiling that a request with this many tokens would pass. */
export function ceilingReached(
  turn: Turn,
  ceilings: Partial<Spend>,
  promptTokens: number,
): string | undefined {
  const used = (what: keyof Spend) => turn.spend[what] - turn.spentAtResume[what];
  const { requests = Infinity, tokens = Infinity, dollars = Infinity } = ceilings;
  if (used('requests') >= requests) return `${requests} ${requests === 1 ? 'request' : 'requests'}`;
  if (used('tokens') + promptTokens > tokens) return `${tokens.toLocaleString('en')} tokens`;
  if (used('dollars') > 0 && used('dollars') >= dollars) return `$${dollars}`;
  return undefined;
}

export function addUsage(spend: Spend, usage: Usage): Spend {
  return {
    requests: spend.requests + 1,
    tokens: spend.tokens + usage.inputTokens + usage.outputTokens,
    dollars: spend.dollars + usage.dollars,
  };
}
