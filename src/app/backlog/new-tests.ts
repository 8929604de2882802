import type { FileChange } from '../../domain/changes';
import { isCodePath } from '../../domain/code-paths';
import { isTestPath } from '../../domain/test-paths';
import type { Workspace } from '../../domain/workspace';
import { mergeText } from '../../edits/merge';
import { mergeAdditions } from '../../edits/merge-additions';

/** Tasks mostly add their tests at the end of a file. That is no clash: this task's go after those that came first. */
export function afterNewerTests(workspace: Workspace, files: FileChange[]): Promise<FileChange[]> {
  const moveOn = async (file: FileChange) => {
    const { path, before, after, binary } = file;
    if (binary || before === null || after === null || !isTestPath(path) || !isCodePath(path)) return file;
    const current = (await workspace.readText(path))?.text;
    if (current === undefined || mergeText(before, current, after) !== undefined) return file;
    const merged = mergeAdditions(before, current, after);
    return merged === undefined ? file : { ...file, before: current, after: merged };
  };
  return Promise.all(files.map(moveOn));
}
