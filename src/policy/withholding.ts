import type { Redactor } from '../domain/policy';
import type { Workspace } from '../domain/workspace';
import { PATH_WORD, privateNamesIn } from './private-names';

interface Sources {
  workspace: Workspace;
  redactor: Redactor;
}

const LEFT_OUT = {
  name: '[private file]',
  line: '[line of a private file]',
  diff: '[changes of a private file]\n',
};
const MAX_FILES = 200;
/** What runners, diffs and grep put before a line that they quote: `> 12 | `, `E   `, `+`, `a.js:3:`. */
const GUTTER = /^(?:[>+|│:#-]|E\s|\d+|[^\s:]{1,300}?[:-]\d+[:-]|[^\s:]{1,300}:)\s*/;
const MAX_GUTTERS = 4;
const MIN_LETTERS = 4;
/** A line is known by its start, since a long one may have been cut short. */
const KNOWN_CHARS = 100;
const DIFF =
  /^diff --git .* "?b\/(.{1,500}?)"?\r?\n(?:(?:[ +\\@-]|index |new |old |deleted |similarity |rename |Binary ).*(?:\r?\n|$))*/gm;

/**
 * Takes the files that the user has ignored or excluded out of what programs print: their diffs, their names, and
 * the lines that a stack trace or `cat` quotes. Only files that the text or its `cause` names are looked for.
 */
export async function withhold(sources: Sources, output: string, cause = ''): Promise<string> {
  const { workspace } = sources;
  const inDiffs = await workspace.withheld([...output.matchAll(DIFF)].map(([, path = '']) => path));
  const text = output.replace(DIFF, (diff, path: string) => (inDiffs.has(path) ? LEFT_OUT.diff : diff));
  const { names, files } = await privateNamesIn(workspace, `${cause}\n${text}`);
  if (files.size + names.size === 0) return text;
  const privateLines = await linesOf(sources, [...files].slice(0, MAX_FILES));
  const unquoted = text.replace(/.+/g, (line) => withoutQuote(line, privateLines));
  return [...names]
    .filter((name) => name.includes(' '))
    .reduce((rest, name) => rest.replaceAll(name, LEFT_OUT.name), unquoted)
    .replace(PATH_WORD, (word) => (names.has(word) ? LEFT_OUT.name : word));
}

function withoutQuote(line: string, privateLines: Set<string>): string {
  let rest = line.trim();
  for (let gutters = 0; rest && gutters <= MAX_GUTTERS; gutters++) {
    if (privateLines.has(rest.slice(0, KNOWN_CHARS)))
      return line.trimEnd().slice(0, -rest.length) + LEFT_OUT.line;
    rest = rest.replace(GUTTER, '');
  }
  return line;
}

/** A line such as `}` or `end` is any file's. */
async function linesOf({ workspace, redactor }: Sources, files: string[]): Promise<Set<string>> {
  const lines = new Set<string>();
  for (const file of files) {
    const text = (await workspace.readText(file).catch(() => undefined))?.text ?? '';
    // The output may have been masked already.
    for (const line of `${text}\n${await redactor.mask(text)}`.split('\n')) {
      if (line.replace(/[^\p{L}\p{N}]+/gu, '').length >= MIN_LETTERS)
        lines.add(line.trim().slice(0, KNOWN_CHARS));
    }
  }
  return lines;
}
