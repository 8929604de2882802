import fs from 'node:fs';
import path from 'node:path';
import { z } from 'zod';
import { relativeInside } from '../../platform/workspace/locate';
import { isCache } from './ignored';
import { type Mirror, realPathOf } from './mirror';

const names = z.record(z.string(), z.unknown()).optional();
const packageManifest = z.object({ dependencies: names, peerDependencies: names });

/**
 * Gives the sandbox its own node_modules folders, with a link for each installed package. The links of a
 * workspace lead to the sandbox's packages. Returns the leaks.
 */
export function shareNodeModules(mirror: Mirror, folders: string[]): string[] {
  const ownPackages = new Set<string>();
  const installed: string[] = [];
  const nameOf = (entry: string) => entry.slice(entry.lastIndexOf('node_modules/') + 'node_modules/'.length);

  function share(folder: string): void {
    for (const child of mirror.entries(folder)) {
      const entry = `${folder}/${child.name}`;
      if (isCache(child.name)) continue;
      if (child.isDirectory() && /^(@|\.bin$)/.test(child.name)) {
        share(entry);
        continue;
      }
      if (child.isSymbolicLink()) mirror.relink(entry);
      else mirror.share(entry);
      const inRepository =
        child.isSymbolicLink() && relativeInside(mirror.top, realPathOf(mirror.real(entry)));
      if (typeof inRepository === 'string' && !inRepository.includes('node_modules/'))
        ownPackages.add(nameOf(entry));
      else installed.push(entry);
    }
  }

  for (const folder of folders) share(folder);
  if (ownPackages.size === 0) return [];
  // Node resolves an installed package's imports from its real folder, where the links lead to the real tree.
  return installed.flatMap((entry) =>
    dependenciesOf(mirror.real(entry))
      .filter((name) => ownPackages.has(name) && !fs.existsSync(mirror.real(`${entry}/node_modules/${name}`)))
      .map((name) => `The installed package ${nameOf(entry)} loads ${name} from the real folder.`),
  );
}

function dependenciesOf(folder: string): string[] {
  try {
    const manifest = packageManifest.parse(
      JSON.parse(fs.readFileSync(path.join(folder, 'package.json'), 'utf8')),
    );
    return Object.keys({ ...manifest.dependencies, ...manifest.peerDependencies });
  } catch {
    return [];
  }
}
