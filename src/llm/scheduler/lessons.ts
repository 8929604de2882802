import { z } from 'zod';
import type { ProviderProfile } from '../../domain/providers';
import type { Answer } from '../providers/provider';
import type { Service } from '../service';
import { DAY } from './slot';

/** Below this a prompt holds the instructions and no code. */
export const MIN_PROMPT_TOKENS = 1_000;
const DEFAULT_REPLY_RESERVE = 2_000;
const BLIND_SHRINK = 0.7;
const LEAST_SHRINK = 0.9;
/** Until usage has been reported, the service's tokenizer may count more than ours. */
const RATE_MARGIN = 0.95;
/** In shorter prompts the chat template outweighs the tokenizer. */
const CALIBRATION_TOKENS = 1_000;
const MAX_TOKEN_RATIO = 2;
/** One broken reply teaches a limit only from `once` tokens up. Shorter ones must repeat. */
const CUT_TOKENS = { ever: 200, once: 700 };
const CUTS_KEPT = 3;
/** Servers get larger windows and new features, so what was learned is checked again. */
const LESSON_LIFE = DAY;
/** Learning a reply limit costs a request, so it is kept longer. */
const CUT_LIFE = 30 * DAY;

const lessonsSchema = z.object({
  until: z.number().default(0),
  /** From "too large" answers, in cl100k tokens. */
  promptCap: z.number().min(MIN_PROMPT_TOKENS).optional(),
  /** The service's tokens for each of cl100k's. */
  tokenRatio: z.number().min(1).max(MAX_TOKEN_RATIO).default(1),
  /** Where the latest broken replies ended. */
  cuts: z.array(z.object({ tokens: z.number(), until: z.number() })).default([]),
  refusesExtras: z.boolean().default(false),
  charged: z.boolean().default(false),
});

/** What has been learned about one model at one service. */
export type Lessons = z.infer<typeof lessonsSchema>;

export function readLessons(stored: unknown, now: number): Lessons {
  const lessons = lessonsSchema.safeParse(stored).data ?? lessonsSchema.parse({});
  const cuts = lessons.cuts.filter(({ until }) => until > now);
  if (lessons.until > now) return { ...lessons, cuts };
  return { ...lessons, cuts, until: now + LESSON_LIFE, promptCap: undefined, refusesExtras: false };
}

/** The cap after a prompt of `tokens` was too large. It is always smaller, so shrinking ends. */
export function shrunk(tokens: number, fits = tokens * BLIND_SHRINK): number {
  return Math.floor(Math.min(fits, tokens * LEAST_SHRINK));
}

export function withCut(lessons: Lessons, tokens: number, now: number): Lessons {
  if (!(tokens >= CUT_TOKENS.ever)) return lessons;
  const cut = { tokens: Math.floor(tokens), until: now + CUT_LIFE };
  return { ...lessons, cuts: [...lessons.cuts, cut].slice(-CUTS_KEPT) };
}

export function withAnswer(lessons: Lessons, tokens: number, answer: Answer, replyTokens: number): Lessons {
  const ratio = answer.inputTokens && tokens >= CALIBRATION_TOKENS ? answer.inputTokens / tokens : undefined;
  return {
    ...lessons,
    tokenRatio: Math.min(MAX_TOKEN_RATIO, Math.max(1, ratio ?? lessons.tokenRatio)),
    // A much longer reply shows that those breaks were accidents.
    cuts: lessons.cuts.filter((cut) => replyTokens < cut.tokens * 1.5),
    charged: lessons.charged || Boolean(answer.dollars),
  };
}

function learnedReplyLimit({ cuts }: Lessons): number | undefined {
  const longest = Math.max(0, ...cuts.map(({ tokens }) => tokens));
  return longest >= CUT_TOKENS.once || cuts.length > 1 ? longest : undefined;
}

export interface Budget {
  profile: ProviderProfile;
  /** The reply length to ask for. Under a token rate it counts whether it is used or not. */
  askedReplyTokens?: number;
  /** The most that one request can count against a token rate. */
  need: number;
}

export function budgetOf(
  service: Service,
  lessons: Lessons,
  limits: { tokensPerMinute?: number; requestsPerDay?: number },
): Budget {
  const { settings, preset } = service;
  const rate = limits.tokensPerMinute ?? Infinity;
  const wanted = service.replyTokens ?? DEFAULT_REPLY_RESERVE;
  const reserve = Math.floor(Math.min(wanted, rate / (settings.replyTokens ? 2 : 3)));
  const rateRoom = (rate - reserve) * RATE_MARGIN;
  const room = Math.min(service.promptTokens, rateRoom) / lessons.tokenRatio;
  const promptTokens = Math.floor(Math.min(room, lessons.promptCap ?? Infinity));
  const askedReplyTokens = service.replyTokens || rateRoom < service.promptTokens ? reserve : undefined;
  const learned = settings.replyTokens ? undefined : learnedReplyLimit(lessons);
  return {
    profile: {
      id: service.id,
      kind: settings.kind,
      model: service.model,
      promptTokens,
      replyTokens: learned ? Math.min(learned, askedReplyTokens ?? learned) : askedReplyTokens,
      replyFormat: settings.replyFormat ?? 'json',
      hasDailyQuota: Boolean(limits.requestsPerDay ?? preset.usualRequestsPerDay),
      costsMoney: service.costsMoney || lessons.charged,
    },
    askedReplyTokens,
    need: Math.floor(promptTokens * lessons.tokenRatio) + reserve,
  };
}
