import { actionField, actionType, replyField } from '../names';
import { Doubt } from '../reading';
import { endOf, matchAt, skipSpace } from '../text';
import { decodeString } from './escapes';

export const QUOTE = /"""(?!")|'''(?!')|["'`“”„‘«＂]/y;
export const KEY = /(?:["'“”„‘＂]([\w$@\\][\w .$@/*\\-]{0,80})["'“”’＂]|([A-Za-z_]\w{0,40}))\s{0,9}[:：]/y;
const COMMENT = /(?:\/\/|#)[^\n]{0,300}(?=\n|$)|\/\*[\s\S]{0,2000}?\*\//y;
const JOIN = /\s*\+\s*(?=["'`])|[ \t]*\r?\n\s*(?=["'])/y;
const HOLDS_ACTION = /"(?:type|action)"\s?:\s?"(\w+)(?:"\s?,\s*"(\w+)"|$)/g;
const NEXT_ACTION = /\}\s{0,40},\s{0,40}\{\s{0,40}"type"\s?:\s?"(\w+)"/y;
/** A "comment" whose first quote closes something is the rest of a string, as in `split(" // ")`. */
const QUOTED_CODE = /^(?:\/\/|#)[^"]*(?<!\d)"(?!\w)/;
const WIDE_MARKS: Record<string, string> = {
  '，': ',',
  '、': ',',
  '｛': '{',
  '｝': '}',
  '［': '[',
  '］': ']',
};
const CLOSERS: Record<string, string> = { '"': '"”“', '“': '”“"', '”': '”"', '„': '“”', '‘': '’', '«': '»' };
const CONTRACT_KEY = /^(old|new|file|content|reason|status|actions|context_update)$/;
const MAX_MARKS = 140;
const QUOTES = 'its quotes can be read in two ways; escape each one as \\"';

/** Where a string stands in the value around it. */
interface Setting {
  key: string;
  /** How many brackets are open. */
  depth: number;
  inArray: boolean;
  /** Keys are written without quotes here. */
  bareKeys: boolean;
  /** The first unescaped quote ends the string, as in valid JSON. */
  strict: boolean;
  repairs: Set<string>;
}

/** What comes after a quote: code, more JSON, a part of the contract, or nothing at all. */
type Sequel = 'code' | 'json' | 'field' | 'nothing';

/** The character at `at`, with full-width punctuation read as JSON's own. Empty at the end of the text. */
export function markAt(text: string, at: number): string {
  const char = text.charAt(at);
  return WIDE_MARKS[char] ?? char;
}

/** Skips space and comments. */
export function skipGap(text: string, from: number): number {
  let at = skipSpace(text, from);
  for (let count = 0; count < 20; count++) {
    const comment = matchAt(COMMENT, text, at)?.[0];
    if (!comment || QUOTED_CODE.test(comment)) break;
    at = skipSpace(text, at + comment.length);
  }
  return at;
}

/** Reads the string that opens at `start`, with any that are joined to it. Undefined if it never ends. */
export function readString(
  text: string,
  start: number,
  setting: Setting,
): { value: string | Doubt; end: number } | undefined {
  let value = '';
  let doubt: string | undefined;
  for (let at = start; ; ) {
    const quote = matchAt(QUOTE, text, at)?.[0] ?? '"';
    const close = findClose(text, at + quote.length, quote, setting);
    if (!close) return undefined;
    const raw = text.slice(at + quote.length, close.at);
    if (quote !== '"' || text[close.at] !== '"') setting.repairs.add('Read other kinds of quotes');
    if (close.bareQuotes) setting.repairs.add('Kept quotes that were not escaped');
    const part = decodeString({ raw, quote, bareQuotes: close.bareQuotes }, setting.key, setting.repairs);
    if (close.unsure || (close.bareQuotes && holdsAction(raw))) doubt = QUOTES;
    if (part instanceof Doubt) doubt ??= part.why;
    value += part instanceof Doubt ? part.text : part;
    if (close.next === undefined)
      return { value: doubt ? new Doubt(doubt, value) : value, end: close.at + quote.length };
    setting.repairs.add('Joined concatenated strings');
    at = close.next;
  }
}

function holdsAction(raw: string): boolean {
  return [...raw.matchAll(HOLDS_ACTION)].some(
    ([, type = '', key = 'file']) => actionType(type) && actionField(key),
  );
}

interface Close {
  at: number;
  bareQuotes: boolean;
  unsure?: boolean;
  /** Where a string that is joined to this one opens. */
  next?: number;
}

/**
 * Quotes in code come in pairs, so the closing quote is one that follows an even number of them and is
 * itself followed by more JSON.
 */
function findClose(text: string, from: number, quote: string, setting: Setting): Close | undefined {
  const closers = setting.strict ? quote : (CLOSERS[quote] ?? quote);
  let inner = 0;
  let bareQuotes = false;
  let brackets = 0;
  let curly = 0;
  let passedField = false;
  for (let at = from; at < text.length; at++) {
    const char = text[at] ?? '';
    if (char === '\\') {
      at++;
      continue;
    }
    if ('([{'.includes(char)) brackets++;
    if (')]}'.includes(char)) brackets--;
    // The string lost its end, and the next action begins.
    const overran = bareQuotes && char === '}' && brackets < 0;
    if (overran && actionType(matchAt(NEXT_ACTION, text, at)?.[1] ?? '')) {
      return { at: at - quote.length, bareQuotes, unsure: true };
    }
    const isQuote =
      quote.length > 1 ? text.startsWith(quote, at) && text[at + 3] !== char : closers.includes(char);
    if (!isQuote) continue;
    if (setting.strict) return { at, bareQuotes };
    const sequel = sequelAt(text, at + quote.length, setting);
    if (quote === '"' && char !== '"') {
      if (curly === 0 && inner % 2 === 0 && sequel !== 'code' && sequel !== 'nothing')
        return { at, bareQuotes };
      curly = char === '“' ? 1 : 0;
      continue;
    }
    if (inner % 2 === 0) {
      const join = joinAt(text, at, quote, setting);
      if (join) return { at, bareQuotes, ...join };
      const unsure = (passedField || (sequel === 'nothing' && bareQuotes)) && brackets !== 0;
      if (sequel !== 'code') return { at, bareQuotes, unsure };
    } else if (sequel === 'field' && brackets <= 0) {
      return { at, bareQuotes, unsure: true };
    }
    passedField ||= sequel === 'field';
    bareQuotes = true;
    if (!standsAlone(text, at, inner)) inner++;
    at += quote.length - 1;
  }
  return undefined;
}

/** An apostrophe, an inch mark, `'"'` or `[^"]`: quotes that have no partner. */
function standsAlone(text: string, at: number, inner: number): boolean {
  const around = text.slice(at - 1, at + 2);
  return (
    around === `'"'` ||
    (inner % 2 === 0 &&
      /^(\d".|\^"[\]\\]|\p{L}['’](?:s|t|l|r|v|m|d))$/u.test(around) &&
      !/\W[rfb]$/.test(text.slice(at - 2, at)))
  );
}

function joinAt(text: string, at: number, quote: string, setting: Setting): Partial<Close> | undefined {
  const join = matchAt(JOIN, text, at + quote.length);
  if (!join) return undefined;
  const next = endOf(join);
  const endsLine = text.startsWith('\\n', at - 2);
  if (!join[0].includes('+'))
    return endsLine && !setting.inArray && !matchAt(KEY, text, next) ? { next } : undefined;
  // In `a + " + " + b` the plus is the code's own.
  const mayBeCode =
    !join[0].includes('\n') && !endsLine && (join[0] === '+' || /[+(,=] ?$/.test(text.slice(at - 2, at)));
  return { next, unsure: mayBeCode };
}

function sequelAt(text: string, from: number, setting: Setting): Sequel {
  // `"#fff"`, `"//cdn"` and `"/*"` open no comment.
  if (/[#/]/.test(text.charAt(from))) return 'code';
  let at = skipGap(text, from);
  let closed = 0;
  let comma = false;
  let count = 0;
  while (/[,}\]]/.test(markAt(text, at)) && count++ < MAX_MARKS) {
    comma = markAt(text, at) === ',';
    if (!comma) closed++;
    at = skipGap(text, at + 1);
  }
  if (at >= text.length) return closed >= setting.depth ? 'json' : 'nothing';
  const opens = markAt(text, at) === '{';
  const key = matchAt(KEY, text, opens ? skipGap(text, at + 1) : at);
  const name = key && (key[1] ?? (setting.bareKeys ? key[2] : undefined));
  if (name && opens && (closed > 0 || comma)) return actionField(name) === 'type' ? 'field' : 'json';
  if (name && !opens && (comma || (at > from && (actionField(name) || replyField(name))))) {
    return CONTRACT_KEY.test(name) || (name === 'message' && closed > 0) ? 'field' : 'json';
  }
  const rest = text.slice(at, at + 200);
  if (closed >= setting.depth) {
    return /^[^\n{`<]*["']/.test(rest) && !text.slice(from, at).includes('\n') ? 'code' : 'json';
  }
  if (/^(```\s*(\n|$)|<\/tool_call>)/.test(rest) && (closed > 0 || rest.trim() === '```')) return 'json';
  if (!comma) return 'code';
  const startsItem = /^(["'“[{]|\.{3}|-?\d)/.test(rest) && !(closed > 0 && /^["']\W/.test(rest));
  const isCutKey = at + rest.length === text.length && /^\{?\s*["'“]?\w*["'”]?\s*$/.test(rest);
  if (isCutKey) return 'nothing';
  return startsItem && (setting.inArray || closed > 0) ? 'json' : 'code';
}
