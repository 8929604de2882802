import { isAbsolute, relative, sep } from 'node:path';
import { isDeepStrictEqual } from 'node:util';
import { MODES } from '../domain/policy';
import { DEFAULT_CEILINGS, type Settings, type TrustRequest } from '../domain/settings';
import { hashOf } from '../platform/hash';
import { type Entry, nameOf, shown, valueAt } from './layer';

export type SourcedEntry = Entry & { source: string };

/** Strictest first. */
const MODE_ORDER: readonly unknown[] = MODES;
const TIGHTENING_ORDER: readonly unknown[] = ['deny', 'ask', undefined];
const LOWEST_DEFAULTS = {
  ceilings: { requests: DEFAULT_CEILINGS.requestsUnderQuota, tokens: DEFAULT_CEILINGS.paidTokens },
};

/** Whether a project's entry, laid over `current`, can neither loosen, spend, run nor send anything. */
export function isHarmless({ path, value }: Entry, current: Settings): boolean {
  const name = path.join('.');
  const before = valueAt(current, path);
  const noLooser = (order: readonly unknown[]) => order.indexOf(value) <= order.indexOf(before);
  if (name === 'approval.mode') return noLooser(MODE_ORDER);
  if (name.startsWith('approval.tighten.')) return noLooser(TIGHTENING_ORDER);
  if (path[0] === 'ceilings') return Number(value) <= Number(before ?? valueAt(LOWEST_DEFAULTS, path));
  if (['commands.timeoutSeconds', 'checks.timeoutSeconds', 'checks.budgetSeconds'].includes(name))
    return true;
  return name !== 'hooks' && isDeepStrictEqual(value, before);
}

const isNested = (value: unknown): value is object => typeof value === 'object' && value !== null;
const isEmpty = (value: unknown) =>
  value === undefined || (isNested(value) && Object.keys(value).length === 0);

/** One line for each value, as a settings file would have it. */
function linesOf(path: (string | number)[], value: unknown): string[] {
  const line = (text: string) => [shown(`${nameOf(path)} = ${text}`)];
  if (!isNested(value) || isEmpty(value)) return line(JSON.stringify(value));
  if (Array.isArray(value) && !value.some(isNested))
    return line(`[${value.map((each) => JSON.stringify(each)).join(', ')}]`);
  const parts = Array.isArray(value) ? [...value.entries()] : Object.entries(value);
  const filled = parts.filter(([, part]) => !isEmpty(part));
  if (filled.length === 0) return line(JSON.stringify(value));
  return filled.flatMap(([key, part]) => linesOf([...path, key], part));
}

export function trustRequest(entries: SourcedEntry[], projectFolder = ''): TrustRequest {
  const sources = [...new Set(entries.map(({ source }) => source))];
  return {
    digest: hashOf(JSON.stringify(entries.map(({ path, value }) => [path, value]))),
    files: sources.map((source) => ({
      name: isAbsolute(source) ? relative(projectFolder, source).replaceAll(sep, '/') : source,
      lines: entries.flatMap((entry) => (entry.source === source ? linesOf(entry.path, entry.value) : [])),
    })),
  };
}
