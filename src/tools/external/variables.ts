import { readFile } from 'node:fs/promises';
import path from 'node:path';
import { legacyHookDecode } from '@exodus/bytes/encoding-lite.js';
import { parse } from 'dotenv';
import { FreeCodeError, hasCode, messageOf } from '../../domain/errors';
import type { Environment } from '../../domain/runtime';
import type { McpServerSettings } from '../../domain/settings';
import type { McpPrompter } from '../../domain/tools';
import { spellings, valuesOfEnvironment, valuesOfFile } from '../../policy/secrets/known-values';
import type { Credentials } from './credentials';

const VARIABLE = /\$\{(?:workspaceFolder|env:([^}]+?)(?::-([^}]*))?|input:([^}]+))\}/g;

export class MissingInput extends Error {}

export interface Surroundings {
  env: Environment;
  folder: string;
  credentials: Credentials;
  prompter?: McpPrompter;
}

/** By id. An answer is kept for one program or address, so that a changed entry does not inherit it. */
async function inputsOf(
  server: string,
  settings: McpServerSettings,
  { credentials, prompter }: Surroundings,
) {
  const { command = '', url = command, args, env, headers, cwd, envFile, inputs = {} } = settings;
  const texts = [url, ...args, ...Object.values(env), ...Object.values(headers), cwd, envFile];
  const ids = [...texts.join('\n').matchAll(VARIABLE)].flatMap((found) => found[3] ?? []);
  const values = new Map<string, string>();
  for (const id of new Set(ids)) {
    const input = { password: true, ...inputs[id] };
    const name = ['input', server, url, id];
    const known = await credentials.get(name);
    const answer = await prompter?.ask({ ...input, server, id, isKnown: known !== undefined });
    const value = answer || (known ?? (prompter ? answer : input.default));
    if (value === undefined) throw new MissingInput(`it needs a value for "${id}"`);
    if (input.password) credentials.hide(value);
    if (prompter && value !== known) await credentials.set(name, value);
    values.set(id, value);
  }
  return values;
}

async function readEnvFile(file: string, credentials: Credentials): Promise<Record<string, string>> {
  const bytes = await readFile(file).catch((error: unknown) => {
    const why = hasCode(error, 'ENOENT') ? 'does not exist' : `cannot be read (${messageOf(error)})`;
    throw new FreeCodeError('settings', `its envFile ${file} ${why}`);
  });
  const text = legacyHookDecode(bytes);
  credentials.hide(...valuesOfFile(text));
  return parse(text);
}

/** What a server is given, it may repeat in a result or an error, where no name says that it is a secret. */
function secretsIn({
  url = '',
  headers,
  args,
  env,
}: Pick<McpServerSettings, 'url' | 'headers' | 'args' | 'env'>): string[] {
  const named: [name: string, value: string][] = [
    ...Object.entries({ ...env, ...headers }),
    ...args.map((arg, index): [string, string] => {
      const [, name, value] = /^([\w-]+)(?:=|: )(.*)/.exec(arg) ?? [];
      return [name ?? /^-.*/.exec(args[index - 1] ?? '')?.[0] ?? '', value ?? arg];
    }),
    ['', url],
    ...new URLSearchParams(url.split('?')[1]),
  ];
  return named
    .flatMap(([name, value]) =>
      valuesOfEnvironment({ [name]: value.replace(/^(Bearer|Basic|Token) +/i, '') }),
    )
    .flatMap(spellings);
}

/** Variables are filled in only here, so that settings need hold no token. */
export async function filledIn(server: string, settings: McpServerSettings, surroundings: Surroundings) {
  const { env, folder, credentials } = surroundings;
  const inputs = await inputsOf(server, settings, surroundings);
  const expand = (text: string) =>
    text.replace(VARIABLE, (_, name?: string, fallback?: string, id?: string) => {
      if (id !== undefined) return inputs.get(id) ?? '';
      if (name === undefined) return folder;
      const value = env[name] || (fallback ?? env[name]);
      if (typeof value !== 'string')
        throw new FreeCodeError('settings', `the variable \${env:${name}} is not set`);
      return value;
    });
  const expandAll = (values: Record<string, string>) =>
    Object.fromEntries(Object.entries(values).map(([name, value]) => [name, expand(value)]));
  const place = (written: string) => path.resolve(folder, expand(written));
  const inherited = Object.entries(env).filter((entry): entry is [string, string] => entry[1] !== undefined);
  const fromFile = settings.envFile ? await readEnvFile(place(settings.envFile), credentials) : {};
  const given = {
    url: settings.url && expand(settings.url),
    headers: expandAll(settings.headers),
    args: settings.args.map(expand),
    env: expandAll(settings.env),
  };
  credentials.hide(...secretsIn(given));
  return {
    ...given,
    command: expand(settings.command ?? ''),
    env: { ...Object.fromEntries(inherited), ...fromFile, ...given.env },
    cwd: place(settings.cwd ?? '.'),
  };
}

export type Launch = Awaited<ReturnType<typeof filledIn>>;
