import { globMatcher } from '../../platform/workspace/glob';
import { lineEndNear, skipLf, toLf, withLineEnds } from '../lines';
import { findElision } from '../matching/elision';
import { type Draft, type DraftFile, Refusal } from './draft';
import { notePlaces } from './references';

const MAX_SEARCH_CHARS = 200;

export async function replaceEverywhere(
  draft: Draft,
  action: { old: string; new: string; glob?: string },
): Promise<void> {
  const [old, replacement] = [toLf(action.old), toLf(action.new)];
  const scope = action.glob ?? '**';
  const placeholder = findElision(old, replacement, scope);
  if (placeholder) throw new Refusal({ path: scope, why: 'elided', detail: placeholder });
  const longestLine = old.split('\n').reduce((a, b) => (b.length > a.length ? b : a));
  const candidates = await draft.mentioning(longestLine.slice(0, MAX_SEARCH_CHARS));
  const holders = candidates.filter(({ text }) => toLf(text).includes(old));
  const inScope = globMatcher(action.glob);
  const chosen = holders.filter(({ path }) => inScope(path));
  if (chosen.length === 0) {
    throw new Refusal({
      path: scope,
      why: 'not-found',
      detail: `"old" is in no file that matches ${scope}.`,
    });
  }
  const files: DraftFile[] = [];
  for (const { path, text } of chosen) {
    const after = replaceAll(text, old, await draft.services.redactor.restore(replacement, path));
    if (after !== text) files.push({ ...(await draft.open(path)), after });
  }
  await draft.put(...files);
  if (files.length === 0) draft.notes.push('A replacement was already applied.');
  const outside = holders.map(({ path }) => path).filter((path) => !inScope(path));
  notePlaces(draft, `The replaced text is also outside ${scope}`, outside);
}

/** A place that already holds the replacement is left, so that sending `log` → `logger` twice does no harm. */
function replaceAll(text: string, old: string, replacement: string): string {
  const inner = replacement.indexOf(old);
  const plain = toLf(text);
  let result = '';
  let [read, readPlain] = [0, 0];
  for (let at = plain.indexOf(old); at >= 0; at = plain.indexOf(old, Math.max(at + 1, readPlain))) {
    const done = inner >= 0 && at >= inner && plain.startsWith(replacement, at - inner);
    const end = done ? at - inner + replacement.length : at + old.length;
    const from = skipLf(text, read, at - readPlain);
    const to = skipLf(text, from, end - at);
    const span = text.slice(from, to);
    result +=
      text.slice(read, from) + (done ? span : withLineEnds(span, replacement, lineEndNear(text, from)));
    [read, readPlain] = [to, end];
  }
  return result + text.slice(read);
}
