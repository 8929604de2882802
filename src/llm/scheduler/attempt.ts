import { messageOf } from '../../domain/errors';
import type { ModelReply } from '../../domain/providers';
import type { Clock } from '../../domain/runtime';
import type { Connection } from '../connection';
import { PROVIDERS } from '../providers/kinds';
import { type Answer, type Call, Refusal } from '../providers/provider';

const CHARS_PER_TOKEN = 4;
const MAX_SLEEP = 2 ** 31 - 1;

export const estimateTokens = (text: string) => Math.ceil(text.length / CHARS_PER_TOKEN);

/** Returns after `limit` milliseconds without a sign of life. */
async function silence(
  clock: Clock,
  limit: number,
  lastSign: () => number,
  signal: AbortSignal,
): Promise<void> {
  for (let left = limit; left > 0; left = lastSign() + limit - clock.now()) {
    await clock.sleep(Math.min(left, MAX_SLEEP), signal);
  }
}

/** Sends once, within the time limit. Gives nothing if the caller cancelled. */
export async function attempt(connection: Connection, call: Call): Promise<Answer | Refusal | undefined> {
  const { id, timeoutSeconds, settings } = connection;
  const ended = new AbortController();
  const end = () => ended.abort();
  call.signal.addEventListener('abort', end);
  let lastSign = call.clock.now();
  silence(call.clock, timeoutSeconds * 1000, () => lastSign, ended.signal).then(end, () => {});
  try {
    return await PROVIDERS[settings.kind].send(connection, {
      ...call,
      signal: ended.signal,
      onStream(partial) {
        lastSign = call.clock.now();
        call.onStream(partial);
      },
    });
  } catch (error) {
    if (call.signal.aborted) return undefined;
    if (ended.signal.aborted) {
      const advice = 'Check its endpoint, or raise timeoutSeconds.';
      return new Refusal('timeout', `Provider "${id}" said nothing for ${timeoutSeconds} s. ${advice}`);
    }
    return error instanceof Refusal
      ? error
      : new Refusal('rejected', `Provider "${id}" failed: ${messageOf(error)}`);
  } finally {
    call.signal.removeEventListener('abort', end);
    end();
  }
}

export function replyOf({ settings }: Connection, answer: Answer, promptTokens: number): ModelReply {
  const { text, reasoning = '', cutOff } = answer;
  const inputTokens = answer.inputTokens || promptTokens;
  const outputTokens = answer.outputTokens || estimateTokens(text + reasoning);
  const priced =
    (inputTokens * (settings.inputPrice ?? 0) + outputTokens * (settings.outputPrice ?? 0)) / 1e6;
  return {
    text,
    ...(reasoning && { reasoning }),
    cutOff,
    usage: { inputTokens, outputTokens, dollars: answer.dollars ?? priced },
  };
}
