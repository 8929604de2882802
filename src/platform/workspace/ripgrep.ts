import { execFile } from 'node:child_process';
import { hasCode } from '../../domain/errors';
import type { SearchQuery } from '../../domain/workspace';
import { escapeRegExp } from '../regexp';

/** Windows allows a command line of 32,767 characters. */
const MAX_ARGUMENT_CHARS = process.platform === 'win32' ? 24_000 : 100_000;
const NO_MATCH = '1';
/** ripgrep and JavaScript disagree about letters outside ASCII, so JavaScript judges all such files. */
const ANY_NON_ASCII = '(?-u:[\\x80-\\xff])';
/** Syntax that both accept but read differently. */
const OTHER_DIALECT = /\\[AzpPaU<>]|\\[xu]\{|\[\[|\[\^?\]|&&|--|~~/;

/** Narrows absolute `files` to those that may match. Undefined where ripgrep cannot say. */
export async function filesThatMayMatch(
  program: string,
  files: string[],
  query: SearchQuery,
  signal: AbortSignal,
): Promise<Set<string> | undefined> {
  if (query.regex && OTHER_DIALECT.test(query.pattern)) return undefined;
  const options = ['--no-config', '--files-with-matches', '--null', '--text'];
  options.push(query.caseSensitive ? '--case-sensitive' : '--ignore-case');
  // Only LF ends ripgrep's lines, so JavaScript also judges anchors wherever there is a CR.
  const anyCr = query.regex && /[$^]/.test(query.pattern) ? '|\\r' : '';
  options.push(`--regexp=(?:${sourceOf(query)})|${ANY_NON_ASCII}${anyCr}`, '--');
  const found = new Set<string>();
  try {
    for (const batch of batches(files)) {
      for (const file of (await run(program, [...options, ...batch], signal)).split('\0')) found.add(file);
    }
    return found;
  } catch {
    signal.throwIfAborted();
    return undefined;
  }
}

export function sourceOf(query: SearchQuery): string {
  return query.regex ? query.pattern : escapeRegExp(query.pattern);
}

function* batches(files: string[]): Generator<string[]> {
  let batch: string[] = [];
  let chars = 0;
  for (const file of files) {
    batch.push(file);
    chars += file.length + 3;
    if (chars < MAX_ARGUMENT_CHARS) continue;
    yield batch;
    batch = [];
    chars = 0;
  }
  if (batch.length > 0) yield batch;
}

function run(program: string, args: string[], signal: AbortSignal): Promise<string> {
  return new Promise((resolve, reject) => {
    execFile(program, args, { signal, windowsHide: true }, (error, stdout) =>
      error && !hasCode(error, NO_MATCH) ? reject(error) : resolve(stdout),
    );
  });
}
