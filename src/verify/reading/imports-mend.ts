import type { FileChange } from '../../domain/changes';
import type { Files } from './problems';

export async function mendImports(
  _changes: FileChange[],
  _files: Files,
): Promise<{ path: string; after: string }[]> {
  return [];
}
