import type { Dialect } from './dialects';
import { type Finding, foundIn } from './finding';
import { EVIDENCE, FORMS } from './forms';
import { NAME_STEM, sensitivityOf, wordsOf } from './names';
import { matchAt, type Site } from './site';
import { isSecretValue } from './values';

const MAX_NAME_CHARS = 100;
const LOOK_BACK_CHARS = 200;
const NAME_CHARACTER = /[\w.-]/;
const QUOTED =
  /(?:[bru@L]|u8)?(?:("""|''')\s{0,80}(?<block>[^\s"']{1,8000})\s{0,80}\1|\\"(?<escaped>[^"\\\r\n]{1,500})\\"|(["'`])(?<value>(?:(?!\4)[^\\\r\n]|\\.){0,8000})\4)/dy;
const NEXT_IN_LIST = /\s{0,80},\s{0,80}/y;
const MAX_LIST_ITEMS = 20;

/** One literal, or those of a list. */
function literalsAt(text: string, from: number, isList: boolean): Finding[] | undefined {
  const literals: Finding[] = [];
  for (let at = from; literals.length < MAX_LIST_ITEMS; at = NEXT_IN_LIST.lastIndex) {
    const match = matchAt(QUOTED, text, at);
    if (!match) break;
    literals.push(
      foundIn(
        match,
        ['block', 'escaped'].find((group) => match.groups?.[group]),
      ),
    );
    if (!isList || !matchAt(NEXT_IN_LIST, text, QUOTED.lastIndex)) break;
  }
  return literals.length > 0 ? literals : undefined;
}

/** The quote after `"Password: ` closes the string that the name is in, and opens no value. */
function closesString({ text, before }: Site, at: number): boolean {
  const quote = text.charAt(at);
  return /["'`]/.test(quote) && before.split(quote).length % 2 === 0;
}

function secretsAt(site: Site): Finding[] {
  const { text, name, before, sensitivity, dialect } = site;
  for (const form of FORMS) {
    const link = matchAt(form.link, text, site.end)?.[0];
    if (link === undefined || form.before?.test(before) === false || form.name?.test(name) === false)
      continue;
    const at = site.end + link.length;
    if (/^[:= ] ?$/.test(link) && closesString(site, at)) return [];
    const values =
      literalsAt(text, at, link.trimEnd().endsWith('[')) ?? [form.bare?.(site, at, link) ?? []].flat();
    const found = values.filter(
      ({ secret }) =>
        isSecretValue(secret, { sensitivity, wordsAreHarmless: dialect.wordsAreHarmless }) &&
        (!form.evidence || EVIDENCE[form.evidence](secret)) &&
        !wordsOf(name)
          .join('')
          .endsWith(wordsOf(secret).join('') || secret),
    );
    if (found.length > 0) return found;
  }
  return [];
}

/** The literals that stand under a secret's name, in code and in configuration of any format. */
export function findNamedValues(text: string, dialect: Dialect): Finding[] {
  const findings: Finding[] = [];
  let end = 0;
  for (const { index } of text.matchAll(NAME_STEM)) {
    if (index < end) continue;
    let start = index;
    while (start > end && NAME_CHARACTER.test(text.charAt(start - 1))) start--;
    for (end = index; NAME_CHARACTER.test(text.charAt(end)); ) end++;
    // In a diff, a line's mark is no part of the name that follows it.
    if (text[start] === '-' && text[start + 1] !== '-' && text[start - 1] === '\n') start++;
    const name = text.slice(Math.max(start, end - MAX_NAME_CHARS), end);
    const lead = text.slice(Math.max(0, start - LOOK_BACK_CHARS), start);
    const sensitivity = sensitivityOf(name, lead);
    if (!sensitivity) continue;
    const before = lead.slice(lead.lastIndexOf('\n') + 1);
    for (const finding of secretsAt({ text, name, before, end, sensitivity, dialect })) {
      findings.push(finding);
      end = finding.start + finding.secret.length;
    }
  }
  return findings;
}
