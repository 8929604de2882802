import type { Transport } from '@modelcontextprotocol/sdk/shared/transport.js';
import { FreeCodeError } from '../../domain/errors';
import type { Environment } from '../../domain/runtime';
import type { McpServerSettings } from '../../domain/settings';

const VARIABLE = /\$\{(workspaceFolder|(?:env|input):[^}]+)\}/g;

/** Variables are filled in only here, so that settings need hold no token. */
export async function openTransport(
  settings: McpServerSettings,
  env: Environment,
  cwd: string,
  onErrorOutput: (text: string) => void,
): Promise<Transport> {
  const expand = (text: string) => text.replace(VARIABLE, (_, name: string) => variable(name, env, cwd));
  const expandAll = (values: Record<string, string>) =>
    Object.fromEntries(Object.entries(values).map(([name, value]) => [name, expand(value)]));

  if (settings.url) {
    const { StreamableHTTPClientTransport } = await import(
      '@modelcontextprotocol/sdk/client/streamableHttp.js'
    );
    const requestInit = { headers: expandAll(settings.headers) };
    return new StreamableHTTPClientTransport(new URL(expand(settings.url)), { requestInit });
  }
  if (!settings.command) throw new FreeCodeError('settings', 'it needs a command or a url');
  const { StdioClientTransport } = await import('@modelcontextprotocol/sdk/client/stdio.js');
  const inherited = Object.entries(env).filter((entry): entry is [string, string] => entry[1] !== undefined);
  const transport = new StdioClientTransport({
    command: expand(settings.command),
    args: settings.args.map(expand),
    env: { ...Object.fromEntries(inherited), ...expandAll(settings.env) },
    cwd,
    stderr: 'pipe',
  });
  transport.stderr?.on('data', (chunk) => onErrorOutput(String(chunk)));
  return transport;
}

function variable(name: string, env: Environment, cwd: string): string {
  if (name === 'workspaceFolder') return cwd;
  if (name.startsWith('input:')) {
    throw new FreeCodeError('settings', `\${${name}} is not supported. Use \${env:NAME} instead`);
  }
  const value = env[name.slice('env:'.length)];
  if (typeof value !== 'string') throw new FreeCodeError('settings', `the variable \${${name}} is not set`);
  return value;
}
