import type { FileChange } from '../../domain/changes';
import { isTestPath } from '../../domain/test-paths';

export const belongsToTests = ({ path }: FileChange) => isTestPath(path);
