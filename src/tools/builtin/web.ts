import { z } from 'zod';
import { FreeCodeError, messageOf } from '../../domain/errors';
import type { ToolCall } from '../../domain/policy';
import { findInPages, oneLine, pageOf, paginate } from '../text';
import {
  defineTool,
  looking,
  PAGE_CHARS,
  type Plan,
  positiveInteger,
  type RunContext,
  type ToolServices,
} from '../tool';
import { webUrl } from '../web/addresses';
import { lastPageUrl, openPage, storedPage } from '../web/pages';
import { resultUrl, searchEngineUrl, searchWeb } from '../web/search';

/** Which host the first result is on is known only afterwards, so the user is asked about this one. */
const FIRST_RESULT = 'https://first-search-result.invalid/';

const url = z.coerce.string().trim().min(1).max(2_000).optional();
const result = positiveInteger.optional();

/** Settles the address at planning, so that what was approved is what is opened. */
async function addressOf(args: { url?: string; result?: number }, services: ToolServices): Promise<string> {
  if (args.url && !/^\d+$/.test(args.url)) return webUrl(args.url).href;
  const number = args.url ? Number(args.url) : args.result;
  const address = number === undefined ? await lastPageUrl(services) : await resultUrl(number, services);
  if (address) return webUrl(address).href;
  throw new FreeCodeError('usage', 'Give a url, or the number of a result of an earlier web_search.');
}

/** A whole reply is planned before any of it runs, when what is stored is still the page or search before. */
export function afterWebCalls(call: ToolCall, earlier: ToolCall[]): ToolCall {
  if (call.name !== 'web_open' && call.name !== 'web_find') return call;
  const target = String(call.arguments.url ?? call.arguments.result ?? '').trim();
  const searches = earlier.filter(({ name }) => name === 'web_search');
  const last = earlier.findLast(
    (each) => each.name === 'web_open' || (each.name === 'web_search' && each.arguments.open),
  );
  if (target ? /^\d+$/.test(target) && searches.length > 0 : last?.name === 'web_search') {
    throw new FreeCodeError(
      'usage',
      'The results of a search in the same reply are not known yet. Ask again now that you have them.',
    );
  }
  return target || !last ? call : { ...call, arguments: { ...call.arguments, url: last.arguments.url } };
}

async function planPage(title: string, address: string, mayReuse: boolean, services: ToolServices) {
  const reused = mayReuse && (await storedPage(address, services)) !== undefined;
  return reused ? looking(title) : ({ title, operations: [{ class: 'web', url: address }] } satisfies Plan);
}

async function pagesOf(address: string, mayReuse: boolean, context: RunContext): Promise<string[]> {
  const stored = mayReuse ? await storedPage(address, context) : undefined;
  return paginate(stored ?? (await openPage(address, context)), PAGE_CHARS);
}

async function openFirstResult(address: string, context: RunContext): Promise<string> {
  const call = { name: 'web_open', arguments: { url: address } };
  const decision = await context.guard.decide(call, { class: 'web', url: address });
  if (decision.verdict === 'deny') return decision.reason;
  return pagesOf(address, false, context).then((pages) => pageOf(pages, 1), messageOf);
}

export const webTools = [
  defineTool({
    name: 'web_search',
    description: 'Searches the web. With open, also gives the text of the first result.',
    access: 'fetch',
    maxChars: 2 * PAGE_CHARS,
    input: z.object({ query: z.string().trim().min(1).max(499), open: z.boolean().optional() }),
    plan({ query, open }, services) {
      const engine = { class: 'web', url: searchEngineUrl(services).href } as const;
      if (!open) return { title: `Search the web for ${query}`, operations: [engine] };
      return {
        title: `Search the web for ${query}, and open the first result on whichever host it is`,
        operations: [engine, { class: 'web', url: FIRST_RESULT }],
      };
    },
    async run({ query, open }, context) {
      const results = await searchWeb(query, context);
      const [first] = results;
      if (!first) return `The web search found nothing for ${query}.`;
      const list = results
        .map(
          (each, index) =>
            `${index + 1}. ${oneLine(each.title, 120)}\n${each.url}\n${oneLine(each.snippet, 240)}`,
        )
        .join('\n');
      return open ? `${list}\n\nResult 1:\n${await openFirstResult(first.url, context)}` : list;
    },
  }),
  defineTool({
    name: 'web_open',
    description: 'Opens a URL, or a search result by its number, as readable text in pages.',
    access: 'fetch',
    input: z.object({ url, result, page: positiveInteger.default(1) }),
    async plan({ page, ...target }, services) {
      const address = await addressOf(target, services);
      return {
        ...(await planPage(`Open ${address}`, address, page > 1, services)),
        arguments: { url: address, page },
      };
    },
    run: async (args, context) =>
      pageOf(await pagesOf(await addressOf(args, context), args.page > 1, context), args.page),
  }),
  defineTool({
    name: 'web_find',
    description: 'Finds text in a web page, by default the one that was opened last.',
    access: 'fetch',
    input: z.object({ text: z.string().min(1).max(300), url, result }),
    async plan({ text, ...target }, services) {
      const address = await addressOf(target, services);
      const plan = await planPage(`Find ${text} in ${address}`, address, true, services);
      return { ...plan, arguments: { url: address, text } };
    },
    run: async (args, context) =>
      findInPages(await pagesOf(await addressOf(args, context), true, context), args.text, PAGE_CHARS),
  }),
];
