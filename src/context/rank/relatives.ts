import { depthOf, folderOf, isManifest, nameOf, withoutExtension } from '../index/file-kinds';
import type { ProjectIndex } from '../index/project-index';
import type { Weights } from './weights';

export interface RankedFile {
  path: string;
  /** Log-odds that the task needs it. */
  score: number;
  why: string;
  /** The user, the editor or a failure points at it. */
  pointedAt?: boolean;
}

const LEADERS = 5;
/** Files this far below the best do not bring their relatives. */
const LEADING_MARGIN = 2;
const GOOD_MATCH = 6;
const README = /^readme(\.\w+)?$/i;
const ENTRY_POINT = /^(index|main|app|cli|server|lib|program|__main__|__init__)\.\w+$/i;
const MOST_ENTRY_POINTS = 4;

/** Raises the files that the leading ones import, and those that import them. `files` is in order. */
export function linkImports(index: ProjectIndex, files: RankedFile[], weights: Weights): void {
  const best = files[0]?.score ?? 0;
  const linked = files.map((file) => ({
    file,
    imports: index.importsOf(file.path),
    lead: Math.exp((file.score - best) / 2),
  }));
  const leaders = linked.slice(0, LEADERS);
  for (const { file, imports } of linked) {
    const strongest = (related: typeof leaders) => Math.max(0, ...related.map(({ lead }) => lead));
    file.score += weights.imported * strongest(leaders.filter((leader) => leader.imports.has(file.path)));
    file.score += weights.importing * strongest(leaders.filter((leader) => imports.has(leader.file.path)));
  }
}

/** Adds what goes with the leading files whatever the task's words are. `files` is in order. */
export function addRelatives(index: ProjectIndex, files: RankedFile[], paths: string[]): RankedFile[] {
  const ranked = new Map(files.map((file) => [file.path, file]));
  const raise = (path: string, score: number, why: string) => {
    const known = ranked.get(path);
    if (!known || known.score < score)
      ranked.set(path, { ...known, path, score, why: known?.pointedAt ? known.why : why });
  };
  const best = files[0]?.score ?? 0;
  const isTest = (path: string) => index.contentOf(path)?.role === 'test';
  const eligible = new Set(paths);
  const tests = paths.filter(isTest);
  const leaders = new Set([
    ...files.slice(0, LEADERS).filter((file) => file.score >= best - LEADING_MARGIN),
    ...files.filter((file) => file.pointedAt).slice(0, LEADERS),
  ]);
  for (const { path, score: own } of leaders) {
    const score = Math.max(own, best - LEADING_MARGIN);
    const subject = subjectOf(path);
    const imports = [...index.importsOf(path)].filter((imported) => eligible.has(imported));
    const distance = (isTest(path) ? 1 : 5) + Math.log(imports.length);
    for (const imported of imports) raise(imported, score - distance, `imported by ${path}`);
    const partners = (isTest(path) ? paths.filter((other) => !isTest(other)) : tests).filter(
      (other) => other.toLowerCase().includes(subject) && subjectOf(other) === subject,
    );
    const partner = closest(path, partners);
    if (partner)
      raise(partner, score - (isTest(path) ? 0.5 : 2.5), `${isTest(path) ? 'tested by' : 'tests'} ${path}`);
  }
  const manifests = paths.filter(isManifest);
  const manifest = closest(files[0]?.path ?? '', manifests);
  if (manifest) raise(manifest, best - 4, "the project's manifest");
  // With nothing better to go on, the files that introduce a project stand for it.
  if (best < GOOD_MATCH && !files.some((file) => file.pointedAt))
    for (const path of introductions(index, paths)) raise(path, best - 1, 'introduces the project');
  return [...ranked.values()];
}

/** `cart` for cart.ts, cart.test.ts, test_cart.py and CartTest.java. */
function subjectOf(path: string): string {
  const name = withoutExtension(nameOf(path));
  return name.replace(/^test[_-]|[._-](test|spec)$|Tests?$/g, '').toLowerCase();
}

/** The one whose folders are most like those of `path`. */
function closest(path: string, others: string[]): string | undefined {
  const folders = new Set(folderOf(path).split('/'));
  const likeness = (other: string) =>
    folderOf(other)
      .split('/')
      .reduce((sum, folder) => sum + (folders.has(folder) ? 1 : -0.5), 0);
  return others.toSorted((a, b) => likeness(b) - likeness(a))[0];
}

function introductions(index: ProjectIndex, paths: string[]): string[] {
  const shallowest = (name: RegExp, role: string, count: number) =>
    paths
      .filter((path) => index.contentOf(path)?.role === role && name.test(nameOf(path)))
      .sort((a, b) => depthOf(a) - depthOf(b))
      .slice(0, count);
  return [
    ...shallowest(README, 'text', index.roots.length),
    ...shallowest(ENTRY_POINT, 'source', MOST_ENTRY_POINTS),
  ];
}
