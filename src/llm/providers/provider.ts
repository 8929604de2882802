import type { ProviderFailure } from '../../domain/providers';
import type { Clock } from '../../domain/runtime';
import type { Connection } from '../connection';

export interface Call {
  taskId: string;
  prompt: string;
  /** The prompt's size in cl100k tokens. */
  tokens: number;
  /** The length limit to ask for. */
  replyTokens?: number;
  /** Whether to use what a service may not know, such as a JSON schema for the reply. */
  extras: boolean;
  clock: Clock;
  signal: AbortSignal;
  onStream(partial: { text: string; reasoning: string }): void;
}

/** What a service said about its own limits. Times are epoch milliseconds. */
export interface StatedLimits {
  requestsPerMinute?: number;
  requestsPerDay?: number;
  tokensPerMinute?: number;
  requestsLeft?: { count: number; until: number; daily: boolean };
  tokensLeft?: { count: number; until: number };
}

export interface Answer {
  text: string;
  reasoning?: string;
  cutOff: boolean;
  inputTokens?: number;
  outputTokens?: number;
  dollars?: number;
  /** The wait that the service asks for before the next request. */
  delaySeconds?: number;
  limits?: StatedLimits;
}

/** The kinds of failure that pass by themselves. */
export type Setback = 'busy' | 'outage' | 'timeout' | 'unreachable';

interface RefusalDetails {
  /** The service asked for no request before this time. */
  retryAt?: number;
  limits?: StatedLimits;
  /** For `too-large`: how many cl100k tokens should fit. */
  fits?: number;
}

export class Refusal extends Error {
  constructor(
    readonly kind: ProviderFailure['kind'] | Setback,
    message: string,
    readonly details: RefusalDetails = {},
  ) {
    super(message);
    this.name = 'Refusal';
  }
}

/** One kind of provider. It sends once and throws a Refusal; waiting and retrying are the scheduler's. */
export interface Provider {
  send(connection: Connection, call: Call): Promise<Answer>;
  /** Spends no request. Absent where the service has no list. */
  models?(connection: Connection, signal: AbortSignal): Promise<string[]>;
  /** Whether `extras` changes the request, so that a rejected one is worth sending without. */
  hasExtras?: boolean;
}
