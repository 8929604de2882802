import { execFile } from 'node:child_process';
import { promisify } from 'node:util';
import { FreeCodeError } from '../../domain/errors';
import { git } from '../../platform/git';
import { findProgram } from '../../platform/programs';
import type { GitHubRepository } from '../../platform/pull-request-api';
import { askLine, type Repository, settingsAsVariables } from './repository';

export interface Remote {
  name: string;
  /** Where a push goes. It may hold a password. */
  url: string;
  repository: GitHubRepository;
}

const GITHUB_HOSTS = ['github.com', 'www.github.com', 'ssh.github.com'];
const SSH_MILLISECONDS = 5_000;

/** `origin`, else the first remote. One that is not on GitHub is refused. */
export async function findRemote({ top }: Repository, apiUrl: string): Promise<Remote> {
  const names = (await git(top, ['remote'])).split('\n');
  const name = names.includes('origin') ? 'origin' : names[0];
  if (!name) {
    throw new FreeCodeError(
      'usage',
      'The repository has no remote. Add one with `git remote add origin URL`.',
    );
  }
  const linesOf = async (...args: string[]) => (await askLine(top, args))?.split('\n') ?? [];
  const written = await linesOf('config', '--get-all', `remote.${name}.url`);
  const targets = await linesOf('remote', 'get-url', '--push', '--all', '--', name);
  // A name without a dot, as in `gh:owner/repo`, may be a short form that git expands.
  for (const url of [...written.filter((url) => addressOf(url)?.host.includes('.')), ...targets]) {
    const place = await foreignPlace(url, apiUrl);
    if (!place) continue;
    throw new FreeCodeError(
      'usage',
      `The remote ${name} is ${place}, and pull requests can be opened only on GitHub. Nothing was pushed. For GitHub Enterprise, set github.apiUrl.`,
    );
  }
  const [url = ''] = targets;
  const named = addressOf(url) ? url : (written[0] ?? url);
  const [, owner, repo] = /([\w.-]+)[/\\]([\w.-]+?)(?:\.git)?\/?$/.exec(named) ?? [];
  if (!owner || !repo)
    throw new FreeCodeError('usage', `The remote ${name} does not name a GitHub repository.`);
  return { name, url, repository: { owner, repo } };
}

/** Says where the URL leads, unless that is GitHub. */
async function foreignPlace(url: string, apiUrl: string): Promise<string | undefined> {
  const apiHost = new URL(apiUrl).hostname;
  const address = addressOf(url);
  if (!address) return apiHost === 'api.github.com' ? 'a folder on this machine' : undefined;
  const hosts = [...GITHUB_HOSTS, apiHost, apiHost.replace(/^api\./, '')];
  if (hosts.includes(address.host.toLowerCase())) return undefined;
  const host = (address.ssh && (await resolveSshAlias(address.host))) || address.host;
  return hosts.includes(host.toLowerCase()) ? undefined : `on ${host}`;
}

/** Undefined for a local path. */
function addressOf(url: string): { host: string; ssh: boolean } | undefined {
  const [, scheme, host = ''] = /^([a-z][\w+.-]*):\/\/(?:[^/]*@)?(\[[^\]]*\]|[^/:]*)/i.exec(url) ?? [];
  if (scheme) return scheme === 'file' ? undefined : { host, ssh: scheme.includes('ssh') };
  if (/^[a-z]:[/\\]/i.test(url)) return undefined;
  const [, scpHost] = /^(?:[^/:]*@)?(\[[^\]]*\]|[^/:]+):/.exec(url) ?? [];
  return scpHost ? { host: scpHost, ssh: true } : undefined;
}

/** `ssh -G` prints the settings for a host, and connects to nothing. */
async function resolveSshAlias(host: string): Promise<string | undefined> {
  const ssh = findProgram('ssh');
  if (!ssh || !/^\w[\w.-]*$/.test(host)) return undefined;
  const options = { timeout: SSH_MILLISECONDS, windowsHide: true };
  const answer = await promisify(execFile)(ssh, ['-G', host], options).catch(() => undefined);
  return /^hostname (\S+)/m.exec(answer?.stdout ?? '')?.[1];
}

/** The token goes only to the API's own site, and through the environment, where `ps` does not show it. */
export function pushCredentials(
  remoteUrl: string,
  { token, apiUrl }: { token: string; apiUrl: string },
): Record<string, string> {
  const site = new URL(apiUrl).origin.replace('//api.', '//');
  if (!remoteUrl.startsWith(`${site}/`)) return {};
  const header = `Authorization: Basic ${Buffer.from(`x-access-token:${token}`).toString('base64')}`;
  // The empty value clears a header that the repository's configuration would send as well.
  return settingsAsVariables(['', header].map((value) => [`http.${site}/.extraHeader`, value]));
}
