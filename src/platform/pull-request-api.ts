import { z } from 'zod';
import { FreeCodeError, messageOf } from '../domain/errors';

export interface GitHubRepository {
  owner: string;
  repo: string;
}

interface PullDetails {
  repository: GitHubRepository;
  branch: string;
  base: string;
  title: string;
  body: string;
  token: string;
  apiUrl: string;
  signal?: AbortSignal;
}

interface Answer {
  response: Response;
  json: unknown;
}

const TIMEOUT_MILLISECONDS = 30_000;
const MAX_TITLE_CHARS = 256;
const MAX_BODY_CHARS = 65_000;

const pull = z.object({ html_url: z.string() });
const problem = z.object({ message: z.string().optional(), field: z.string().optional() });
const refusal = z
  .object({ message: z.string().catch(''), errors: z.array(problem).catch([]) })
  .catch({ message: '', errors: [] });

/** Opens the pull request, or finds the one that is open for this branch already. */
export async function requestPull(details: PullDetails): Promise<{ url: string }> {
  const { branch, base, repository } = details;
  const title = details.title.slice(0, MAX_TITLE_CHARS);
  const answer = await ask(details, '/pulls', {
    title,
    body: details.body.slice(0, MAX_BODY_CHARS),
    head: branch,
    base,
  });
  const created = pull.safeParse(answer.json);
  if (answer.response.ok && created.success) return { url: created.data.html_url };
  if (refusal.parse(answer.json).errors.some(({ message }) => message?.includes('already exists'))) {
    const query = new URLSearchParams({ head: `${repository.owner}:${branch}`, state: 'open' });
    const [open] = z
      .array(pull)
      .catch([])
      .parse((await ask(details, `/pulls?${query}`)).json);
    if (open) return { url: open.html_url };
  }
  throw notOpened(details, causeOf(repository, answer));
}

async function ask(details: PullDetails, path: string, body?: object): Promise<Answer> {
  const { apiUrl, repository, token, signal } = details;
  const response = await fetch(
    `${apiUrl.replace(/\/$/, '')}/repos/${repository.owner}/${repository.repo}${path}`,
    {
      method: body ? 'POST' : 'GET',
      body: body && JSON.stringify(body),
      headers: {
        authorization: `Bearer ${token}`,
        accept: 'application/vnd.github+json',
        'content-type': 'application/json',
        'user-agent': 'FreeCode',
      },
      signal: AbortSignal.any([AbortSignal.timeout(TIMEOUT_MILLISECONDS), ...(signal ? [signal] : [])]),
    },
  ).catch((error: Error) => {
    throw notOpened(details, `${apiUrl} could not be reached (${messageOf(error.cause ?? error)}).`);
  });
  return { response, json: await response.json().catch(() => undefined) };
}

function notOpened({ branch }: PullDetails, cause: string): FreeCodeError {
  return new FreeCodeError(
    'unavailable',
    `${branch} is pushed, but the pull request was not opened: ${cause}`,
  );
}

function causeOf({ owner, repo }: GitHubRepository, { response: { status, headers }, json }: Answer): string {
  const { message, errors } = refusal.parse(json);
  if (status === 401) return 'GitHub does not accept the token. Sign in again, or renew GITHUB_TOKEN.';
  if (status === 404) return `${owner}/${repo} does not exist, or the token cannot see it.`;
  if (status === 429 || headers.get('x-ratelimit-remaining') === '0') {
    const reset = Number(headers.get('x-ratelimit-reset'));
    return `GitHub's rate limit is reached. Try again ${reset ? `after ${new Date(reset * 1_000).toISOString()}` : 'later'}.`;
  }
  if (status === 403) return `the token may not write pull requests in ${owner}/${repo} (${message}).`;
  const problems = errors.map(({ message: text, field }) => {
    if (text) return text;
    return field === 'head' || field === 'base'
      ? `GitHub cannot find the ${field} branch in ${owner}/${repo}`
      : `${field} is invalid`;
  });
  return `${problems.join('; ') || `GitHub answered HTTP ${status} ${message}`.trim()}.`;
}
