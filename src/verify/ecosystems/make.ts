import { escapeRegExp } from '../../platform/regexp';
import type { Detector, ProjectFolder } from '../checks/project-folder';
import type { Ecosystem } from './ecosystem';
import { reachesOut } from './shared/side-effects';

const FILES = { make: ['GNUmakefile', 'makefile', 'Makefile'], just: ['justfile', 'Justfile', '.justfile'] };

/** The commands of a target and of those that it needs. Undefined if there is no such target. */
export async function recipeOf(
  project: ProjectFolder,
  target: string,
  tool: keyof typeof FILES,
): Promise<string | undefined> {
  const file = FILES[tool].find(project.has);
  const text = file ? (await project.read(file)).replaceAll('\r', '') : '';
  const targets = new Set([target]);
  const recipes: string[] = [];
  for (const name of targets) {
    const rule = new RegExp(`^@?${escapeRegExp(name)}(?: [^:=\\n]*)?:(?!=)(.*)((?:\\n[ \\t].*)*)`, 'm');
    const [, needs, recipe] = rule.exec(text) ?? [];
    for (const needed of needs?.match(/[\w./-]+/g) ?? []) targets.add(needed);
    if (recipe !== undefined) recipes.push(recipe);
  }
  return recipes.length > 0 ? recipes.join('\n') : undefined;
}

const detect: Detector = async (project) => {
  for (const target of ['test', 'tests', 'check']) {
    const recipe = await recipeOf(project, target, 'make');
    if (recipe !== undefined && !reachesOut(recipe)) return [{ kind: 'test', command: `make ${target}` }];
  }
  return [];
};

export const make: Ecosystem = {
  name: 'make',
  manifests: /^(GNUm|m|M)akefile$/,
  sources: /./,
  detect,
  lastResort: true,
  readers: [],
};
