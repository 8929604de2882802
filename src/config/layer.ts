import type { z } from 'zod';
import { FreeCodeError } from '../domain/errors';
import { findKeys } from '../domain/secret-files';
import { makeVisible } from '../domain/visible';
import { settingsSchema } from './schema';

/** The smallest part of the settings that one layer can replace. */
export interface Entry {
  path: string[];
  value: unknown;
}

export interface Layer {
  /** Where it was read, as messages name it. */
  source: string;
  entries: Entry[];
  warnings: string[];
}

type Path = readonly PropertyKey[];
type Table = Record<string, unknown>;

const MAX_DEPTH = 8;
const KEY_FIELD = /^(api[_-]?key|key|(api|access|auth)?[_-]?token|secret|password|authorization)$/i;
const URL_FIELD = /^(endpoint|apiUrl|searxngUrl|url)$/;
const KEY_IN_URL = /^\w+:\/\/[^/@:]*:[^/@]+@|[?&](api[_-]?key|key|token)=(?!\$\{)/i;

export const isTable = (value: unknown): value is Table =>
  typeof value === 'object' && value !== null && !Array.isArray(value);

export function valueAt(root: unknown, path: Path): unknown {
  return path.reduce<unknown>(
    (value, key) => (value && Object.hasOwn(value, key) ? Reflect.get(Object(value), key) : undefined),
    root,
  );
}

/** Text from a settings file, made safe to show. */
export function shown(text: string): string {
  return makeVisible(findKeys(text).reduce((rest, key) => rest.replaceAll(key, '[a key]'), text));
}

export function nameOf(path: Path): string {
  const parts = path.map((key) => (typeof key === 'number' ? `[${key}]` : `.${String(key)}`));
  return shown(parts.join('').replace(/^\./, '')) || 'the top level';
}

/** Checks one source of settings on its own, and keeps only what it really sets. */
export function readLayer(source: string, raw: unknown): Layer {
  const nodes = [...walk(source, raw, [])];
  const keyed = nodes.find(holdsKey);
  if (keyed) throw keyError(source, keyed.path);
  const result = settingsSchema.safeParse(raw);
  if (!result.success) throw new FreeCodeError('settings', `${source}: ${explain(result.error)}`);
  const known = (path: Path) => valueAt(result.data, path) !== undefined;
  return {
    source,
    entries: [...entriesOf(raw, result.data, [])],
    warnings: nodes
      .filter(({ path }) => !known(path) && known(path.slice(0, -1)))
      .map(({ path }) => `${source}: ${nameOf(path)} is not a setting and is ignored.`),
  };
}

/** zod's messages say what was expected and never repeat the value. */
export function explain(error: z.ZodError): string {
  const problems = error.issues.slice(0, 5).map(({ path, message }) => {
    const fix = message
      .replace(/^Invalid (input|option): /, '')
      .replace('received undefined', 'but it is missing')
      .replace('array, received object', `a list: begin each entry with [[${nameOf(path)}]]`)
      .replace('array, received string', 'a list, such as ["…"]');
    return `${nameOf(path)}: ${fix}`;
  });
  return `${problems.join('; ')}.`;
}

function* walk(source: string, value: unknown, path: Path): Generator<{ path: Path; value: unknown }> {
  if (value === undefined) return;
  if (path.length > MAX_DEPTH) {
    throw new FreeCodeError('settings', `${source}: ${nameOf(path)} is nested too deeply.`);
  }
  yield { path, value };
  const children = Array.isArray(value) ? value.entries() : Object.entries(isTable(value) ? value : {});
  for (const [key, child] of children) yield* walk(source, child, [...path, key]);
}

function holdsKey({ path, value }: { path: Path; value: unknown }): boolean {
  if (typeof value !== 'string' || value === '') return false;
  const field = String(path.at(-1));
  // A server's variables and headers have names of its own choosing.
  const namedAsKey = path[0] !== 'mcpServers' && KEY_FIELD.test(field);
  return namedAsKey || findKeys(value).length > 0 || (URL_FIELD.test(field) && KEY_IN_URL.test(value));
}

function keyError(source: string, path: Path): FreeCodeError {
  const fix =
    path[0] === 'mcpServers'
      ? `write \${env:NAME} in its place`
      : 'name that variable in apiKeyEnv, or enter the key in the editor when you set up the provider';
  return new FreeCodeError(
    'settings',
    `${source}: ${nameOf(path)} holds a key, and keys never go in settings. Move it to an environment variable and ${fix}.`,
  );
}

function* entriesOf(raw: unknown, value: unknown, path: string[]): Generator<Entry> {
  if (raw === undefined || value === undefined) return;
  // A server is replaced whole: one layer's address must never get another's headers.
  const isServer = path[0] === 'mcpServers' && path.length === 2;
  if (!isTable(value) || isServer) yield { path, value };
  else
    for (const key of Object.keys(value)) yield* entriesOf(valueAt(raw, [key]), value[key], [...path, key]);
}
