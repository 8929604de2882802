import { Doubt, type Fields } from '../reading';
import { endOf, lineAt, matchAt } from '../text';

export const DIFF_OPENS = /^(?:diff --git |--- \S.{0,400}\r?\n\+\+\+ \S|\*\*\* Begin Patch)/gm;
const FILE_PAIR = /--- (\S.{0,400})\r?\n\+\+\+ (\S.{0,400})(?:\r?\n|$)/y;
const GIT_HEADER =
  /diff --git .*\r?\n(?:(?:index|new|deleted|old|similarity) .*\r?\n){0,5}(?:rename from (.+)\r?\nrename to (.+)\r?\n(?:index .*\r?\n)?)?/y;
const PATCH_HEADER = /\*\*\* (Update|Add|Delete) File: (.+)\r?\n(?:\*\*\* Move to: (.+)\r?\n)?/y;
const PATCH_MARK = /\*\*\* (?:Begin Patch|End of File).*\r?\n/y;
const COUNTS = /^@@ -\d+(?:,(\d+))? \+\d+(?:,(\d+))? @@/;
const NO_FILE = '/dev/null';

interface Diff {
  changes: Fields[];
  end: number;
  /** The file whose hunk may be incomplete. */
  cutIn?: string;
}

interface DiffSetting {
  /** Something after the diff marks its end: a fence, or `*** End Patch`. */
  enclosed: boolean;
  /** The text is known to be whole, known to be cut, or neither. */
  ending: 'whole' | 'cut' | 'unknown';
}

interface Hunk {
  old: string;
  new: string;
  end: number;
  cut: boolean;
  torn: boolean;
}

/** Reads a unified diff or a `*** Begin Patch` text. Each hunk is one edit. */
export function readDiff(text: string, start: number, setting: DiffSetting): Diff {
  const enclosed = setting.enclosed || text.startsWith('***', start);
  const changes: Fields[] = [];
  let at = start;
  for (let header = readHeader(text, at); header; header = readHeader(text, at)) {
    const { from, to, movedTo } = header;
    const file = to === NO_FILE ? from : to;
    const hunks: Hunk[] = [];
    at = header.end;
    while (
      text.startsWith('@@', at) ||
      (hunks.length === 0 && /[ +-]/.test(text[at] ?? '') && !readHeader(text, at))
    ) {
      const hunk = readHunk(text, at, { ...setting, enclosed });
      hunks.push(hunk);
      at = hunk.end;
    }
    const cut = hunks.at(-1)?.cut ?? (at >= text.length && setting.ending !== 'whole');
    if (from !== NO_FILE && to !== NO_FILE) for (const hunk of hunks) changes.push(...toEdit(file, hunk));
    if (cut) return { changes, end: text.length, cutIn: file };
    if (to === NO_FILE) changes.push({ type: 'delete', file });
    if (from === NO_FILE) changes.push({ type: 'create', file, content: wholeFile(hunks) });
    if (movedTo) changes.push({ type: 'move', file, to: movedTo });
  }
  return { changes, end: at + (matchAt(/\*\*\* End Patch/y, text, at)?.[0].length ?? 0) };
}

function readHeader(
  text: string,
  start: number,
): { from: string; to: string; movedTo?: string; end: number } | undefined {
  const at = start + (matchAt(PATCH_MARK, text, start)?.[0].length ?? 0);
  const patch = matchAt(PATCH_HEADER, text, at);
  if (patch) {
    const file = patch[2]?.trim() ?? '';
    const [from, to] = [patch[1] === 'Add' ? NO_FILE : file, patch[1] === 'Delete' ? NO_FILE : file];
    return { from, to, movedTo: patch[3]?.trim(), end: endOf(patch) };
  }
  const git = matchAt(GIT_HEADER, text, at);
  const pair = matchAt(FILE_PAIR, text, git ? endOf(git) : at);
  if (git?.[1]) return { from: git[1], to: git[1], movedTo: git[2], end: endOf(pair ?? git) };
  if (!pair) return undefined;
  const [from = '', to = ''] = pair.slice(1).map((name) =>
    name
      .split('\t')[0]
      ?.trim()
      .replace(/^"(.*)"$/, '$1'),
  );
  const prefixed = (from === NO_FILE || from.startsWith('a/')) && (to === NO_FILE || to.startsWith('b/'));
  const path = (name: string) => (prefixed && name !== NO_FILE ? name.slice(2) : name);
  return { from: path(from), to: path(to), end: endOf(pair) };
}

