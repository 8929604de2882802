import type { Connection } from '../connection';
import { replyJsonSchema } from '../reply/json-schema';
import { isOk, readWhole, request } from './http';
import { listAt, numberAt, parseJson, textAt, valueAt } from './json-fields';
import { type Call, type Provider, Refusal } from './provider';
import { brokenStream, refusalOf } from './refusals';

/** Local models' tokenizers need up to this many tokens for each of cl100k's on code. */
const TOKEN_SLACK = 1.25;
const REPLY_TOKENS = 4_096;

async function trainedWindow(connection: Connection, call: Call): Promise<number> {
  const body = { model: connection.model };
  const response = await readWhole(
    await request(connection, { path: '/api/show', body, signal: call.signal }),
  );
  // Whatever is wrong, the chat request will say it.
  const facts = Object.entries(Object(valueAt(response.json, 'model_info')));
  return numberAt(facts.find(([name]) => name.endsWith('.context_length'))?.[1]) || Infinity;
}

/** The window follows the settings, not the prompt: a change of `num_ctx` makes Ollama reload the model. */
async function sizeWindow(connection: Connection, call: Call) {
  const trained = await trainedWindow(connection, call);
  const reply = Math.floor(Math.min(call.replyTokens ?? REPLY_TOKENS, trained / 4));
  const window = Math.min(trained, Math.ceil(connection.promptTokens * TOKEN_SLACK) + reply);
  const fits = Math.floor((window - reply) / TOKEN_SLACK);
  // Older versions of Ollama drop the start of such a prompt without a word.
  if (call.tokens > fits) {
    throw new Refusal('too-large', `The model "${connection.model}" holds only ${window} tokens.`, { fits });
  }
  return { num_ctx: window, num_predict: reply };
}

async function* lines(chunks: AsyncIterable<string>): AsyncGenerator<string> {
  let rest = '';
  for await (const chunk of chunks) {
    const parts = chunk.split('\n');
    parts[0] = rest + parts[0];
    rest = parts.pop() ?? '';
    yield* parts;
  }
  yield rest;
}

export const ollama: Provider = {
  hasExtras: true,

  async send(connection, call) {
    const { temperature, topP, replyFormat } = connection.settings;
    const body = {
      model: connection.model,
      messages: [{ role: 'user', content: call.prompt }],
      stream: true,
      truncate: false,
      shift: false,
      format: call.extras && replyFormat !== 'blocks' ? replyJsonSchema() : undefined,
      options: { ...(await sizeWindow(connection, call)), temperature, top_p: topP },
    };
    const response = await request(connection, { path: '/api/chat', body, signal: call.signal });
    if (!isOk(response)) throw refusalOf(connection, await readWhole(response), call);
    const draft = { text: '', reasoning: '' };
    for await (const text of lines(response.chunks)) {
      const json = parseJson(text);
      if (valueAt(json, 'error')) throw refusalOf(connection, { ...response, text, json }, call);
      draft.text += textAt(json, 'message', 'content') ?? '';
      draft.reasoning += textAt(json, 'message', 'thinking') ?? '';
      if (json) call.onStream({ ...draft });
      if (valueAt(json, 'done') !== true) continue;
      return {
        ...draft,
        cutOff: textAt(json, 'done_reason') === 'length',
        inputTokens: numberAt(json, 'prompt_eval_count'),
        outputTokens: numberAt(json, 'eval_count'),
      };
    }
    throw brokenStream(connection);
  },

  async models(connection, signal) {
    const response = await readWhole(await request(connection, { path: '/api/tags', signal }));
    if (!isOk(response) || response.json === undefined) throw refusalOf(connection, response);
    return listAt(response.json, 'models').flatMap((model) => textAt(model, 'name') ?? []);
  },
};
