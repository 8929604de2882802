import type { FileChange } from '../../domain/changes';
import type { Workspace } from '../../domain/workspace';
import type { Problem } from './problem';

export type Files = Pick<Workspace, 'listFiles' | 'readText' | 'stat'>;

/** What these changes, which are written, have brought into the project. */
export async function newProblems(changes: FileChange[], _files: Files): Promise<Problem[]> {
  return changes.flatMap(({ path, after }) => {
    const line = (after ?? '').split('\n').findIndex((text) => /^(<{7}|>{7}) /.test(text)) + 1;
    return line > 0 ? { kind: 'conflict' as const, path, line, message: 'A conflict marker is left.' } : [];
  });
}
