import { isDeepStrictEqual } from 'node:util';
import type { FileChange } from '../../domain/changes';
import { isTestPath } from '../../domain/test-paths';
import { readManifest } from '../ecosystems/node/package-json';
import { altersCheckConfiguration } from './check-configuration';

/** The change is to the tests' side, so it stays in place when they run without the task's source edits. */
export function belongsToTests({ path, before, after }: FileChange): boolean {
  const name = path.slice(path.lastIndexOf('/') + 1);
  if (isTestPath(path) || altersCheckConfiguration(name, before ?? '', after ?? '')) return true;
  const scripts = (text: string | null) => readManifest(text ?? '').scripts.test;
  return name === 'package.json' && !isDeepStrictEqual(scripts(before), scripts(after));
}
