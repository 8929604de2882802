import type { Spot } from '../../domain/context';
import { asksForEveryUse, isRequest, openingOf } from '../../domain/jobs';
import { listOf, plural } from '../../domain/phrases';
import { escapeRegExp } from '../../platform/regexp';
import { isCode, lineKinds, splitLines } from '../index/chunks';
import { languageOf } from '../index/file-kinds';
import { countOf, wordsOf } from '../index/terms';
import { isTelling } from '../rank/query-terms';
import { endOfBrackets } from './declarations';
import type { JobSources, Needs } from './job';

const WORD = /[\p{L}_$][\p{L}\p{N}_$]*(?:(?:\.|::)[\p{L}_$][\p{L}\p{N}_$]*)*/gu;
const BEFORE_SUBJECT =
  /\b(?:(?:callers?|sites?|calls?|usages?|uses?|users|references?|signature) (?:of|to)|give|rename|calls?|uses?|where is|replace)(?: the)? `?$/i;
const AFTER_SUBJECT =
  /^(?:\(\))?`?(?:['’]s| (?:function|method|helper|calls?|callers|call sites|is (?:used|called))\b)/i;
const BEFORE_NEWCOMER = /\b(?:with|an?|called|named|new) `?$/i;
const OF_THE_JOB =
  /^(?:every\w*|all|each|update|add|change|make|call\w*|sites?|param\w*|arg\w*|function|method|use[sd]?|usages?|pass|give|find|list|replace|remove|required|signature|option\w*|take|first|second)$/i;
const COPIES = /(^|\/)(dist|build|out|vendor|third[_-]party)\//;
const IMPORTING = /^\s*(?:import|from|use|export \{|export \*)\s|\brequire\(/;
const MOST_FILES = 600;
const MOST_STATEMENT_LINES = 12;
const MOST_TRIES = 4;

/** The names that the words may be about, the likeliest first. */
function subjectsOf({ query, index, paths }: JobSources): string[] {
  const text = openingOf(query.goal);
  const scored = [...text.matchAll(WORD)].flatMap(({ 0: written, index: at }) => {
    const name = written.split(/\.|::/).at(-1) ?? written;
    const [word] = wordsOf(name);
    const [before, after] = [text.slice(0, at), text.slice(at + written.length)];
    if (!word || languageOf(written) || /^[/-]/.test(after) || /[/-]$/.test(before)) return [];
    const isCodeLike =
      word.parts.length > 1 || name !== written || before.endsWith('`') || after.startsWith('(');
    if (!isCodeLike && (OF_THE_JOB.test(name) || !isTelling(word.whole))) return [];
    const isDeclared = paths.some((path) => {
      const content = index.contentOf(path);
      return content?.role === 'source' && countOf(content, word.declared) > 0;
    });
    const isSubject = BEFORE_SUBJECT.test(before) || AFTER_SUBJECT.test(after);
    const score = 2 * Number(isCodeLike) + 2 * Number(isSubject) + 1.5 * Number(isDeclared);
    return score > 0 ? [{ name, score: score - 2 * Number(BEFORE_NEWCOMER.test(before)) }] : [];
  });
  return [...new Set(scored.sort((a, b) => b.score - a.score).map(({ name }) => name))];
}

function usesOf({ index, ranking, paths, query }: JobSources, name: string): Spot[] {
  const [word] = wordsOf(name);
  const escaped = escapeRegExp(name);
  const mention = new RegExp(String.raw`(?<![\w$'"/-])${escaped}(?![\w$])`);
  const call = new RegExp(String.raw`${mention.source}\s*(?:<[^()]*>|!|\.call|\.apply)?\(|[<@]${escaped}\b`);
  const declaring = new RegExp(
    String.raw`\b(?:function\*?|def|fn|func(?: \([^)]*\))?|class|type|interface|struct) ${escaped}\b|^(?:export )?(?:const|let|var) ${escaped}\b(?!.*require\()|^\s*(?:(?:public|private|protected|static|async) )*${escaped}\(.*\{$`,
  );
  const wantsCalls = /\b(?:call|param|argument|signature)/i.test(openingOf(query.goal));
  // A plain word is also the name of many a variable.
  const use = wantsCalls && word?.parts.length === 1 ? call : mention;
  const holding = paths.filter((path) => {
    const content = index.contentOf(path);
    return word && content && languageOf(path) && !COPIES.test(path) && countOf(content, word.whole) > 0;
  });
  const isTest = (path: string) => Number(index.contentOf(path)?.role !== 'source');
  const spots = holding
    .sort((a, b) => isTest(a) - isTest(b))
    .slice(0, MOST_FILES)
    .flatMap((path) => {
      const text = ranking.textOf(path);
      const lines = mention.test(text) ? splitLines(text) : [];
      const kinds = lineKinds(lines);
      return lines.flatMap((line, at): Spot[] => {
        if (!isCode(kinds[at]) || !line.includes(name)) return [];
        const declares = declaring.test(line);
        if (!declares && (!use.test(line) || (wantsCalls && IMPORTING.test(line) && !/\bas\b/.test(line))))
          return [];
        const why = `${declares ? 'declares' : 'uses'} ${name}`;
        return [
          { path, lines: [at + 1, endOfBrackets(lines, at, MOST_STATEMENT_LINES)], why, inFull: declares },
        ];
      });
    });
  return spots.sort((a, b) => Number(b.inFull) - Number(a.inFull));
}

/** A name's declaration, and every place that uses it. */
export function everyUse(sources: JobSources): Needs | undefined {
  const { goal } = sources.query;
  if (!asksForEveryUse(goal)) return undefined;
  for (const name of subjectsOf(sources).slice(0, MOST_TRIES)) {
    const spots = usesOf(sources, name);
    const uses = spots.filter(({ inFull }) => !inFull);
    if (uses.length === 0) continue;
    const filesOf = (some: Spot[]) => [...new Set(some.map(({ path }) => path))];
    const found = `A search for ${name} finds ${plural(uses.length, 'use')} in ${plural(filesOf(uses).length, 'file')}`;
    return {
      spots,
      areAll: isRequest(goal),
      note: (leftOut) =>
        leftOut.length === 0
          ? `${found}. All are shown.`
          : `${found}. There was no room for ${leftOut.length}, in ${listOf(filesOf(leftOut), 20)}.`,
    };
  }
  return undefined;
}
