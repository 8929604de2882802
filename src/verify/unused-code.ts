import type { FileChange } from '../domain/changes';
import { isCodePath } from '../domain/code-paths';
import { hunksBetween, splitLines } from '../edits/lines';
import { escapeRegExp } from '../platform/regexp';
import { grammarOf, type SyntaxNode, withSyntaxTree } from '../platform/syntax';

const DEFINITION =
  /^[ \t]*(?:(?:export|default|async|pub(?:\(\w+\))?|static|public|private|internal) +)*(?:def +(?:self\.)?|function[ *]+|func +(?:\([^)]*\) *)?|fn +|class +|(?:const|let|var) +|(?:module\.)?exports\.|^(?=\w+(?::[^=\n]+)? *=[^=]))([A-Za-z_$][\w$]*)/gm;
const EXPORT_LIST =
  /(?:module\.exports *= *|export *)\{[^}]*\}|__all__ *\+?= *[[(][^\])]*[\])]|^(?:module\.)?exports\.[\w$]+ *= *[\w$]+;?$/gm;
/** A task in such words may well be done by a new function that only its users call. */
const ASKS_FOR_NEW_CODE =
  /\b(?:add(?!\w| (?:an? |the |some )?(?:\w+ )?tests?\b|\()|implement|create|provide|introduce|expose|offer|support|new|need|want|missing|lacks?|there is no|write(?! (?:an? )?(?:\w+ )?tests?\b))/i;

const timesIn = (text: string, name: string) =>
  text.match(new RegExp(`(?<![\\w$])${escapeRegExp(name)}(?![\\w$])`, 'g'))?.length ?? 0;

/** In a fix: the names that the edits define, that no source uses and that the task does not ask for. They fix nothing. */
export function unusedDefinitions(sources: FileChange[], goal: string): string[] {
  if (ASKS_FOR_NEW_CODE.test(goal)) return [];
  const code = sources.filter(({ path }) => isCodePath(path));
  const before = code.map((change) => change.before ?? '').join('\n');
  const after = code
    .map((change) => change.after ?? '')
    .join('\n')
    .replace(EXPORT_LIST, '');
  const defined = new Set(Array.from(after.matchAll(DEFINITION), ([, name = '']) => name));
  return [...defined].filter(
    (name) =>
      !/^__.*__$/.test(name) &&
      timesIn(before, name) + timesIn(goal, name) === 0 &&
      timesIn(after, name) === 1,
  );
}

export const namedIn = (text: string, names: string[]) => names.filter((name) => timesIn(text, name) > 0);

function codeIn(node: SyntaxNode): string[] {
  if (node.type.includes('comment')) return [];
  const children = node.children.filter((child) => child !== null);
  const isLeaf = children.length === 0 || /string|template/.test(node.type);
  return isLeaf ? [node.text] : [node.type, ...children.flatMap(codeIn), ')'];
}

/** Such a change does nothing, whatever a test that reads the source may find in it. */
export async function changesOnlyComments({ path, before, after }: FileChange): Promise<boolean> {
  const grammar = grammarOf(path);
  if (!grammar || before === null || after === null || !isCodePath(path)) return false;
  const [old, now] = [splitLines(before), splitLines(after)];
  const lines = hunksBetween(old, now).flatMap(({ from, to, newFrom, newTo }) => [
    ...old.slice(from, to),
    ...now.slice(newFrom, newTo),
  ]);
  if (!lines.some((line) => /#|\/[/*]|--|^\s*\*/.test(line))) return false;
  const [had, has] = await Promise.all(
    [before, after].map((text) => withSyntaxTree(grammar, text, (root) => codeIn(root).join('\0'))),
  );
  return had === has;
}
