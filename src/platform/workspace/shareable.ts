import { FreeCodeError } from '../../domain/errors';
import { isExcluded } from '../../domain/exclusions';
import type { Fact } from '../../domain/memory';
import type { Location, Workspace } from '../../domain/workspace';

/** The workspace as one task's model may know it: what the user has excluded counts as ignored. */
export function excluding(workspace: Workspace, excluded: () => string[]): Workspace {
  return {
    ...workspace,
    withheld: async (paths) =>
      new Set([
        ...(await workspace.withheld(paths)),
        ...paths.filter((path) => isExcluded(excluded(), path)),
      ]),
    listFiles: async () => (await workspace.listFiles()).filter((path) => !isExcluded(excluded(), path)),
    search: (query, signal) =>
      workspace.search({ ...query, excluded: [...(query.excluded ?? []), ...excluded()] }, signal),
  };
}

/** A copy of the project obeys the project's ignore rules as they are now, besides those that came with it. */
export function obeying(copy: Workspace, project: Workspace): Workspace {
  return {
    ...copy,
    withheld: async (paths) => new Set([...(await copy.withheld(paths)), ...(await project.withheld(paths))]),
    async listFiles() {
      const files = await copy.listFiles();
      const withheld = await project.withheld(files);
      return files.filter((path) => !withheld.has(path));
    },
    search: async (query, signal) => shareable(project, await copy.search(query, signal)),
  };
}

/** Those of `items` whose file a model may hear of. */
export async function shareable<T extends { path: string }>(workspace: Workspace, items: T[]): Promise<T[]> {
  const withheld = await workspace.withheld(items.map(({ path }) => path));
  return items.filter(({ path }) => !withheld.has(path));
}

/** A remembered fact goes with the files that it speaks of. */
export async function shareableFacts<T extends Fact>(workspace: Workspace, facts: T[]): Promise<T[]> {
  const withheld = await workspace.withheld(facts.flatMap(({ files }) => Object.keys(files)));
  return facts.filter(({ files }) => !Object.keys(files).some((path) => withheld.has(path)));
}

/** Like `locate`, but throws `private` for what the user has ignored or excluded. */
export async function locateShareable(workspace: Workspace, given: string): Promise<Location> {
  const location = await workspace.locate(given);
  if ((await shareable(workspace, [location])).length > 0) return location;
  throw new FreeCodeError('private', `The user keeps ${given} private, so it is never read or changed.`);
}
