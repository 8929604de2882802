import { posix } from 'node:path';
import type { FileChange } from '../../domain/changes';
import { isTestPath } from '../../domain/test-paths';
import { MAX_PARSED_CHARS } from '../../edits/syntax/faults';
import { grammarOf, type SyntaxNode, withSyntaxTree } from '../../platform/syntax';
import type { Spelling } from './outline';

/** One file before and after the task, under whichever names it had. */
export interface FileHistory {
  from: string;
  path: string;
  before: string | null;
  after: string | null;
  isBinary: boolean;
}

const NAME_TYPES = [
  'identifier',
  'property_identifier',
  'field_identifier',
  'type_identifier',
  'constant',
  'name',
];
const DECLARATION =
  /declarat|definition|_item$|_spec$|signature|parameter|variant|^(method|class|module|pair|assignment\w*)$/;
/** A runner finds these by name, so another name is another thing. */
const KNOWN_BY_NAME = /^(test|setup|teardown|before|after|pytest|example|disabled_|init$)|test(s|case)?$/i;

const stemOf = (path: string) => path.replace(/(\/(index|__init__|mod))?\.\w+$/, '');
const linesOf = (text: string | null) =>
  new Set(
    (text ?? '')
      .split('\n')
      .map((line) => line.trim())
      .filter(Boolean),
  );

function sharedShare(before: string | null, after: string | null): number {
  const [old, now] = [linesOf(before), linesOf(after)];
  return [...old].filter((line) => now.has(line)).length / Math.max(1, old.size, now.size);
}

/** Joins a file that went with the one that took its place, also where the move was a deletion and a creation. */
export function historiesOf(changes: FileChange[]): FileHistory[] {
  const gone = new Set(changes.filter(({ after }) => after === null));
  const origins = new Map<FileChange, FileChange>();
  const likenesses = [
    (old: FileChange, now: FileChange) => now.movedFrom === old.path,
    (old: FileChange, now: FileChange) =>
      isTestPath(old.path) === isTestPath(now.path) && sharedShare(old.before, now.after) > 0.5,
    (old: FileChange, now: FileChange) =>
      isTestPath(old.path) === isTestPath(now.path) &&
      posix.basename(stemOf(old.path)) === posix.basename(stemOf(now.path)),
  ];
  for (const alike of likenesses) {
    for (const change of changes.filter((each) => each.before === null && !origins.has(each))) {
      const origin = [...gone].find((old) => alike(old, change));
      if (origin) origins.set(change, origin);
      if (origin) gone.delete(origin);
    }
  }
  return changes
    .filter((change) => change.after !== null || gone.has(change))
    .map((change) => {
      const { path: from, before } = origins.get(change) ?? change;
      const plain = (text: string | null) => text?.replace(/^\uFEFF/, '').replaceAll('\r\n', '\n') ?? null;
      return {
        from,
        path: change.path,
        before: plain(before),
        after: plain(change.after),
        isBinary: change.binary !== undefined,
      };
    });
}

function declares(node: SyntaxNode): boolean {
  const isMember =
    node.parent?.lastChild?.id === node.id &&
    /^(member_expression|attribute|variable_name)$/.test(node.parent.type);
  const target = isMember ? node.parent : node;
  const owner = target?.parent;
  if (!owner || !(DECLARATION.test(owner.type) || owner.type === 'expression_list')) return false;
  if (owner.type === 'expression_list') return owner.nextSibling?.type === ':=';
  return (
    /parameters$/.test(owner.type) ||
    ['name', 'left', 'key', 'pattern', 'declarator', 'property'].some(
      (field) => owner.childForFieldName(field)?.id === target.id,
    )
  );
}

/** In the order of the text. */
async function declaredIn(path: string, text: string | null): Promise<Set<string>> {
  if (!text || text.length > MAX_PARSED_CHARS) return new Set();
  const grammar = grammarOf(path);
  if (!grammar)
    return new Set(text.match(/(?<=\b(?:fun|func|defp?|fn|class|object|struct|va[lr]|let) )\w+/g));
  return withSyntaxTree(
    grammar,
    text,
    (root) =>
      new Set(
        root.descendantsOfType(NAME_TYPES).flatMap((node) => (node && declares(node) ? node.text : [])),
      ),
  );
}

function counted(text: string | null): Map<string, number> {
  const counts = new Map<string, number>();
  for (const word of text?.match(/[\p{L}\p{N}_]+/gu) ?? []) counts.set(word, (counts.get(word) ?? 0) + 1);
  return counts;
}

/** The names and files that the task has given another name, as far as a test follows suit. */
export class Renames {
  private readonly declared = new Map<FileHistory, Promise<Set<string>[]>>();

  constructor(private readonly histories: FileHistory[]) {}

  /** How to spell the tokens of a test's old and new version, so that a rename leaves them equal. */
  async spellings(test: FileHistory): Promise<[Spelling, Spelling]> {
    const names = await this.namesFor(test);
    const moves = this.histories.filter(({ from, path }) => from !== path);
    const rename = (word: string) => names.get(word) ?? word;
    const spelling = (home: string) => (token: string) => {
      if (/^"node:\w/.test(token)) return token.replace('node:', '');
      if (/^"\.\.?\//.test(token)) {
        const place = posix.join(posix.dirname(home), token.slice(1));
        const move = moves.find(({ from, path }) =>
          [from, path].some((each) => [place, stemOf(place)].includes(stemOf(each))),
        );
        return `"/${move?.path ?? place}`;
      }
      if (token.startsWith('"') && !/^"[\w./-]+$/.test(token)) return token;
      const move =
        token.startsWith('"') &&
        /[./]/.test(token) &&
        moves.find(({ from, path }) =>
          [from, path].some((each) => `/${each}`.endsWith(`/${token.slice(1)}`)),
        );
      return move ? `"/${move.path}` : token.replace(/[\p{L}\p{N}_]+/gu, rename);
    };
    return [spelling(test.from), spelling(test.path)];
  }

  private async namesFor(test: FileHistory): Promise<Map<string, string>> {
    const [old, now] = [counted(test.before), counted(test.after)];
    const growth = (word: string) => (now.get(word) ?? 0) - (old.get(word) ?? 0);
    const names = new Map<string, string>();
    if (![...old.keys()].some((word) => growth(word) < 0)) return names;
    for (const history of this.histories) {
      const { from, path, before, after } = history;
      if (before === null || after === null || history.isBinary) continue;
      const [oldStem = '', newStem = ''] = [from, path].map((each) => posix.basename(stemOf(each)));
      if (oldStem !== newStem && growth(oldStem) < 0 && growth(newStem) > 0) names.set(oldStem, newStem);
      const known =
        this.declared.get(history) ?? Promise.all([declaredIn(from, before), declaredIn(path, after)]);
      this.declared.set(history, known);
      const [had = new Set<string>(), has = new Set<string>()] = await known;
      const isFree = (name: string) => !isTestPath(path) || !KNOWN_BY_NAME.test(name);
      const gone = [...had].filter(
        (name) => !has.has(name) && growth(name) < 0 && isFree(name) && !names.has(name),
      );
      const came = [...has].filter(
        (name) => !had.has(name) && growth(name) > 0 && isFree(name) && (history !== test || !old.has(name)),
      );
      for (const name of gone) {
        const fitting = came.findIndex((each) => growth(each) === -growth(name));
        const [next] = came.splice(Math.max(0, fitting), 1);
        if (next) names.set(name, next);
      }
    }
    return names;
  }
}
