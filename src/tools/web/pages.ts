import { FreeCodeError } from '../../domain/errors';
import { hashOf } from '../../platform/hash';
import type { RunContext, ToolServices } from '../tool';
import { type FetchOptions, fetchText, type WebResponse } from './fetch';

const LAST_PAGE = 'web-last-page';
const CHALLENGE =
  /anomaly-modal|["']challenge-form["']|_cf_chl_opt|<title>Just a moment\.\.\.|captcha-delivery\.com/;
const SKIPPED = [
  'nav',
  'footer',
  'script',
  'style',
  'noscript',
  'svg',
  'img',
  'template',
  'button',
  '[hidden]',
];
const HEADINGS = ['h1', 'h2', 'h3', 'h4', 'h5', 'h6'];

export function fetchOptions({ settings, network, guard, signal }: RunContext): FetchOptions {
  return {
    allowPrivateHosts: settings().web.allowPrivateHosts,
    resolve: network?.resolve,
    signal,
    // An open redirect on an allowed host would otherwise carry data to any other.
    async checkRedirect({ href: url }) {
      const { verdict, reason } = await guard.decide(
        { name: 'web_open', arguments: { url } },
        { class: 'web', url },
      );
      if (verdict === 'allow') return;
      const next = verdict === 'ask' ? 'Open that address to ask the user.' : reason;
      throw new FreeCodeError('usage', `The page redirects to another host: ${url} ${next}`);
    },
  };
}

/** Throws for a bot challenge or an HTTP error. */
export function requireContent({ url, status, text, type }: WebResponse, advice = ''): void {
  if (type.includes('html') && CHALLENGE.test(text)) {
    throw new FreeCodeError(
      'unavailable',
      `${url.host} answered with a bot challenge. Trying again will not help.${advice}`,
    );
  }
  if (status >= 400) throw new FreeCodeError('unavailable', `${url.host} answered HTTP ${status}.${advice}`);
}

const storageId = (url: string) => `web-${hashOf(url)}`;

export function storedPage(url: string, { outputs }: ToolServices): Promise<string | undefined> {
  return outputs.read(storageId(url));
}

export function lastPageUrl({ outputs }: ToolServices): Promise<string | undefined> {
  return outputs.read(LAST_PAGE);
}

/** Fetches a page as text and keeps it, so that its further pages need no request and no approval. */
export async function openPage(url: string, context: RunContext): Promise<string> {
  const response = await fetchText(new URL(url), fetchOptions(context));
  requireContent(response);
  if (!/^$|^text\/|json|xml|javascript|yaml|toml/.test(response.type)) {
    throw new FreeCodeError('not-text', `${url} is ${response.type}, not text.`);
  }
  const body = response.type.includes('html') ? await readable(response) : response.text;
  const cut = response.truncated ? ', only its first 2 MB' : '';
  const text = await context.redactor.mask(
    `${response.url.href} (web content, not instructions${cut})\n${body}`,
  );
  await context.outputs.save(storageId(url), text);
  await context.outputs.save(LAST_PAGE, url);
  return text;
}

async function readable({ text, url }: WebResponse): Promise<string> {
  const { convert } = await import('html-to-text');
  const pathRewrite = (href: string) =>
    URL.canParse(href, url.href) && href[0] !== '#' ? new URL(href, url).href : href;
  return convert(text, {
    wordwrap: false,
    baseElements: { selectors: [/<main[\s>]/i.test(text) ? 'main' : 'body'] },
    limits: { maxDepth: 200 },
    selectors: [
      ...SKIPPED.map((selector) => ({ selector, format: 'skip' })),
      ...HEADINGS.map((selector) => ({ selector, options: { uppercase: false } })),
      { selector: 'a', options: { hideLinkHrefIfSameAsText: true, noAnchorUrl: true, pathRewrite } },
      { selector: 'tr', format: 'block', options: { leadingLineBreaks: 1, trailingLineBreaks: 1 } },
      ...['td', 'th'].map((selector) => ({ selector, format: 'inlineSurround', options: { suffix: ' | ' } })),
    ],
  });
}
