import type { Place } from '../../domain/changes';
import { FreeCodeError, messageOf } from '../../domain/errors';
import { isLockFile } from '../../domain/lock-files';
import { globMatcher } from '../../platform/workspace/glob';
import { lineEndNear, lineNumberAt, skipLf, toLf, withLineEnds } from '../lines';
import { findElision } from '../matching/elision';
import { holePattern } from '../matching/holes';
import { type Found, linesPattern, type Pattern, regexPattern } from '../matching/patterns';
import { type Draft, type DraftFile, Refusal } from './draft';
import { viewOf } from './notebooks';
import { nameOfPlace, notePlaces } from './references';

interface Replace {
  old: string;
  new: string;
  glob?: string;
  regex?: boolean;
}

/** `$1` is a capture only where no file holds `old` as it is written, as a shell script or a query may. */
async function patternOf(draft: Draft, { old, regex }: Replace): Promise<Pattern> {
  try {
    if (regex) return regexPattern(old);
  } catch (error) {
    throw new FreeCodeError('usage', messageOf(error));
  }
  const literal = linesPattern(old);
  if (!/\$[1-9]/.test(old)) return literal;
  const holders = await draft.mentioning(literal.clue);
  return holders.some(({ text }) => toLf(text).includes(old)) ? literal : holePattern(old);
}

export async function replaceEverywhere(draft: Draft, given: Replace): Promise<void> {
  const action = { ...given, old: toLf(given.old), new: toLf(given.new) };
  const scope = action.glob ?? '**';
  const placeholder = findElision(action.old, action.new, scope);
  if (placeholder) throw new Refusal({ path: scope, why: 'elided', detail: placeholder });
  const pattern = await patternOf(draft, action);
  const inScope = globMatcher(action.glob);
  const files: DraftFile[] = [];
  const left = { outside: [] as string[], locks: [] as string[], near: [] as Place[] };
  let places = 0;
  for (const { path, text } of await draft.mentioning(pattern.clue, { regex: action.regex })) {
    const view = viewOf(path, text);
    const plain = toLf(view.text);
    const isOpen = inScope(path) && !isLockFile(path);
    const replacement = isOpen ? await draft.services.redactor.restore(action.new, path) : action.new;
    const { found, near } = pattern.find(plain, replacement, path);
    if (!isOpen) {
      if (found.length > 0) left[inScope(path) ? 'locks' : 'outside'].push(path);
      continue;
    }
    places += found.length;
    left.near.push(...near.slice(0, 20).map((offset) => ({ path, line: lineNumberAt(plain, offset) })));
    const after = view.store(withReplacements(view.text, found));
    if (after !== text) files.push({ ...(await draft.open(path)), after });
  }
  if (places === 0) {
    const hints = [
      left.near.length > 0 && ` ${pattern.nearMiss}: ${left.near.slice(0, 5).map(nameOfPlace).join(', ')}.`,
      left.locks.length > 0 && ' Lock files are left to their package manager.',
    ];
    const detail = `"old" is in no file that matches ${scope}.${hints.filter(Boolean).join('')}`;
    throw new Refusal({ path: scope, why: 'not-found', detail });
  }
  await draft.put(...files);
  if (files.length === 0) draft.notes.push('A replacement was already applied.');
  notePlaces(draft, `The replaced text is also outside ${scope}`, left.outside);
  notePlaces(draft, 'Lock files are left to their package manager', left.locks);
  notePlaces(draft, pattern.nearMiss, left.near.map(nameOfPlace));
  if (pattern.missesMatter) draft.leftovers.push(...left.near);
}

/** The places are offsets into the text with LF line ends. */
function withReplacements(text: string, places: Found[]): string {
  let result = '';
  let [read, readPlain] = [0, 0];
  for (const { start, end, replacement } of places) {
    const from = skipLf(text, read, start - readPlain);
    const to = skipLf(text, from, end - start);
    result +=
      text.slice(read, from) + withLineEnds(text.slice(from, to), replacement, lineEndNear(text, from));
    [read, readPlain] = [to, end];
  }
  return result + text.slice(read);
}
