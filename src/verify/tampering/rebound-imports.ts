import { posix } from 'node:path';
import { type Module, WHOLE } from '../reading/module';
import { languageOf } from '../reading/sources';
import type { Spelling } from './outline';
import type { FileHistory } from './renames';

const STAND_IN = /mock|fake|stub/i;

const lastWord = (name: string) =>
  name
    .replace(/(\/(index|__init__))?(\.([cm]?[jt]sx?|py))?$/, '')
    .split(/[./]/)
    .at(-1) ?? '';

const bindingsOf = ({ imports }: Module) =>
  new Map(
    imports.flatMap(({ specifier, names }) => names.map((name) => [name.local, { ...name, specifier }])),
  );

/** The specifier of an import by which the old tests now run other code than before. */
export async function reboundImport(
  test: FileHistory,
  histories: FileHistory[],
  spell: Spelling,
): Promise<string | undefined> {
  const read = (path: string, text: string | null) => languageOf(path)?.read(text ?? '', path);
  const [old, now] = [await read(test.from, test.before), await read(test.path, test.after)];
  if (!old || !now) return undefined;
  const written = (specifier: string, side: 'from' | 'path') =>
    histories.find((history) => history !== test && lastWord(history[side]) === lastWord(specifier));
  const current = bindingsOf(now);
  for (const [local, was] of bindingsOf(old)) {
    const is = local && was.uses.some(({ isType }) => !isType) ? current.get(local) : undefined;
    if (!is) continue;
    const isNamed = ![was.imported, is.imported].some((name) => name === WHOLE || name === 'default');
    if (isNamed && spell(was.imported) !== spell(is.imported)) return is.specifier;
    if (posix.normalize(was.specifier) === posix.normalize(is.specifier)) continue;
    const [source, target] = [written(was.specifier, 'from'), written(is.specifier, 'path')];
    const hasMoved = source !== undefined && source.before !== null;
    if (
      !hasMoved &&
      (target?.before === null || (STAND_IN.test(is.specifier) && !STAND_IN.test(was.specifier)))
    )
      return is.specifier;
  }
  const lines = test.after?.split('\n') ?? [];
  const isForEffect = ({ line }: { line: number }) =>
    /^(import ['"]|require\([^)]*\);?$)/.test(lines[line - 1] ?? '');
  return now.imports.filter(isForEffect).find(({ specifier }) => written(specifier, 'path')?.before === null)
    ?.specifier;
}
