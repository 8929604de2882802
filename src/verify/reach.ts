import { holdsCode } from '../domain/code-paths';
import type { ChangedLines } from '../domain/context';
import { isConclusive } from './checks/runs';
import { type Observation, observed } from './observations';

const ONLY_TYPES = /\.(d\.[cm]?ts|pyi)$/;

export interface Reach {
  /** The changed files that a check has read. */
  reached: string[];
  /** Those that a check has loaded or compiled for certain. */
  loaded: string[];
  /** Changed code that no check ran. Without `lines`, none came near the file. */
  unrun: { path: string; lines?: number[] }[];
}

/** What was measured counts before what the imports suggest. */
export function reachOf(observations: readonly Observation[], sources: ChangedLines[]): Reach {
  const runs = observed(observations, 'ran').filter(
    ({ finding }) => isConclusive(finding.run) || finding.run.ran,
  );
  const inPage = observed(observations, 'page').flatMap(({ reaches }) => reaches);
  // A proof has run the only changed file, by whatever way.
  const isProvedAlone = sources.length === 1 && observed(observations, 'proof').length > 0;
  const reach: Reach = { reached: [], loaded: [], unrun: [] };
  for (const { path, lines } of sources) {
    const measured = runs.flatMap(({ finding }) => finding.coverage?.[path] ?? []);
    const unmeasured = runs.filter(
      ({ finding, reaches }) => !finding.coverage?.[path] && reaches.includes(path),
    );
    const isCompiled = runs.some(
      ({ compiled, finding }) => compiled.includes(path) && finding.run.outcome === 'passed',
    );
    if (isCompiled || measured.some(({ loaded }) => loaded)) reach.loaded.push(path);
    if (reach.loaded.includes(path) || unmeasured.length > 0 || inPage.includes(path))
      reach.reached.push(path);
    const mayHaveRun = unmeasured.some(({ finding }) => finding.run.check.kind === 'test');
    const canRun = holdsCode(path) && !ONLY_TYPES.test(path) && lines.length > 0;
    if (mayHaveRun || inPage.includes(path) || !canRun) continue;
    const loadedBy = measured.filter(({ loaded }) => loaded);
    const never = lines.filter((line) => loadedBy.every(({ unrun }) => unrun.includes(line)));
    if (loadedBy.length > 0 && never.length > 0) reach.unrun.push({ path, lines: never });
    if (loadedBy.length === 0 && !isProvedAlone) reach.unrun.push({ path });
  }
  return reach;
}
