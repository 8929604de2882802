import { stretchesOf } from './dialects';
import type { Finding } from './finding';
import { findIdioms } from './idioms';
import { findNamedValues } from './named-values';
import { loadShapes } from './shapes';

/** Finds the secrets that the text itself gives away. `path` says how to read it. */
export type Scanner = (text: string, path?: string) => Finding[];

const MAX_CACHED_CHARACTERS = 8_000_000;
/** What an entry costs beside its text, in the same unit. */
const ENTRY_CHARACTERS = 100;

export async function loadScanner(): Promise<Scanner> {
  const findShapes = await loadShapes();
  return cached((whole, path) => [
    ...findShapes(whole),
    ...stretchesOf(whole, path).flatMap(({ start, text, dialect }) =>
      [...findNamedValues(text, dialect), ...findIdioms(text, dialect)].map((found) => ({
        ...found,
        start: start + found.start,
      })),
    ),
  ]);
}

/** Forgets the oldest texts first. */
function cached(scan: Scanner): Scanner {
  const results = new Map<string, Finding[]>();
  let size = 0;
  return (text, path = '') => {
    const key = `${path}\0${text}`;
    const known = results.get(key);
    if (known) return known;
    const findings = scan(text, path);
    results.set(key, findings);
    size += key.length + ENTRY_CHARACTERS;
    for (const oldest of results.keys()) {
      if (size <= MAX_CACHED_CHARACTERS) break;
      results.delete(oldest);
      size -= oldest.length + ENTRY_CHARACTERS;
    }
    return findings;
  };
}