/** Models miscount, so the counts only settle what the lines themselves leave open. */
function readHunk(text: string, start: number, { enclosed, ending }: DiffSetting): Hunk {
  const heading = text.startsWith('@@', start) ? lineAt(text, start) : '';
  const counts = COUNTS.exec(heading);
  const left = {
    old: counts ? Number(counts[1] ?? 1) : Number.NaN,
    new: counts ? Number(counts[2] ?? 1) : Number.NaN,
  };
  const sides = { old: [] as string[], new: [] as string[] };
  const add = (mark: string, body: string) => {
    for (const side of sidesOf(mark)) {
      sides[side].push(body);
      left[side]--;
    }
  };
  let blanks: string[] = [];
  let last = '';
  let at = start + heading.length;
  for (let line = lineAt(text, at); line; at += line.length, line = lineAt(text, at)) {
    if (/^(@@|```|~~~|\*\*\* |diff --git |<\/(diff|patch)>)/.test(line) || matchAt(FILE_PAIR, text, at))
      break;
    if (/^\r?\n$/.test(line)) {
      blanks.push(line);
    } else if (line.startsWith('\\ ')) {
      for (const side of sidesOf(last)) sides[side].push(sides[side].pop()?.replace(/\r?\n$/, '') ?? '');
    } else {
      const marked = /^[ +-]/.test(line);
      if (!enclosed && (!marked || (blanks.length > 0 && left.old <= 0 && left.new <= 0))) break;
      for (const blank of blanks)
        add(last === '+' && line[0] === '+' && sides.old.length === 0 ? '+' : ' ', blank);
      blanks = [];
      last = marked ? line.charAt(0) : ' ';
      add(last, line.slice(marked ? 1 : 0) + (line.endsWith('\n') ? '' : '\n'));
    }
  }
  const counted = left.old === 0 && left.new === 0;
  // A last line with no line end may be half of one, which matters if it is to be written.
  const looksWhole = counted && (text.endsWith('\n') || (!enclosed && last !== '+'));
  const cut = at >= text.length && ending !== 'whole' && (ending === 'cut' || !looksWhole);
  const stopper = lineAt(text, at);
  const torn =
    !enclosed &&
    !counted &&
    blanks.length === 0 &&
    !/^(@@|---|diff)/.test(stopper) &&
    /^[+-]/.test(lineAt(text, at + stopper.length));
  return { old: sides.old.join(''), new: sides.new.join(''), end: at, cut, torn };
}

function sidesOf(mark: string): ('old' | 'new')[] {
  if (mark === '+') return ['new'];
  return mark === '-' ? ['old'] : ['old', 'new'];
}

function toEdit(file: string, hunk: Hunk): Fields[] {
  if (hunk.cut || hunk.old === hunk.new) return [];
  const unplaced = hunk.torn || hunk.old === '';
  const old = unplaced ? new Doubt('the hunk needs context lines, each starting with a space') : hunk.old;
  return [{ type: 'edit', file, old, new: hunk.new }];
}

function wholeFile(hunks: Hunk[]): string | Doubt {
  const isClear = hunks.every((hunk) => hunk.old === '' && !hunk.torn);
  return isClear
    ? hunks.map((hunk) => hunk.new).join('')
    : new Doubt('every line of a new file starts with +');
}
