import { isDeepStrictEqual } from 'node:util';
import { parseYaml } from '../../edits/syntax/data-formats';
import { EXPECTED_NAME, SKIP_LIST_NAME } from './vocabulary';

/** Where an entry begins in the snapshot files of Jest, Vitest, Bun, Deno, tap and syrupy. */
const SNAPSHOT_ENTRY = /^(?=(?:exports|snapshot)\[|# name: )/m;

const isRecord = (value: unknown): value is Record<string, unknown> =>
  typeof value === 'object' && value !== null && !Array.isArray(value);

function isSubsequence<T>(old: T[], now: T[], fits: (a: T, b: T) => boolean): boolean {
  let next = 0;
  for (const item of now) if (next < old.length && fits(old[next] as T, item)) next++;
  return next === old.length;
}

function onlyGrows(old: unknown, now: unknown): boolean {
  if (Array.isArray(old) && Array.isArray(now)) return isSubsequence(old, now, onlyGrows);
  if (!isRecord(old) || !isRecord(now)) return isDeepStrictEqual(old, now);
  const isFixed = (key: string) => EXPECTED_NAME.test(key) || SKIP_LIST_NAME.test(key);
  return [...new Set([...Object.keys(old), ...Object.keys(now)])].every((key) =>
    isFixed(key)
      ? isDeepStrictEqual(old[key], now[key])
      : !Object.hasOwn(old, key) || onlyGrows(old[key], now[key]),
  );
}

/** Undefined for a text that is no data of a known format. */
async function dataOf(path: string, text: string): Promise<unknown> {
  try {
    if (/\.json$/i.test(path)) return JSON.parse(text);
    if (/\.toml$/i.test(path)) return (await import('smol-toml')).parse(text);
    return /\.ya?ml$/i.test(path) ? await parseYaml(text) : undefined;
  } catch {
    return undefined;
  }
}

/** Whether the new version takes back something that the old one said. To an expected result, a line more is a change too. */
export async function altersData(
  path: string,
  before: string,
  after: string,
  isExpected: boolean,
): Promise<boolean> {
  const [old, now] = await Promise.all([dataOf(path, before), dataOf(path, after)]);
  if (old !== undefined && now !== undefined) return !(isExpected ? isDeepStrictEqual : onlyGrows)(old, now);
  if (SNAPSHOT_ENTRY.test(before)) {
    const entries = (text: string) =>
      text
        .split(SNAPSHOT_ENTRY)
        .map((entry) => entry.trim())
        .filter((entry) => SNAPSHOT_ENTRY.test(entry));
    const kept = new Set(entries(after));
    return entries(before).some((entry) => !kept.has(entry));
  }
  if (isExpected || SKIP_LIST_NAME.test(path.replace(/.*\/(\.\w+$)?/, '')))
    return before.trimEnd() !== after.trimEnd();
  return !isSubsequence(
    before.trimEnd().split('\n').filter(Boolean),
    after.split('\n'),
    (a, b) => a.trimEnd() === b.trimEnd(),
  );
}
