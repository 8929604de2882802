import { parse } from 'dotenv';
import type { Environment } from '../../domain/runtime';
import { dialectOf } from './dialects';
import { findIdioms } from './idioms';
import { sensitivityOf } from './names';
import { isMixed, isSecretValue, isStandIn, looksRandom } from './values';

/** A known value is masked wherever it turns up, so it must not be a word of ordinary text. */
const MIN_LENGTH = { words: 8, mixed: 6 };
const MAX_LINE_CHARS = 10_000;
const ASSIGNMENT = /(?<![\w.-])([\w.-]+)["']?[ \t]*[=:][ \t]*(?:"((?:[^"\\]|\\.)*)"|'([^']*)'|(.*))/g;
const SHELL_FOLDERS = /^(OLD)?PWD$/;

export function isDistinct(value: string): boolean {
  return value.length >= MIN_LENGTH[isMixed(value) ? 'mixed' : 'words'] && !isStandIn(value);
}

function passwordsIn(value: string): string[] {
  return findIdioms(value, dialectOf()).flatMap(({ secret }) => [secret, decoded(secret)]);
}

const decoded = (part: string) =>
  new URLSearchParams(`v=${part.replace(/[+&]/g, encodeURIComponent)}`).get('v') ?? '';

/**
 * As dotenv reads the file, and as it reads each line alone: a value that is commented out or overridden is a
 * secret too. Then as it is written, since a shell keeps a `#` that dotenv cuts at, and other formats differ.
 */
function readingsOf(text: string): [string, string][] {
  const lines = text.split(/\r?\n/).filter((line) => line.trim() && line.length <= MAX_LINE_CHARS);
  const written = [...text.matchAll(ASSIGNMENT)].map(([, name = '', double, single, bare = '']) => {
    const value = double?.replace(/\\(["\\$])/g, '$1') ?? single ?? bare.replace(/\s#.*/, '');
    return [name, value.replace(/^`(.*)`$/, '$1')] satisfies [string, string];
  });
  const parsed = [lines.join('\n'), ...lines.map((line) => line.replace(/^[\s#]+/, ''))].map((each) =>
    parse(each),
  );
  return [...parsed.flatMap((values) => Object.entries(values)), ...written];
}

/** The secrets in a file that is kept for secrets, where any of their names is evidence enough. */
export function valuesOfFile(text: string): string[] {
  return readingsOf(text)
    .flatMap(([name, value]) => {
      const passwords = passwordsIn(value);
      if (passwords.length > 0) return passwords;
      const lines = value.split(/\r?\n|\\n/).filter((line) => !line.startsWith('-----'));
      const items = lines.flatMap((line) => line.split(',')).filter(looksRandom);
      return sensitivityOf(name) ? [...lines, ...items] : lines.filter(looksRandom);
    })
    .map((value) => value.trim())
    .filter(isDistinct);
}

/** The values of secret-named variables, and the passwords of URLs in any. */
export function valuesOfEnvironment(env: Environment): string[] {
  return Object.entries(env)
    .flatMap(([name, value = '']) => {
      const sensitivity = SHELL_FOLDERS.test(name) ? undefined : sensitivityOf(name);
      const lines = value.split(/\r?\n/).filter((line) => !line.startsWith('-----'));
      // No parser's token is kept in the environment.
      const evidence = { sensitivity: sensitivity === 'key' ? 'token' : 'password' } as const;
      const isSecret = (line: string) =>
        sensitivity === 'password' || (sensitivity && isSecretValue(line, evidence));
      return [...passwordsIn(value), ...lines.filter(isSecret)];
    })
    .filter(isDistinct);
}

/** As it is, inside JSON, and inside a URL. */
export function spellings(value: string): string[] {
  const inQuery = new URLSearchParams({ v: value }).toString().slice(2);
  return [value, JSON.stringify(value).slice(1, -1), inQuery, inQuery.replaceAll('+', '%20')];
}
