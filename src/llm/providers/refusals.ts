import { makeVisible } from '../../domain/visible';
import { type Connection, keyAdvice } from '../connection';
import type { WholeResponse } from './http';
import { numberAt, textAt, valueAt } from './json-fields';
import { limitsInHeaders, limitsInWords, retryTime } from './limits';
import { type Call, Refusal } from './provider';

const MAX_SCANNED_CHARS = 8_000;
const MAX_QUOTED_CHARS = 300;
const SHRINK_MARGIN = 0.92;

const DAILY = /daily|per[ -]?day|\/ ?24 ?h|\b[RT]PD\b|insufficient_quota/i;
const TOO_LARGE =
  /exceed_context_size|context[ _](length|size|window)|trying to keep the first|exceeds token limit|(prompt|message|input|request) (is )?too (long|large)|input token count/i;
const BAD_KEY =
  /(invalid|incorrect|valid|missing)[ _]api[ _]?key|api[ _]?key (is )?(not valid|invalid|expired)|API_KEY_INVALID/i;
const BAD_MODEL =
  /model_not_(found|supported)|model_decommissioned|invalid[ _]model|not a valid model|model.{0,100}(not found|does not exist)/i;

/** Gemini wraps its errors in an array. */
const unwrap = (json: unknown) => (Array.isArray(json) ? json[0] : json);

function quote({ key }: Connection, { json, text }: WholeResponse): string {
  const body = unwrap(json);
  const said =
    [['error', 'message'], ['error'], ['message'], ['detail'], ['title']]
      .map((path) => textAt(body, ...path))
      .find(Boolean) ?? (/^\s*</.test(text) ? 'a web page' : text);
  const line = (key ? said.replaceAll(key, '[key]') : said).replace(/\s+/g, ' ').trim();
  return makeVisible(line.slice(0, MAX_QUOTED_CHARS)).replace(/\.$/, '');
}

function classify(status: number, words: string): Refusal['kind'] {
  if (status >= 300 && status < 400) return 'blocked';
  if (status === 401) return 'key';
  if (status === 402 || status === 410) return 'blocked';
  if (/^\s*</.test(words)) return classifyPage(status);
  if (/\blimit: 0\b/.test(words)) return 'model';
  if (status === 413) return 'too-large';
  if (status < 500 && DAILY.test(words) && /limit|quota|exceed/i.test(words)) return 'quota';
  if (TOO_LARGE.test(words)) return 'too-large';
  if (status === 429 || /rate[ _]?limit|too many requests/i.test(words)) return 'busy';
  if (BAD_KEY.test(words)) return 'key';
  if (BAD_MODEL.test(words) || status === 404) return 'model';
  if (status === 403) return 'blocked';
  return status >= 400 && status < 500 && status !== 408 ? 'rejected' : 'outage';
}

/** A web page's words are a proxy's or a site's, and say nothing about the request. */
function classifyPage(status: number): Refusal['kind'] {
  if (status === 413) return 'too-large';
  if (status === 429) return 'busy';
  return status >= 500 || status === 408 ? 'outage' : 'blocked';
}

function blockAdvice({ settings }: Connection, { status, json }: WholeResponse): string {
  if (status === 402) return 'The account has no credit. Add some, or choose a free model.';
  if (status === 410) return 'The service has been retired. Choose another provider.';
  if (status >= 300 && status < 400) return 'Redirects are not followed. Set endpoint to the final address.';
  if (status !== 403) return 'Check its endpoint.';
  if (json === undefined)
    return 'A firewall in front of the service blocked it. Try another network or provider.';
  return settings.kind === 'apifreellm'
    ? 'ApiFreeLLM refuses datacenter, cloud and VPN addresses; the key is not the cause. Use a home network or another provider.'
    : 'Check what this key and your network may use.';
}

function modelAdvice({ settings, model, preset }: Connection): string {
  if (settings.kind === 'ollama')
    return `Run \`ollama pull ${model}\`, or choose one from \`freecode models\`.`;
  const privacy = preset.freeModels ? " The account's privacy settings can also rule a model out." : '';
  return `Check its endpoint and model; \`freecode models\` lists the models.${privacy}`;
}

function explain(kind: Refusal['kind'], connection: Connection, response: WholeResponse): string {
  const said = [response.status !== 200 && `HTTP ${response.status}`, quote(connection, response)];
  const tell = (what: string, advice = '') =>
    `Provider "${connection.id}" ${what} (${said.filter(Boolean).join(': ') || 'no reason given'}). ${advice}`.trim();
  switch (kind) {
    case 'key':
      return tell('refused the API key', keyAdvice(connection));
    case 'model':
      return tell(`does not offer the model "${connection.model}"`, modelAdvice(connection));
    case 'blocked':
      return tell('did not take the request', blockAdvice(connection, response));
    case 'quota':
      return tell('has spent its daily quota');
    case 'too-large':
      return tell('found the prompt too large');
    case 'busy':
      return tell('is limiting requests');
    case 'rejected':
      return tell('rejected the request', 'Check its settings.');
    default:
      return tell('failed to answer');
  }
}

/** Scales the prompt by the service's own count of what it got and what it takes. */
function tokensThatFit(words: string, { tokens, replyTokens = 0 }: Call): number | undefined {
  const find = (pattern: RegExp) => numberAt(pattern.exec(words)?.slice(1).find(Boolean));
  const requested = find(/requested (?:about )?(\d+)/i);
  const got = requested ? requested - replyTokens : find(/n_prompt_tokens\W+(\d+)|keep the first (\d+)/);
  const limit = find(/n_ctx\W+(\d+)|Limit (\d+)|context length (?:is|of)(?: only)? (\d+)/i);
  if (!got || !limit || got <= 0) return undefined;
  const room = limit - (replyTokens || Math.min(2_000, limit / 4));
  return Math.floor((tokens * room * SHRINK_MARGIN) / got);
}

/** Makes sense of any service's error, also one that came under HTTP 200 or inside a stream. */
export function refusalOf(connection: Connection, response: WholeResponse, call?: Call): Refusal {
  const now = call?.clock.now() ?? 0;
  const error = valueAt(unwrap(response.json), 'error');
  const words = response.text.slice(0, MAX_SCANNED_CHARS);
  const inner = numberAt(error, 'code') ?? 0;
  const status = response.status === 200 && inner >= 400 && inner < 600 ? inner : response.status;
  const kind = classify(status, words);
  const headers = { ...response.headers, ...Object(valueAt(error, 'metadata', 'headers')) };
  const daily = connection.preset.requestHeadersCountDays ?? kind === 'quota';
  const inHeaders = limitsInHeaders(headers, daily, now);
  const inWords = Object.entries(limitsInWords(words)).filter(([, limit]) => limit);
  const reset = inHeaders.requestsLeft?.count === 0 ? inHeaders.requestsLeft.until : undefined;
  // Gemini names a wait of seconds even when the day's quota is gone.
  const asked = kind === 'quota' && /PerDay/.test(words) ? undefined : retryTime(response, words, now);
  return new Refusal(kind, explain(kind, connection, { ...response, status }), {
    retryAt: Math.max(asked ?? 0, reset ?? 0) || undefined,
    limits: { ...inHeaders, ...Object.fromEntries(inWords) },
    fits: call && tokensThatFit(words, call),
  });
}

export function brokenStream({ id }: Connection): Refusal {
  return new Refusal('outage', `The reply of provider "${id}" broke off before its end.`);
}
