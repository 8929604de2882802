import { stripVTControlCharacters } from 'node:util';

const MAX_LINE_CHARS = 500;
/** Room for the mark that stands in for a stretch of left-out lines. */
const GAP_CHARS = 32;
const LINES_BEFORE_FAILURE = 3;
const LINES_AFTER_FAILURE = 24;
const FAILURE_SHARE = 0.75;

const FAILURE = new RegExp(
  [
    /^\s*(not ok\b|[✖✗✘×●❯] |--- FAIL|(FAIL|FAILED|ERROR|FAILURE)\b|\[ERROR\]|panic: |Traceback |\d+\) \S)/,
    /^(E {3}|_{3,} \S|error(\[\w+\])?: |make(\[\d+\])?: \*\*\*|e: |fatal: )/,
    /^\s*(Uncaught |Caused by: )?[\w.$]*(Error|Exception)( \[\w+\])?(:|$)/,
    /^\s*\S+\.\w+:\d+(:\d+)?:? +(?!warning|note)\S/,
    /^\s+\d+:\d+ +error /,
    /\berror (TS|CS)\d+| panicked at | FAILED$/,
  ]
    .map((pattern) => pattern.source)
    .join('|'),
);
const LIBRARY_FRAME =
  /^\s+(at )?.*[( ](node:|\S*node_modules[\\/])\S*:\d+:\d+\)?$|^\s+at (java|jdk|org\.junit)\./;
const PASSING = /^\s*(ok \d+ |[✔✓√] |--- PASS|=== RUN|test .* \.\.\. ok$)|(^| )PASSED\b/;

/** Lines as a terminal would leave them: no colours, no overwritten progress, none of them huge. */
export function plainLines(output: string): string[] {
  return output.split('\n').map((raw) => {
    const line = raw.trimEnd();
    const last = shorten(line.slice(line.lastIndexOf('\r') + 1), 8 * MAX_LINE_CHARS);
    return stripVTControlCharacters(last).trimEnd();
  });
}

/** At most `maxChars` of a command's output: its failures first, then its end and its beginning. */
export function digestOutput(output: string, maxChars: number): string {
  const lines = foldRepeats(plainLines(output));
  const whole = lines.join('\n').trim();
  if (whole.length <= maxChars) return whole;
  const lineChars = Math.min(MAX_LINE_CHARS, Math.floor(maxChars / 4));
  const short = lines.filter((line) => !LIBRARY_FRAME.test(shorten(line, MAX_LINE_CHARS)));
  const candidates = short.map((line) => shorten(line, lineChars));
  return shorten(render(candidates, chooseLines(candidates, maxChars)) || whole, maxChars);
}

function shorten(text: string, maxChars: number): string {
  if (text.length <= maxChars) return text;
  const mark = ' […] ';
  const room = maxChars - mark.length;
  if (room <= 0) return '';
  const head = text.slice(0, Math.ceil(room * 0.7));
  const tail = text.slice(text.length - (room - head.length));
  return head.replace(/[\uD800-\uDBFF]$/, '') + mark + tail.replace(/^[\uDC00-\uDFFF]/, '');
}

function foldRepeats(lines: string[]): string[] {
  const folded: string[] = [];
  for (let start = 0, end = 0; start < lines.length; start = end) {
    const line = lines[start] ?? '';
    while (lines[end] === line) end++;
    const count = end - start;
    if (line === '') folded.push(line);
    else if (count > 3) folded.push(line, `[… repeated ${count - 1} more times]`);
    else folded.push(...lines.slice(start, end));
  }
  return folded;
}

function chooseLines(lines: string[], maxChars: number): Set<number> {
  const kept = new Set<number>();
  let used = GAP_CHARS;
  const keep = (index: number, limit: number): boolean => {
    const line = lines[index];
    if (line === undefined) return false;
    if (kept.has(index)) return true;
    const neighbours = Number(kept.has(index - 1)) + Number(kept.has(index + 1));
    const cost = line.length + 1 + GAP_CHARS * (1 - neighbours);
    if (used + cost > limit) return false;
    used += cost;
    kept.add(index);
    return true;
  };
  for (const index of failureLines(lines)) if (!keep(index, maxChars * FAILURE_SHARE)) break;
  const tailLimit = used + (maxChars - used) * 0.6;
  for (let index = lines.length - 1; keep(index, tailLimit); index--);
  for (let index = 0; keep(index, maxChars); index++);
  return kept;
}

/** In order of appearance: the first failures in full help more than the names of them all. */
function* failureLines(lines: string[]): Generator<number> {
  for (const [index, line] of lines.entries()) {
    if (!FAILURE.test(line) || PASSING.test(line)) continue;
    const first = Math.max(0, index - LINES_BEFORE_FAILURE);
    const last = Math.min(lines.length - 1, index + LINES_AFTER_FAILURE);
    for (let near = first; near <= last; near++) {
      if (!PASSING.test(lines[near] ?? '')) yield near;
      else if (near > index) break;
    }
  }
}

function render(lines: string[], kept: Set<number>): string {
  if (kept.size === 0) return '';
  const parts: string[] = [];
  let next = 0;
  for (const index of [...kept, lines.length].sort((a, b) => a - b)) {
    if (index > next) parts.push(`[… ${index - next} lines left out]`);
    parts.push(lines[index] ?? '');
    next = index + 1;
  }
  return parts.join('\n').trim();
}
