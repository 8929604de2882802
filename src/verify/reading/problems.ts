import type { FileChange } from '../../domain/changes';
import { withFullStop } from '../../domain/phrases';
import { isSecretFile } from '../../domain/secret-files';
import { isSpecimen, newSyntaxFault } from '../../edits/syntax/faults';
import { conflictMarkerLine } from './conflict-markers';
import type { Problem } from './problem';
import { type Files, type Versions, versionsOf } from './project-version';
import { languageOf, sourceAt } from './sources';
import { undefinedNames } from './undefined-names';
import { possibleImporters, unresolvedImports } from './unresolved-imports';

export type { Files };

/** Code in these is an excerpt, or is whole only in the place that it is copied to. */
const EXCERPTS = /(^|\/)((templates?|blueprints?|skeleton)([_-][^/]*)?|[^/]*[_-]templates?|[^/]*\{\{[^/]*)\//;

/** The changes whose text can be read, each with the path that its file had. */
export const readable = (changes: FileChange[]): (FileChange & { after: string; origin: string })[] =>
  changes.flatMap((change) => {
    const { path, after, binary, movedFrom } = change;
    return after === null || binary || isSecretFile(path)
      ? []
      : { ...change, after, origin: movedFrom ?? path };
  });

/** Of a file that was there, only what is new is reported, so its being an excerpt does no harm. */
export const isWholeProgram = (path: string, { before }: Versions): boolean =>
  !isSpecimen(path) && (before.paths.has(path) || !EXCERPTS.test(path));

async function textProblem(path: string, before: string | null, after: string): Promise<Problem | undefined> {
  const line = await conflictMarkerLine(path, before ?? '', after);
  if (line !== undefined) return { kind: 'conflict', path, line, message: 'A conflict marker is left.' };
  const fault = await newSyntaxFault(path, before, after);
  return (
    fault && {
      kind: 'syntax',
      path,
      line: fault.scriptLine ?? fault.line,
      message: `Syntax error: ${withFullStop(fault.reason)}`,
    }
  );
}

async function codeProblems(path: string, origin: string, versions: Versions): Promise<Problem[]> {
  const source = isWholeProgram(path, versions) ? await sourceAt(versions.after, path) : undefined;
  if (!source) return [];
  const problems = await unresolvedImports(source, origin, versions);
  if (languageOf(path)?.compiled) return problems;
  for (const [name, [first]] of await undefinedNames(source, origin, versions)) {
    problems.push({ kind: 'name', path, line: first?.line ?? 1, message: `"${name}" is not defined.` });
  }
  return problems.sort((a, b) => a.line - b.line);
}

/** What these changes, which are written, have brought into the project. */
export async function newProblems(changes: FileChange[], files: Files): Promise<Problem[]> {
  const versions = await versionsOf(changes, files);
  const problems: Problem[] = [];
  for (const { path, origin, after } of readable(changes)) {
    const before = changes.find((change) => change.path === origin)?.before ?? null;
    const problem = await textProblem(path, before, after);
    problems.push(...(problem ? [problem] : await codeProblems(path, origin, versions)));
  }
  for (const path of await possibleImporters(changes, versions))
    problems.push(...(await codeProblems(path, path, versions)));
  return problems;
}
