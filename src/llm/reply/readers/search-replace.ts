import { toEntries } from '../actions';
import { BLOCK_OPENS, readBlock } from '../patches/blocks';
import type { Answer, Reader } from '../reading';
import { isFence } from '../text';

const LABEL = /^(?:edit|file(?: ?name| ?path)?|path|update|modify|in|文件)\s?[:：]\s*/i;
const PATH = /^(?:[A-Z]:)?[^\s`*"'<>|:;,=]+$/;
const NAMES_FILE = /[/\\]|\.\w{1,12}$|file$|^[A-Z]{4,}$/;
const MENTION = /[\p{L}\w./\\-]{1,200}\.[a-z]\w{0,11}(?![\w(])/gu;

/** SEARCH/REPLACE blocks under the name of their file. */
export const searchReplaceReader: Reader = {
  opens: BLOCK_OPENS,
  read({ text, opening, before, lastFile }) {
    const { fields, end } = readBlock(text, opening);
    const file = pathIn(opening[4] ?? '') ?? fileAbove(before.slice(-1000), lastFile);
    const answer: Answer = { form: 'patch', entries: [], repairs: [] };
    if (fields)
      answer.entries = toEntries({ type: 'content' in fields ? 'create' : 'edit', file, ...fields });
    else answer.cutAt = `inside the block for ${file ?? 'a file'}`;
    return { kind: 'answer', answer, end };
  },
};

/** The last file goes on only if nothing since then may be the name of another. */
function fileAbove(before: string, lastFile: string | undefined): string | undefined {
  const lines = before.split('\n').filter((line) => line.trim());
  const fence = lines.at(-1) ?? '';
  const titled = isFence(fence)
    ? pathIn(
        fence
          .trim()
          .replace(/^[`~]+(\w+[: ]+)?(\w+=)?/, '')
          .replaceAll('"', ''),
      )
    : undefined;
  const prose = lines.filter((line) => !isFence(line));
  const nearest = prose.at(-1) ?? '';
  const named = titled ?? pathIn(nearest);
  if (named) return named;
  const mentioned = new Set(nearest.match(MENTION)?.filter((name) => !/^(e\.g|i\.e)$/.test(name)));
  const [only] = mentioned;
  if (mentioned.size === 1 && /[:：]\s*$/.test(nearest)) return only;
  const others = prose.join('\n').match(MENTION) ?? [];
  return others.every((name) => name === lastFile) ? lastFile : undefined;
}

/** A line that is nothing but a path, in any of the ways that Markdown dresses one. */
function pathIn(line: string): string | undefined {
  const undressed = line
    .replace(/\*\*|`/g, '')
    .trim()
    .replace(/^(#+|\/\/|[-*]|\d+\.) +/, '')
    .replace(/[:：]$/, '');
  const name = undressed.replace(LABEL, '').replace(/^<(?:path|file)>(.+)<\/\w+>$/, '$1');
  if (/^(edit|file|path)\s?:/i.test(undressed)) return name || undefined;
  const isMarkedOff =
    /^(\*\*|`).*(\*\*|`):?$/.test(line.trim()) && /\/.*\.\w+$/.test(name) && /^\S+\//.test(name);
  return (PATH.test(name) && NAMES_FILE.test(name)) || isMarkedOff ? name : undefined;
}
