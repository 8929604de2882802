import { isCodePath } from '../../domain/code-paths';
import { hunksBetween, splitLines } from '../lines';
import { linesOf } from '../merge';
import type { Versions } from './text';

/** Imports of one line. The first group holds the names that it binds. */
const IMPORTS = [
  /^import (?:type )?(.+) from ['"]/,
  /^(?:const|let|var) (.+?) = require\(/,
  /^from \S+ import (.+)/,
  /^(?:import |\t)"(?:[\w.-]+\/)*(\w+)"$/,
  /^(?:import|use) (?:static )?(?:[\w\\:.]+[\\:.](?=[A-Z{]|\w+;))?([^"'(]+)$/,
];

function namesBoundBy(line: string): string[] {
  const [names = ''] = IMPORTS.flatMap((form) => form.exec(line)?.[1] ?? []);
  return names.replace(/(#|\/\/).*|[\w.*]+ as |\btype |\.\w+/g, '').match(/\w+/g) ?? [];
}

const withoutImports = (lines: string[]) =>
  lines.filter((line) => namesBoundBy(line).length === 0).join('\n');

function usesIn(code: string, name: string): number {
  return code.match(new RegExp(`(?<![\\w.])${name}\\b`, 'g'))?.length ?? 0;
}

/** The imports that the change brought and that lines of `reverted` have come to use, and `original` with them. */
export function importsInUse(
  { path, original, written }: Versions,
  reverted: string,
): { lines: string[]; original: string } | undefined {
  if (!isCodePath(path)) return undefined;
  const [before, after, now] = [linesOf(original), linesOf(written), linesOf(reverted)];
  const [result, withEnds] = [splitLines(original), splitLines(written)];
  const kept: string[] = [];
  const bound = new Set([...before, ...now].flatMap(namesBoundBy));
  const [codeBefore, codeNow] = [withoutImports(before), withoutImports(now)];
  const isNeeded = (line = '') =>
    namesBoundBy(line).some((name) => !bound.has(name) && usesIn(codeNow, name) > usesIn(codeBefore, name));
  for (const { from, to, newFrom, newTo } of hunksBetween(before, after).toReversed()) {
    const needed = [...after.keys()].slice(newFrom, newTo).filter((at) => isNeeded(after[at]));
    const names = needed.flatMap((at) => namesBoundBy(after[at] ?? ''));
    // An import that gained a name stands for its earlier self.
    const isCovered = (line: string) => {
      const own = namesBoundBy(line);
      return own.length > 0 && own.every((name) => names.includes(name));
    };
    const staying = result.slice(from, to).filter((_, index) => !isCovered(before[from + index] ?? ''));
    result.splice(from, to - from, ...needed.map((at) => withEnds[at] ?? ''), ...staying);
    kept.unshift(...needed.map((at) => after[at] ?? ''));
  }
  return kept.length > 0 ? { lines: kept, original: result.join('') } : undefined;
}
