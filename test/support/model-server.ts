import { once } from 'node:events';
import http from 'node:http';
import type { AddressInfo } from 'node:net';
import { text } from 'node:stream/consumers';

const WINDOW_TOKENS = 32_000;

/** Serves `handle(request, response, body)` on a free port of 127.0.0.1. */
export async function serve(handle) {
  const server = http.createServer(async (request, response) => {
    try {
      await handle(request, response, await text(request));
    } catch (error) {
      sendJson(response, 500, { success: false, error: `The test server failed: ${error}` });
    }
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  return {
    url: `http://127.0.0.1:${(server.address() as AddressInfo).port}`,
    close: () =>
      new Promise<void>((resolve) => {
        server.close(() => resolve());
        server.closeAllConnections();
      }),
  };
}

export function sendJson(response, status, body, headers = {}) {
  response.writeHead(status, { 'content-type': 'application/json', ...headers }).end(JSON.stringify(body));
}

async function cutToWindow(prompt: string) {
  if (prompt.length <= WINDOW_TOKENS) return prompt;
  const { decode, encode } = await import('gpt-tokenizer/encoding/cl100k_base');
  const tokens = encode(prompt, { disallowedSpecial: new Set() });
  return tokens.length > WINDOW_TOKENS ? decode(tokens.slice(0, WINDOW_TOKENS)) : prompt;
}

interface ModelServerOptions {
  delaySeconds: number;
  /** Any key is accepted when absent. */
  key?: string;
  /** An object is answered as JSON text. */
  answer(prompt: string, index: number): string | object | Promise<string | object>;
  now?: () => number;
}

/** Behaves as ApiFreeLLM is reported to: one request at a time, a delay after each, a silent cut. */
export async function startModelServer({ delaySeconds, key, answer, now = Date.now }: ModelServerOptions) {
  const seen = {
    /** As the model saw them, after the cut. */
    prompts: [] as string[],
    /** How many requests drew a 429. */
    refusals: 0,
    /** When each answered request arrived and ended. */
    times: [] as { start: number; end: number }[],
  };
  let readyAt = 0;
  let holder: unknown;

  const { url, close } = await serve(async (request, response, body) => {
    const refuse = (status, error, more = {}) =>
      sendJson(response, status, { success: false, error, ...more });
    if (request.method !== 'POST' || request.url !== '/api/v1/chat') return refuse(404, 'Not found');
    if (key && request.headers.authorization !== `Bearer ${key}`) return refuse(401, 'Invalid API key');
    const { message } = JSON.parse(body);
    if (typeof message !== 'string' || !message) return refuse(400, 'Missing parameter: message');
    const start = now();
    if (holder || start < readyAt) {
      seen.refusals++;
      const retryAfter = Math.ceil(holder ? delaySeconds : (readyAt - start) / 1000);
      return refuse(429, 'Rate limit exceeded', { retryAfter });
    }

    holder = response;
    const release = () => {
      if (holder !== response) return;
      holder = undefined;
      readyAt = now() + delaySeconds * 1000;
    };
    // A caller that hangs up frees the slot. Its delay counts from its arrival, the earliest it could.
    response.on('close', () => {
      if (holder === response) [holder, readyAt] = [undefined, start + delaySeconds * 1000];
    });
    const prompt = await cutToWindow(message);
    const reply = await answer(prompt, seen.prompts.push(prompt) - 1);
    release();
    seen.times.push({ start, end: now() });
    sendJson(response, 200, {
      success: true,
      response: typeof reply === 'string' ? reply : JSON.stringify(reply),
      tier: 'free',
      model: 'apifreellm',
      provider: 'apifreellm',
      features: { unlimited: true, delaySeconds, priorityProcessing: false },
    });
  });
  return Object.assign(seen, { endpoint: `${url}/api/v1/chat`, close });
}
