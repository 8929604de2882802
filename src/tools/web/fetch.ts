import type { IncomingMessage } from 'node:http';
import { isIP, type LookupFunction } from 'node:net';
import { pipeline } from 'node:stream';
import { createGunzip } from 'node:zlib';
import { FreeCodeError, messageOf } from '../../domain/errors';
import { checkedAddresses, webUrl } from './addresses';

export interface FetchOptions {
  allowPrivateHosts: string[];
  resolve?: (hostname: string) => Promise<string[]>;
  /** Throws to refuse a redirect to another host. */
  checkRedirect(url: URL): Promise<void>;
  /** Makes it a POST. */
  form?: Record<string, string>;
  timeoutSeconds?: number;
  signal: AbortSignal;
}

export interface WebResponse {
  url: URL;
  status: number;
  type: string;
  text: string;
  truncated: boolean;
}

const MAX_BYTES = 2_000_000;
const MAX_REDIRECTS = 5;
const TIMEOUT_SECONDS = 20;
const HEADERS = {
  'user-agent': 'Mozilla/5.0 (compatible; FreeCode)',
  accept: 'text/html, text/*, application/json, */*;q=0.1',
  'accept-encoding': 'gzip',
};

export async function fetchText(url: URL, options: FetchOptions): Promise<WebResponse> {
  const seconds = options.timeoutSeconds ?? TIMEOUT_SECONDS;
  const timeout = AbortSignal.timeout(seconds * 1_000);
  try {
    return await follow(
      url,
      { ...options, signal: AbortSignal.any([options.signal, timeout]) },
      MAX_REDIRECTS,
    );
  } catch (error) {
    if (error instanceof FreeCodeError) throw error;
    const cause = error instanceof AggregateError ? error.errors[0] : error;
    const reason = timeout.aborted ? `no answer within ${seconds} s` : messageOf(cause);
    throw new FreeCodeError('unavailable', `${url.host} could not be read: ${reason}.`, { cause: error });
  }
}

async function follow(url: URL, options: FetchOptions, redirectsLeft: number): Promise<WebResponse> {
  const response = await send(url, options);
  const { statusCode: status = 0, headers } = response;
  if (status < 300 || status >= 400 || !headers.location) {
    const type = headers['content-type']?.toLowerCase() ?? '';
    const bytes = await readBody(response);
    const text = new TextDecoder(/charset="?([\w-]+)/.exec(type)?.[1]).decode(bytes.subarray(0, MAX_BYTES));
    return { url, status, type, text, truncated: bytes.length > MAX_BYTES };
  }
  response.destroy();
  if (redirectsLeft === 0) throw new FreeCodeError('unavailable', `${url.host} redirects too many times.`);
  const next = webUrl(headers.location, url);
  const site = ({ host }: URL) => host.replace(/^www\./, '');
  if (site(next) !== site(url)) await options.checkRedirect(next);
  return follow(next, { ...options, form: status >= 307 ? options.form : undefined }, redirectsLeft - 1);
}

async function send(
  url: URL,
  { allowPrivateHosts, resolve, form, signal }: FetchOptions,
): Promise<IncomingMessage> {
  const addresses = await checkedAddresses(url, allowPrivateHosts, resolve);
  const entries = addresses.map((address) => ({ address, family: isIP(address) }));
  // Connects to what was checked: a second look-up could give another answer.
  const lookup: LookupFunction = (_hostname, { all }, answer) =>
    process.nextTick(() =>
      all ? answer(null, entries) : answer(null, addresses[0] ?? '', entries[0]?.family),
    );
  const { request } = await (url.protocol === 'https:' ? import('node:https') : import('node:http'));
  const post = form && {
    method: 'POST',
    headers: { ...HEADERS, 'content-type': 'application/x-www-form-urlencoded' },
  };
  return new Promise((received, reject) => {
    request(
      url,
      { headers: HEADERS, ...post, lookup, signal, agent: false, rejectUnauthorized: true },
      received,
    )
      .on('error', reject)
      .end(form && new URLSearchParams(form).toString());
  });
}

/** Stops just past the limit, counted after unpacking. */
async function readBody(response: IncomingMessage): Promise<Buffer> {
  const zipped = response.headers['content-encoding'] === 'gzip';
  const chunks: Buffer[] = [];
  let size = 0;
  for await (const chunk of zipped ? pipeline(response, createGunzip(), () => {}) : response) {
    chunks.push(chunk);
    size += chunk.length;
    if (size > MAX_BYTES) break;
  }
  return Buffer.concat(chunks);
}
