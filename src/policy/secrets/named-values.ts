import type { Dialect } from './dialects';
import { type Finding, foundIn } from './finding';
import { NAME_STEM, type Sensitivity, sensitivityOf, wordsOf } from './names';
import { isMixed, isSecretValue, looksRandom, namesASecret } from './values';

/** A secret's name, where it stands in a text. */
interface Site {
  text: string;
  name: string;
  /** The line up to the name. */
  before: string;
  end: number;
  sensitivity: Sensitivity;
  dialect: Dialect;
}

/** One way to give a name its value. */
interface Form {
  /** What the line must end with before the name. */
  before?: RegExp;
  /** From the name's end to the value's start. */
  link: RegExp;
  /** A value without quotes, where the form allows one. */
  bare?(site: Site, at: number, link: string): Finding | undefined;
  /** The form is also common where the next word is no value, so plain words do not count. */
  doubtful?: true;
}

// Every repetition below is bounded, so that the time for a text is linear.
const MAX_NAME_CHARS = 100;
const LOOK_BACK_CHARS = 200;
const NAME_CHARACTER = /[\w.-]/;
const QUOTED =
  /(?:[bru@L]|u8)?(?:("""|''')\s{0,80}(?<block>[^\s"']{1,8000})\s{0,80}\1|\\"(?<escaped>[^"\\\r\n]{1,500})\\"|(["'`])(?<value>(?:(?!\4)[^\\\r\n]|\\.){0,8000})\4)/dy;
const NEXT_IN_LIST = /\s{0,80},\s{0,80}/y;
const MAX_LIST_ITEMS = 20;

function matchAt(pattern: RegExp, text: string, at: number): RegExpExecArray | null {
  pattern.lastIndex = at;
  return pattern.exec(text);
}

const upTo =
  (pattern: RegExp) =>
  ({ text }: Site, at: number): Finding | undefined => {
    const secret = matchAt(pattern, text, at)?.[0].trimEnd();
    return secret ? { start: at, secret } : undefined;
  };
const restOfLine = upTo(/(?:(?![ \t]#)[^\r\n]){1,4000}/y);
const word = upTo(/[^\s"'`\\]{1,1000}/y);
const field = upTo(/[^\s"'`\\;,<]{1,1000}/y);
const connectionField = upTo(/[^\r\n"'`\\;]{1,200}(?=;)|[^\s"'`\\;]{1,200}/y);
const queryField = upTo(/[^\s"'`\\;&#<)]{1,1000}/y);
const elementText = upTo(/[^<\]\r\n]{1,1000}(?=\s{0,80}(<\/|\]\]>))/y);
const inBraces = upTo(/[^{}\r\n]{1,500}(?=\})/y);

const STARTS_LINE = /^[\s+#;>-]*((export|set|ENV|ARG) +|\S+:\d+: ?)?["']?$/;
const COMMENT = /^[\s+-]*(\/\/|#|\*)|\s(\/\/|#) /;
const EXPRESSION =
  /^[\w$@.:>&*!?-]*[([{<]|^(0x[\da-f]{1,16}|[A-Z\d]+(_[A-Z\d]+)+)$|^[$@&*!]{0,2}[A-Za-z_]\w*((\??\.|::|->)[A-Za-z_]\w*)+!?$|^[!&*$@:]+\w+$|^\/\W/;
const YAML_MARK = /^([!&*][\w:-]+( |$)|[[{|>])/;
const insideString = (before: string) =>
  ['"', "'", '`'].some((quote) => before.split(quote).length % 2 === 0);

/** After `=` or `:`, an unquoted value may be a literal or a program's expression. */
function unquoted(site: Site, at: number, link: string): Finding | undefined {
  const { before, dialect, name } = site;
  if (link.includes('\n')) return undefined;
  if (link === '=' && /[?&]$|&amp;$|\w#$/.test(before)) return queryField(site, at);
  if (link === '=' && /=[^;]*; ?(\w+ )?$/.test(before) && (dialect.syntax !== 'code' || insideString(before)))
    return connectionField(site, at);
  const line = STARTS_LINE.test(before) ? restOfLine(site, at) : undefined;
  if (line && dialect.syntax === 'configuration') {
    if (YAML_MARK.test(line.secret)) return undefined;
    // A shell line, or a list item in quotes, goes on after the value.
    return link === '=' && /["'\\=]|\s\S*[\W\d]/.test(line.secret) ? word(site, at) : line;
  }
  if (dialect.syntax === 'code' && !insideString(before) && !COMMENT.test(before)) return undefined;
  const isVariable = link === '=' && name === name.toUpperCase();
  const found = (isVariable && line ? word : field)(site, at);
  if (!found) return undefined;
  const secret = found.secret.replace(/[.:)\]}]{1,9}$/, '');
  if (EXPRESSION.test(secret) && !(isVariable && looksRandom(secret))) return undefined;
  if (/^\w+$/.test(secret) && namesASecret(secret) && !isVariable) return undefined;
  const standsAlone = line?.secret === secret && dialect.syntax === 'unknown' && /^[a-z-]+$/.test(secret);
  const isLiteral =
    isVariable ||
    (link === '=' && insideString(before)) ||
    (standsAlone && (/^[=:]/.test(link) || before === ''));
  return isLiteral || isMixed(secret) || looksRandom(secret) ? { start: at, secret } : undefined;
}

const CLOSE = String.raw`(?:\\?["'\`])?\]{0,2}`;
const TYPE = String.raw`(?:\??: ?[&\w][\w.<>[\]|?&' ]{0,40}?| string|\[\d{0,4}\])`;
const BREAK = String.raw`(?:\(?[ \t]{0,9}\r?\n[+-]?[ \t]{0,80})`;
const WRAPPER = String.raw`(?:(?:new )?[\w.:[\]]{0,40}(?:[Ss]ecret\w{0,9}|from|byte|String|[Ee]ncode|Some|of)\(|ConvertTo-SecureString (?:-String )?)`;
const GAP = String.raw`[ \t]{0,80}`;
const sticky = (source: string) => new RegExp(source, 'y');

const FORMS: Form[] = [
  // ${DB_PASSWORD:-x} in a shell, ${db.password:x} in Spring
  { before: /\$\{$/, link: /:[-=]?(?![?+])/y, bare: inBraces },
  // password: |
  { link: /: [|>][+-]?[ \t]{0,9}\r?\n[+-]?[ \t]{1,80}/y, bare: restOfLine },
  // password: str = "x"
  { link: sticky(`${TYPE} ?= ?${WRAPPER}?`) },
  // password = x, "password": "x", 'password' => 'x', keys: ['x', 'y']
  { link: sticky(`${CLOSE}${GAP}(?:=>|[:?]?=(?![=~])|:(?!:)|<-)${GAP}${BREAK}?`), bare: unquoted },
  { link: sticky(`${CLOSE}${GAP}(?:=>|:?=|:)${GAP}(?:${WRAPPER}|\\[\\s{0,80})`), doubtful: true },
  { link: sticky(`${CLOSE} ?[=!]==? ?`), doubtful: true },
  // env.SECRET || 'x', ENV.fetch("SECRET") { "x" }
  { link: sticky(`${CLOSE}\\)?\\s{1,20}(?:\\|\\||\\?\\?|\\?:|(?<=[)\\]] )or|\\{) `) },
  // define('DB_PASSWORD', 'x'), getenv("SECRET", default="x")
  {
    before: /(define|env|environ\.\w+|config|fetch|Property|put|set)\( ?["']$/i,
    link: /["'],\s{0,80}(default ?[=:] ?)?/y,
  },
  { before: /["']$/, link: /["'],\s{0,80}/y, doubtful: true },
  // setPassword("x")
  { before: /(^|[\s>:)+-])$/, link: /\( ?/y, doubtful: true },
  // <password>x</password>, <property name="password">x</property>
  { before: /<(\w+:)?$/, link: /( [^<>\r\n]{0,100})?>\s{0,80}(<!\[CDATA\[)?/y, bare: elementText },
  {
    before: /<\w+ .*\b(name|key)=["']([\w.]+:)*$/,
    link: /["'][^<>\r\n/]{0,100}>(\s{0,80}<value>)?/y,
    bare: elementText,
  },
  { before: /<(name|key)>$/, link: /<\/\w{3,4}>\s{0,80}<(value|string)>/y, bare: elementText },
  // A name and a value side by side: Kubernetes, ECS, web.config, Postman
  {
    before: /\b(name|key|ParameterKey)["']? ?[=:] ?["']?([\w.]+:)*$/i,
    link: /["']?,?\s{0,9}[+-]?\s{1,80}["']?(Parameter)?value["']? {0,9}[=:] ?/iy,
    bare: (site, at) => (site.dialect.syntax === 'code' ? undefined : field(site, at)),
  },
  // Terraform's variables
  { before: /variable "$/, link: /" \{[^{}]{0,300}?\bdefault {0,20}= /y },
  // --password x, ENV DB_PASSWORD x, requirepass x
  { before: /(^|\s|^[+-])$/, link: / {1,40}(?![=:-])/y, bare: afterSpace, doubtful: true },
];

function afterSpace(site: Site, at: number): Finding | undefined {
  const { before, name, dialect } = site;
  const found = word(site, at);
  if (!found || EXPRESSION.test(found.secret)) return undefined;
  if (name.startsWith('-') || /(ENV|SetEnv) $/.test(before)) return found;
  const isDirective = /^[\s+-]*$/.test(before) && restOfLine(site, at)?.secret === found.secret;
  return isDirective && dialect.syntax !== 'code'
    ? { ...found, secret: found.secret.replace(/;$/, '') }
    : undefined;
}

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

const isMoreThanWords = (value: string) =>
  looksRandom(value) || (isMixed(value) && !/^[a-z]+\d$/.test(value));

function secretsAt(site: Site): Finding[] {
  const { text, name, sensitivity, dialect } = site;
  for (const form of FORMS) {
    const link = matchAt(form.link, text, site.end)?.[0];
    if (link === undefined || (form.before && !form.before.test(site.before))) continue;
    const at = site.end + link.length;
    // The quote after "Password: " closes the string that the name is in.
    if (
      /^[:=] ?$/.test(link) &&
      site.before.split(text[at] ?? '').length % 2 === 0 &&
      /["'`]/.test(text[at] ?? '')
    )
      return [];
    const values =
      literalsAt(text, at, link.trimEnd().endsWith('[')) ?? [form.bare?.(site, at, link) ?? []].flat();
    const found = values.filter(
      ({ secret }) =>
        wordsOf(secret).join('') !== wordsOf(name).join('') &&
        (!form.doubtful || isMoreThanWords(secret)) &&
        isSecretValue(secret, { sensitivity, wordsAreHarmless: dialect.wordsAreHarmless }),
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
    const sensitivity = sensitivityOf(name);
    if (!sensitivity) continue;
    const lead = text.slice(Math.max(0, start - LOOK_BACK_CHARS), start);
    const before = lead.slice(lead.lastIndexOf('\n') + 1);
    for (const finding of secretsAt({ text, name, before, end, sensitivity, dialect })) {
      findings.push(finding);
      end = finding.start + finding.secret.length;
    }
  }
  return findings;
}
