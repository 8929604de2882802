import { realpath } from 'node:fs/promises';
import { homedir } from 'node:os';
import path from 'node:path';
import type { Environment } from '../../domain/runtime';
import type { WorkspaceRoot } from '../../domain/workspace';
import { unlessMissing } from '../private-files';
import { relativeInside } from './locate';

/** A drive as macOS, Linux and WSL mount it. */
const MOUNTED_DRIVE = /^\/(Volumes\/[^/]+|mnt\/[a-z]|(run\/)?media\/[^/]+\/[^/]+)$/;

/** Says which root is much more than a project, and why. */
export async function tooBroadRoot(
  roots: readonly WorkspaceRoot[],
  env: Environment,
): Promise<string | undefined> {
  const named = [env.HOME, env.USERPROFILE].filter((home) => home !== undefined);
  const homes = await Promise.all(
    (named.length > 0 ? named : [homedir()]).map((home) => unlessMissing(realpath(home))),
  );
  for (const { folder } of roots) {
    if (path.dirname(folder) === folder || MOUNTED_DRIVE.test(folder))
      return `${folder} is the root of a drive.`;
    const inside = homes.map((home) => home && relativeInside(folder, home));
    if (inside.includes('')) return `${folder} is your home folder.`;
    if (inside.some(Boolean)) return `${folder} holds your home folder.`;
  }
  return undefined;
}
