import { createRequire } from 'node:module';

/** A file of dist/, found through the package's import map from the sources and the bundles alike. */
export function assetPath(name: string): string {
  return createRequire(__filename).resolve(`#assets/${name}`);
}
