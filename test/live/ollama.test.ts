import { afterAll, beforeAll, describe, expect, it } from 'vitest';
import { diagnoseProvider, listModels, offerProviders } from '../../src/llm/catalog';
import { parseReply } from '../../src/llm/reply/parse';
import { systemClock } from '../../src/platform/clock';
import { setUp } from '../llm/harness';
import { MODEL, startOllama } from './ollama-server';

const STORY = 'Tell a long story about a lighthouse.';
const access = { env: {}, cwd: '.' };
let server: Awaited<ReturnType<typeof startOllama>>;

beforeAll(async () => {
  server = await startOllama();
});
afterAll(() => server?.stop());

const provider = (kind, more = {}) => ({
  id: 'live',
  kind,
  endpoint: kind === 'openai' ? `${server.url}/v1` : server.url,
  model: MODEL,
  promptTokens: 3_000,
  replyTokens: 24,
  replyFormat: 'blocks',
  temperature: 0,
  ...more,
});
const live = (kind, more?) => setUp([provider(kind, more)], { clock: systemClock, shared: true });

describe.each(['ollama', 'openai'])('the %s kind against a real Ollama', (kind) => {
  it('lists the model', async () => {
    expect(await listModels(provider(kind), access)).toContain(`${MODEL}:latest`);
    expect(await diagnoseProvider(provider(kind), access)).toMatchObject({ ok: true });
  });

  it('streams a reply, with its usage and its length limit', async () => {
    const { ask, streamed } = live(kind);
    const { reply } = await ask(STORY);
    expect(reply).toMatchObject({ cutOff: true, usage: { outputTokens: 24, dollars: 0 } });
    expect(reply.usage.inputTokens).toBeGreaterThan(10);
    expect(streamed.length).toBeGreaterThan(5);
    expect(streamed.at(-1).text).toBe(reply.text);
  });

  it('cancels in mid-stream, and goes on', async () => {
    const { ask, scheduler } = live(kind);
    const stop = new AbortController();
    const onStream = () => stop.abort(new Error('Stopped'));
    await expect(ask(STORY, { signal: stop.signal, onStream })).rejects.toThrow('Stopped');
    expect((await ask(STORY)).kind).toBe('reply');
    expect(await scheduler.status()).toMatchObject([{ usedToday: 2 }]);
  });

  it('reports a missing model after one try', async () => {
    const { ask, profiles } = live(kind, { model: 'not-there' });
    expect((await ask()).failure).toMatchObject({
      kind: 'model',
      message: expect.stringMatching(/not-there/),
    });
    expect(profiles).toHaveLength(1);
  });

  it('holds the model to the reply schema, and the parser takes what comes', async () => {
    const { ask } = live(kind, { replyFormat: 'json', replyTokens: 60, temperature: 1 });
    const { reply } = await ask('Fix the bug in src/range.js. Answer with a JSON object of actions.');
    expect(reply.text).toMatch(/^\s*\{\s*"actions"/);
    expect(['parsed', 'partial', 'text']).toContain(parseReply(reply.text, { cutOff: reply.cutOff }).outcome);
  });
});

describe('a real Ollama', () => {
  it('is offered at first run', async () => {
    const [offer] = await offerProviders({ ...access, env: { OLLAMA_HOST: server.url } });
    expect(offer.settings).toEqual({ id: 'ollama', kind: 'ollama', model: `${MODEL}:latest` });
  });

  it('gets an oversized prompt shrunk, never cut', async () => {
    // Three digits are one token in cl100k and three for this model, so only Ollama can see the overflow.
    const sizes = [];
    const compile = async ({ promptTokens }) => {
      sizes.push(promptTokens);
      return {
        prompt: `${'123'.repeat(promptTokens / 5)}${' and'.repeat(promptTokens * 0.8)}`,
        tokens: promptTokens,
      };
    };
    const { reply } = await live('ollama', { promptTokens: 1_600 }).ask('', { compile });
    expect(sizes).toEqual([1_600, 1_120]);
    expect(reply.usage.inputTokens).toBeGreaterThanOrEqual(1_120 * 1.4);
  });

  it("has a budget beyond the model's own window cut down before anything is sent", async () => {
    const { ask, profiles } = live('ollama', { promptTokens: 26_000 });
    expect((await ask(STORY, { fills: true })).kind).toBe('reply');
    expect(profiles.map(({ promptTokens }) => promptTokens)).toEqual([26_000, 6_534]);
  });
});
