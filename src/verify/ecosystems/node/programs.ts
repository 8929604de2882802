import { existsSync } from 'node:fs';
import path from 'node:path';
import { lineage, type Machine, type ProjectFolder } from '../../checks/project-folder';
import { textAt } from '../shared/records';
import { readManifest } from './package-json';

const PACKAGES: Record<string, string> = { biome: '@biomejs/biome', tsc: 'typescript', _mocha: 'mocha' };

/** The way from the project to something in its own node_modules, or in that of its workspace. */
export function installedPath(project: ProjectFolder, name: string): string | undefined {
  const depth = lineage(project).findIndex(({ absolute }) =>
    existsSync(path.join(absolute, 'node_modules', name)),
  );
  return depth < 0 ? undefined : `${'../'.repeat(depth)}node_modules/${name}`;
}

export async function installedManifest(project: ProjectFolder, name: string) {
  const folder = installedPath(project, name);
  return readManifest(folder ? await textAt(path.join(project.absolute, folder, 'package.json')) : '');
}

/** The words that start a package's program without a package manager, which is slow to start and may install it. */
export async function installedProgram(
  project: ProjectFolder,
  machine: Machine,
  name: string,
): Promise<string[] | undefined> {
  const link = installedPath(project, `.bin/${name}`);
  if (!link || !machine.windows) return link ? [link] : undefined;
  // The program's batch file would have cmd.exe read the arguments once more.
  const owner = PACKAGES[name] ?? name;
  const { bin } = await installedManifest(project, owner);
  const script: unknown = typeof bin === 'string' ? bin : Reflect.get(Object(bin), name);
  const folder = installedPath(project, owner);
  return folder && typeof script === 'string'
    ? ['node', path.posix.join(folder, script)]
    : ['npx', '--no', '--', name];
}
