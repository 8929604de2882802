import { posix } from 'node:path';
import type { FileChange } from '../../domain/changes';
import { isTestPath } from '../../domain/test-paths';
import { touchesCheckConfiguration } from './check-configuration';

/** The change is to the tests' side, so it stays in place when they run without the task's source edits. */
export function belongsToTests({ path, before, after }: FileChange): boolean {
  return isTestPath(path) || touchesCheckConfiguration(posix.basename(path), before ?? '', after ?? '');
}
