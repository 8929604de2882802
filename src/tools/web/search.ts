import { z } from 'zod';
import { FreeCodeError } from '../../domain/errors';
import type { RunContext, ToolServices } from '../tool';
import { webUrl } from './addresses';
import { fetchText } from './fetch';
import { fetchOptions, requireContent } from './pages';

const DUCKDUCKGO = 'https://html.duckduckgo.com/html/';
const LAST_RESULTS = 'web-last-results';
const MAX_RESULTS = 8;

interface WebResult {
  title: string;
  url: string;
  snippet: string;
}

const searxngAnswer = z.object({
  results: z.array(z.object({ url: z.string(), title: z.string().catch(''), content: z.string().catch('') })),
});

export function searchEngineUrl({ settings, network }: ToolServices): URL {
  const { searxngUrl } = settings().web;
  if (!searxngUrl) return webUrl(network?.duckDuckGoUrl ?? DUCKDUCKGO);
  const url = webUrl(searxngUrl);
  url.pathname = url.pathname.replace(/(\/search)?\/?$/, '/search');
  return url;
}

/** The address of a result of the latest search, counted from 1. */
export async function resultUrl(number: number, { outputs }: ToolServices): Promise<string | undefined> {
  return (await outputs.read(LAST_RESULTS))?.split('\n')[number - 1];
}

export async function searchWeb(query: string, context: RunContext): Promise<WebResult[]> {
  const engine = context.settings().web.searxngUrl ? askSearxng : askDuckDuckGo;
  const found = await engine(searchEngineUrl(context), query, context);
  const results = found
    .filter(({ url }) => /^https?:\/\/\S{1,500}$/.test(url) && URL.canParse(url))
    .slice(0, MAX_RESULTS);
  await context.outputs.save(LAST_RESULTS, results.map(({ url }) => url).join('\n'));
  return results;
}

async function askSearxng(url: URL, query: string, context: RunContext): Promise<WebResult[]> {
  url.searchParams.set('q', query);
  url.searchParams.set('format', 'json');
  const options = fetchOptions(context);
  // The user named this host in the settings, and such a server is usually a local one.
  const response = await fetchText(url, {
    ...options,
    allowPrivateHosts: [...options.allowPrivateHosts, url.host],
  });
  const advice = ' SearXNG needs json among its search.formats, and its limiter must allow this client.';
  requireContent(response, advice);
  try {
    const { results } = searxngAnswer.parse(JSON.parse(response.text));
    return results.map(({ content, ...result }) => ({ ...result, snippet: content }));
  } catch (cause) {
    throw new FreeCodeError('unavailable', `${url.host} did not answer with search results.${advice}`, {
      cause,
    });
  }
}

async function askDuckDuckGo(url: URL, query: string, context: RunContext): Promise<WebResult[]> {
  const response = await fetchText(url, { ...fetchOptions(context), form: { q: query } });
  const { parse } = await import('node-html-parser');
  const results = parse(response.text)
    .querySelectorAll('.web-result:not(.result--ad)')
    .map((element) => {
      const link = element.querySelector('.result__a');
      const href = link?.getAttribute('href') ?? '';
      const wrapped = /duckduckgo\.com\/l\/\?(.*)/.exec(href)?.[1];
      return {
        title: link?.text ?? '',
        url: new URLSearchParams(wrapped).get('uddg') ?? href,
        snippet: element.querySelector('.result__snippet')?.text ?? '',
      };
    });
  // Real results may mention the marks of a challenge.
  if (results.length === 0) requireContent(response, ' The user can set web.searxngUrl to search elsewhere.');
  return results;
}
