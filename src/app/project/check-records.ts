import type { Clock } from '../../domain/runtime';
import type { CachedRuns, ProjectDatabase } from '../../storage/project-database';
import { isConclusive, runOf } from '../../verify/checks/runs';
import type { CheckRecords } from '../../verify/ports';

/** Dependencies are not part of a tree's fingerprint, so a run on the same files is believed only this long. */
const CHECK_CACHE_MILLISECONDS = 15 * 60_000;
const KNOWN = 'known';

export function checkRecords(database: ProjectDatabase, folder: string, clock: Clock): CheckRecords {
  const runsOn = (tree: string, cached: CachedRuns | undefined) =>
    cached?.tree === tree && clock.now() - cached.at < CHECK_CACHE_MILLISECONDS ? cached.runs : [];
  return {
    knownFailures: async () => (await database.knownFailures.get(KNOWN)) ?? [],
    async markKnown(failures) {
      await database.knownFailures.update(KNOWN, (stored = []) => [...new Set([...stored, ...failures])]);
    },
    cachedRuns: async (tree) => runsOn(tree, await database.checkRuns.get(folder)),
    async cacheRuns(tree, runs) {
      await database.checkRuns.update(folder, (cached) => {
        const others = runsOn(tree, cached).filter(({ check }) => !runOf(runs, check));
        return { tree, at: clock.now(), runs: [...others, ...runs.filter(isConclusive)] };
      });
    },
  };
}
