import type { WorkspaceRoot } from '../../domain/workspace';
import { hashOf } from '../../platform/hash';
import { withPauses } from '../../platform/pauses';
import type { Disk } from './disk';
import type { Survey } from './survey';

/**
 * The same for the same files wherever they lie, committed or not, so it holds from a sandbox to the project and
 * across a commit. `also` are files that count even if git ignores them.
 */
export async function fingerprintOf(
  survey: Survey,
  also: string[],
  disk: Disk,
  roots: readonly WorkspaceRoot[],
): Promise<string> {
  const files = new Map(survey.clean);
  for await (const file of withPauses([...survey.loose, ...also.filter((each) => !files.has(each))])) {
    const seen = disk.see(file);
    if (seen)
      files.set(file, { blob: seen.blob ?? seen.stamp, executable: !seen.link && (seen.mode & 0o100) !== 0 });
  }
  const start = roots.length === 1 ? (roots[0]?.folder.length ?? 0) : 0;
  const lines = [...files].map(
    ([file, { blob, executable }]) => `${file.slice(start)}\0${blob}${executable ? '*' : ''}`,
  );
  return hashOf(lines.sort().join('\n'));
}
