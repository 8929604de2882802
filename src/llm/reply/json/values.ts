import { replyField } from '../names';
import { Doubt, type Fields, newFields, setField } from '../reading';
import { endOf, matchAt } from '../text';
import { KEY, markAt, QUOTE, readString, skipGap } from './strings';

export const MAX_NESTING = 64;

const ANY_KEY = /("(?:[^"\\\n]|\\.){0,300}")\s*:/y;
const RAW_STRING = /r("{3}|'{3}|["'])((?:(?!\1)[\s\S]){0,20000})\1(?=\s*[,}\]])/y;
const WORD = /[\w.+…-]+/y;
const CUT_KEY = /["'“]?[\w ]{0,80}["'”]?\s*$/y;
const WRAPPER_END = /```|<\/\w{1,20}>|<\|/y;
const NEXT_ACTION =
  /\}\s*,?\s*(?=\{\s*["'](?:type|action)["']\s*:)|\}\s*(?=\]\s*(?:,\s*["']\w+["']\s*:|\}))/g;
const WORDS = new Map<string, unknown>([
  ['true', true],
  ['false', false],
  ['null', null],
  ['none', null],
  ['undefined', null],
]);
const PUNCTUATION = 'Mended commas or brackets';

export interface Json {
  value: unknown;
  end: number;
  repairs: Set<string>;
  /** Why reading stopped early: the text ran out, its wrapper closed, or it made no sense. */
  stop?: 'cut' | 'unclosed' | 'broken' | 'deep';
  /** The objects and arrays that were never closed, outermost first. */
  open: unknown[];
  /** The key whose value was being read. */
  key?: string;
}

/** Reads the JSON-like value at `start`. It mends what lies between values, and never completes one. */
export function readJson(text: string, start: number): Json {
  const strict = new JsonReader(text, start, true).read();
  return !strict.stop && isValid(text.slice(start, strict.end))
    ? strict
    : new JsonReader(text, start, false).read();
}

function isValid(json: string): boolean {
  try {
    JSON.parse(json);
    return true;
  } catch {
    return false;
  }
}

interface Frame {
  value: Fields | unknown[];
  /** The key that it is the value of. */
  key: string;
}

class JsonReader {
  private readonly frames: Frame[] = [];
  private readonly repairs = new Set<string>();
  private root: unknown;
  private key: string | undefined;
  private bareKeys = false;

  constructor(
    private readonly text: string,
    private at: number,
    private readonly strict: boolean,
  ) {}

  read(): Json {
    let stop = this.readValue('');
    while (!stop && this.frames.length > 0) {
      stop = this.step();
      if (stop === 'broken' && !this.strict && this.skipAction()) stop = undefined;
    }
    const open = this.frames.map((frame) => frame.value);
    return { value: this.root, end: this.at, repairs: this.repairs, stop, open, key: this.key };
  }

  private step(): Json['stop'] {
    const char = this.next();
    const container = this.frames.at(-1)?.value;
    if (char === '') return 'cut';
    if (char === ',') this.at++;
    else if (char === '}' || char === ']') this.close(char === ']');
    else if (matchAt(WRAPPER_END, this.text, this.at)) return 'unclosed';
    else return Array.isArray(container) ? this.readItem() : this.readMember();
    return undefined;
  }

  private next(): string {
    const from = this.at;
    this.at = skipGap(this.text, from);
    if (/\S/.test(this.text.slice(from, this.at))) this.repairs.add('Skipped comments');
    return markAt(this.text, this.at);
  }

  private close(closesArray: boolean): void {
    const after = skipGap(this.text, this.at + 1);
    const following = this.text[after] === ',' ? skipGap(this.text, after + 1) : after;
    if (closesArray !== Array.isArray(this.frames.at(-1)?.value)) {
      this.repairs.add(PUNCTUATION);
      const isSpare = closesArray
        ? !Array.isArray(this.frames.at(-2)?.value)
        : /[{\]]/.test(this.text[following] ?? '');
      if (isSpare) this.at++;
      else this.frames.pop();
      return;
    }
    this.at++;
    // A brace too many would close the reply before its last fields.
    const goesOn =
      this.frames.length === 1 &&
      !closesArray &&
      following > after &&
      replyField(matchAt(KEY, this.text, following)?.[1] ?? '');
    if (goesOn) this.repairs.add(PUNCTUATION);
    else this.frames.pop();
  }

  private readItem(): Json['stop'] {
    if (this.frames.length > 1 && matchAt(KEY, this.text, this.at)) return this.closeUnasked();
    return this.readValue(this.frames.at(-1)?.key ?? '');
  }

  private readMember(): Json['stop'] {
    const { text, at } = this;
    if (text[at] === '{' && Array.isArray(this.frames.at(-2)?.value)) return this.closeUnasked();
    const match = matchAt(KEY, text, at) ?? matchAt(ANY_KEY, text, at);
    if (!match) return matchAt(CUT_KEY, text, at) ? 'cut' : 'broken';
    const written = match[1] ?? match[2] ?? '';
    this.key = written.startsWith('"') && isValid(written) ? String(JSON.parse(written)) : written;
    this.bareKeys = match[2] !== undefined;
    this.at = endOf(match);
    return this.readValue(this.key);
  }

  private closeUnasked(): undefined {
    this.repairs.add(PUNCTUATION);
    this.frames.pop();
  }

  private readValue(key: string): Json['stop'] {
    const char = this.next();
    if (char === '') return 'cut';
    if (char === '{' || char === '[') {
      if (this.frames.length >= MAX_NESTING) return 'deep';
      const value = char === '{' ? newFields() : [];
      this.store(key, value, this.at + 1);
      this.frames.push({ value, key });
      return undefined;
    }
    const raw = matchAt(RAW_STRING, this.text, this.at);
    if (raw) return this.store(key, raw[2], endOf(raw));
    if (matchAt(QUOTE, this.text, this.at)) return this.readText(key);
    const word = matchAt(WORD, this.text, this.at);
    if (!word || matchAt(QUOTE, this.text, endOf(word))) return 'broken';
    if (endOf(word) === this.text.length) return 'cut';
    return this.store(key, wordValue(word[0]), endOf(word));
  }

  private readText(key: string): Json['stop'] {
    const { bareKeys, strict, repairs, frames } = this;
    const inArray = Array.isArray(frames.at(-1)?.value);
    const string = readString(this.text, this.at, {
      key,
      depth: frames.length,
      inArray,
      bareKeys,
      strict,
      repairs,
    });
    if (string) return this.store(key, string.value, string.end);
    this.at = this.text.length;
    return 'cut';
  }

  private store(key: string, value: unknown, end: number): undefined {
    const container = this.frames.at(-1)?.value;
    if (!container) this.root = value;
    else if (Array.isArray(container)) container.push(value);
    else setField(container, key, value);
    this.at = end;
    this.key = undefined;
  }

  /** Gives up the action that makes no sense, and goes on with the next. */
  private skipAction(): boolean {
    const level = this.frames.findIndex((frame) => Array.isArray(frame.value) && frame.key === 'actions');
    const list = this.frames[level]?.value;
    if (!Array.isArray(list)) return false;
    const next = matchAt(NEXT_ACTION, this.text, this.at);
    if (!next) return false;
    if (this.frames.splice(level + 1).length > 0) list.pop();
    list.push(
      new Doubt(`it is not valid JSON near ${JSON.stringify(this.text.slice(this.at, this.at + 30))}`),
    );
    this.at = endOf(next);
    return true;
  }
}

function wordValue(word: string): unknown {
  if (WORDS.has(word.toLowerCase())) return WORDS.get(word.toLowerCase());
  if (word === '...' || word === '…') return word;
  return Number.isFinite(Number(word)) ? Number(word) : new Doubt('it has no quotes', word);
}
