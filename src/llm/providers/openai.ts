import { createParser } from 'eventsource-parser';
import type { Connection } from '../connection';
import { replyJsonSchema } from '../reply/json-schema';
import { type HttpResponse, isOk, readWhole, request } from './http';
import { listAt, numberAt, parseJson, textAt, valueAt } from './json-fields';
import { limitsInHeaders } from './limits';
import { type Answer, type Call, type Provider, Refusal } from './provider';
import { brokenStream, refusalOf } from './refusals';

const STREAM_END = '[DONE]';

type Draft = Answer & { reasoning: string; finished: boolean; fromOllama?: boolean };

function requestBody({ model, preset, settings }: Connection, call: Call): object {
  const uses = (field: 'response_format' | 'stream_options') => call.extras && !preset.omit?.includes(field);
  const wantsSchema = uses('response_format') && settings.replyFormat !== 'blocks';
  return {
    model,
    messages: [{ role: 'user', content: call.prompt }],
    stream: true,
    temperature: settings.temperature,
    top_p: settings.topP,
    [preset.outputLimitField ?? 'max_tokens']: call.replyTokens,
    ...(uses('stream_options') && { stream_options: { include_usage: true } }),
    ...(wantsSchema && {
      response_format: { type: 'json_schema', json_schema: { name: 'reply', schema: replyJsonSchema() } },
    }),
  };
}

/** The payloads of a stream. An error, or a server that ignores `stream`, gives one. */
async function* payloads(response: HttpResponse): AsyncGenerator<string> {
  if (!isOk(response) || !response.headers['content-type']?.includes('event-stream')) {
    yield (await readWhole(response)).text;
    yield STREAM_END;
    return;
  }
  const ready: string[] = [];
  const parser = createParser({ onEvent: ({ data }) => ready.push(data) });
  for await (const chunk of response.chunks) {
    parser.feed(chunk);
    yield* ready.splice(0).filter(Boolean);
  }
}

/** Mistral sends content as a list of text and thinking parts. */
const joinText = (value: unknown) =>
  textAt(value) ??
  listAt(value)
    .map((part) => textAt(part, 'text') ?? '')
    .join('');

function absorb(draft: Draft, json: unknown): void {
  const choice = valueAt(json, 'choices', 0);
  const message = valueAt(choice, 'delta') ?? valueAt(choice, 'message');
  const thinking = listAt(message, 'content').map((part) => joinText(valueAt(part, 'thinking')));
  draft.text += joinText(valueAt(message, 'content'));
  draft.reasoning +=
    textAt(message, 'reasoning') ||
    textAt(message, 'reasoning_content') ||
    joinText(valueAt(message, 'reasoning_details')) ||
    thinking.join('');
  const finish = textAt(choice, 'finish_reason');
  draft.finished ||= Boolean(finish);
  draft.cutOff ||= finish === 'length' || finish === 'model_length' || finish === 'content_filter';
  draft.fromOllama ||= textAt(json, 'system_fingerprint') === 'fp_ollama';
  const usage = valueAt(json, 'usage') ?? valueAt(json, 'x_groq', 'usage');
  draft.inputTokens = numberAt(usage, 'prompt_tokens') ?? draft.inputTokens;
  draft.outputTokens = numberAt(usage, 'completion_tokens') ?? draft.outputTokens;
  draft.dollars = numberAt(usage, 'cost') ?? draft.dollars;
}

/** The part of a payload that holds an error, if one does. */
function errorIn(json: unknown): unknown {
  const choice = valueAt(json, 'choices', 0);
  if (valueAt(json, 'error') || valueAt(json, 0, 'error')) return json;
  if (valueAt(choice, 'error')) return { error: valueAt(choice, 'error') };
  return textAt(choice, 'finish_reason') === 'error'
    ? { error: 'the model stopped with an error' }
    : undefined;
}

async function readDraft(connection: Connection, response: HttpResponse, call: Call): Promise<Draft> {
  const draft: Draft = { text: '', reasoning: '', cutOff: false, finished: false };
  for await (const text of payloads(response)) {
    if (text === STREAM_END) return { ...draft, finished: draft.finished || draft.text !== '' };
    const json = parseJson(text);
    // Groq refuses to pass on output that it dislikes, but the request is spent and the text may be usable.
    const withheld = textAt(json, 'error', 'failed_generation');
    if (withheld) return { ...draft, text: withheld, finished: true };
    if (!isOk(response) || (text && json === undefined)) {
      throw refusalOf(connection, { ...response, text, json }, call);
    }
    const error = errorIn(json);
    if (error) throw refusalOf(connection, { ...response, text: JSON.stringify(error), json: error }, call);
    const before = draft.text.length + draft.reasoning.length;
    absorb(draft, json);
    if (draft.text.length + draft.reasoning.length > before) {
      call.onStream({ text: draft.text, reasoning: draft.reasoning });
    }
  }
  return draft;
}

/** Ollama's /v1 cuts a long prompt silently. Its count then falls short of ours, at a window's round size. */
function refuseCutPrompt({ id }: Connection, { tokens }: Call, counted = 0): void {
  const window = Math.round(counted / 1024) * 1024;
  if (window === 0 || Math.abs(counted - window) > 8 || counted >= tokens) return;
  const message = `Provider "${id}" cut the prompt to ${counted} tokens. With kind = "ollama" it holds more.`;
  throw new Refusal('too-large', message, { fits: window * 0.6 });
}

export const openai: Provider = {
  hasExtras: true,

  async send(connection, call) {
    const { id, preset } = connection;
    const body = requestBody(connection, call);
    const response = await request(connection, { path: '/chat/completions', body, signal: call.signal });
    const limits = limitsInHeaders(
      response.headers,
      preset.requestHeadersCountDays ?? false,
      call.clock.now(),
    );
    const { finished, fromOllama, ...answer } = await readDraft(connection, response, call);
    if (preset.emptyMeansTooLarge && !answer.text && !answer.reasoning) {
      throw new Refusal(
        'too-large',
        `Provider "${id}" answered nothing, as it does when a prompt is too large.`,
      );
    }
    if (!finished) throw brokenStream(connection);
    if (fromOllama) refuseCutPrompt(connection, call, answer.inputTokens);
    return { ...answer, limits };
  },

  async models(connection, signal) {
    const response = await readWhole(await request(connection, { path: '/models', signal }));
    if (!isOk(response) || response.json === undefined) throw refusalOf(connection, response);
    const ids = listAt(response.json, 'data').flatMap(
      (model) => textAt(model, 'id')?.replace(/^models\//, '') ?? [],
    );
    const isFree = (id: string) => Number(connection.preset.freeModels?.test(id) ?? false);
    return ids.sort((a, b) => isFree(b) - isFree(a) || a.localeCompare(b));
  },
};
