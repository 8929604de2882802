import path from 'node:path';
import { shareableProblems } from '../../agent/prompt/problems';
import { defaultTerms, MAX_BACKLOG } from '../../domain/backlog';
import { isCodePath } from '../../domain/code-paths';
import { FreeCodeError } from '../../domain/errors';
import { groupBy } from '../../domain/groups';
import { listOf, mention } from '../../domain/phrases';
import type { Editor, Workspace } from '../../domain/workspace';
import { newId } from '../../platform/hash';
import { placeIn } from '../../platform/workspace/locate';
import { shareable } from '../../platform/workspace/shareable';
import { isTestName } from '../../verify/checks/failure-names';
import type { Workshop } from './workshop';

const TODO =
  /(?:\/\/|#|\/\*|^\s*\*|--|<!--)\s*(?:TODO|FIXME)\b(?:\([^)]*\))?[:\s-]*(.*?)\s*(?:\*\/|-->)?\s*$/;
const NOT_OWN = /(^|\/)(vendor|third[_-]party|node_modules|dist)\/|\.min\./;
const LEAST_WORDS = 3;
const MORE_LINES = 4;
const NAMED_PROBLEMS = 10;

/** One task for each file with errors or warnings. */
export async function fromProblems(workspace: Workspace, editor?: Editor): Promise<string[]> {
  if (!editor) throw new FreeCodeError('usage', 'Only the editor has a Problems view.');
  return [...groupBy(await shareableProblems({ workspace, editor }), ({ path }) => path).values()].map(
    (problems) =>
      problems
        .slice(0, NAMED_PROBLEMS)
        .map(({ path, line, message }) => `Fix ${mention(path)}:${line} ${message}`)
        .join('\n'),
  );
}

/** The words of the lines on which the comment in the first one goes on, up to the end of its sentence. */
function restOfComment([first = '', next = '', ...later]: string[]): string[] {
  const words = /^\s*(?:\/\/|#|\*|--)\s+(?!TODO|FIXME|@)(.*[^\s/])\s*$/.exec(next)?.[1];
  return words && !/[.!?]\s*$|\*\//.test(first) ? [words, ...restOfComment([next, ...later])] : [];
}

/** One task for each comment that says what to do. */
export async function fromTodos(workspace: Workspace, signal: AbortSignal): Promise<string[]> {
  const query = { pattern: 'TODO|FIXME', regex: true, caseSensitive: true, limit: 10 * MAX_BACKLOG };
  const tasks: string[] = [];
  for (const { path, line, text } of await shareable(workspace, await workspace.search(query, signal))) {
    const start = isCodePath(path) && !NOT_OWN.test(path) ? TODO.exec(text)?.[1] : undefined;
    if (start === undefined) continue;
    const lines = (await workspace.readText(path))?.text.split(/\r?\n/, line + MORE_LINES) ?? [];
    const words = [start, ...restOfComment(lines.slice(line - 1))].join(' ').trim();
    if (words.split(/\s+/).length >= LEAST_WORDS)
      tasks.push(
        `${words}\nThat is the comment at ${mention(path)}:${line}. Do what it asks, and remove it.`,
      );
  }
  return tasks;
}

/** Runs the tests in a sandbox. The failures of one file mostly have one cause, and are one task. */
export async function fromFailingTests(
  workshop: Workshop,
  excluded: string[],
  signal: AbortSignal,
): Promise<string[]> {
  const id = newId();
  const { runs, roots } = await workshop
    .visit({ id, excluded }, defaultTerms(1), signal, async ({ open, advance }) => {
      await open.runner.write('Fix the failing tests.');
      await advance();
      return { runs: await open.verification.currentRuns(), roots: open.copy.workspace.roots };
    })
    .finally(() => workshop.clear(id, { wholly: true }));
  if (!runs.some(({ outcome }) => outcome === 'passed' || outcome === 'failed'))
    throw new FreeCodeError('unavailable', 'No tests ran to their end. Name a command in checks.commands.');
  const failures = runs.flatMap(({ failures, files, check }) =>
    failures.map((name) => {
      const file = files?.[name] && path.resolve(roots[0]?.folder ?? '', check.folder, files[name]);
      return { name, file: file ? placeIn(roots, file)?.path : undefined };
    }),
  );
  return [...groupBy(failures, ({ name, file }) => file ?? name).values()].map((group) => {
    const names = listOf(
      group.map(({ name }) => (isTestName(name) ? `"${name}"` : name)),
      5,
    );
    return `Fix the failing ${group.length > 1 ? 'tests' : 'test'}${group[0]?.file ? ` in ${group[0].file}` : ''}: ${names}`;
  });
}
