import { isCodePath } from '../../domain/code-paths';
import type { ChangedLines, NearTest } from '../../domain/context';
import { isTestPath } from '../../domain/test-paths';
import { escapeRegExp } from '../../platform/regexp';
import { folderOf, isBarrel, languageOf, nameOf, withoutExtension } from '../index/file-kinds';
import type { ProjectIndex } from '../index/project-index';

const MOST_CHANGED_FILES = 40;
/** The part of a file's nearness that passes to one that imports it. */
const PASSED_ON = { byUser: 0.7, byBarrel: 0.9, otherwise: 0.2 };
const WEIGHTS = { namesake: 1.5, namesakeOfImporter: 0.6, farNamesake: 0.4, symbol: 1.5 };
/** What a test gains by naming a definition that uses the changed one, and one that uses that. */
const CALLER_WEIGHTS = [1.1, 0.6];
const MOST_CALLERS = 16;
/** A symbol that more tests than this mention says ever less about each. */
const FEW_TESTS = 4;
/** A larger test file mentions much by chance, and may run for minutes. */
const LARGE_TEST_BYTES = 100_000;
/** Languages that call each other without a word of it in the caller. */
const FAMILIES = [
  /\.([cm]?[jt]sx?|vue|svelte|astro)$/,
  /\.(java|kts?|scala|groovy)$/,
  /\.([cf]s|vb)$/,
  /\.(py[ix]?|rs|[ch](pp|xx)?|cc|hh)$/,
];

/** What a file is called, without the words that make it a test, and by its folder where its own name says nothing. */
function subjectOf(path: string): string {
  const name = withoutExtension(nameOf(path))
    .replace(/^tests?[_.-]?|[._-](test|spec)s?$|(?<=[a-z])(Tests?|Spec|IT)$/g, '')
    .toLowerCase()
    .replace(/[^a-z\d]/g, '');
  const folder = folderOf(path).slice(0, -1);
  return /^(|index|init|mod|lib|main|base)$/.test(name) && folder ? subjectOf(`${folder}.x`) : name;
}

function importersByFile(index: ProjectIndex): Map<string, string[]> {
  const importers = new Map<string, string[]>();
  const add = (imported: string, importer: string) =>
    importers.get(imported)?.push(importer) ?? importers.set(imported, [importer]);
  for (const path of index.paths) for (const imported of index.importsOf(path)) add(imported, path);
  return importers;
}

/** The names of the definitions around these lines. */
async function symbolsAround(index: ProjectIndex, { path, lines }: ChangedLines): Promise<string[]> {
  const around = (await index.symbolsOf(path)).filter(({ lines: [from, to] }) =>
    lines.some((line) => line >= from && line <= to),
  );
  const names = around.map(({ name }) => name.split(/[.:]/).at(-1) ?? name);
  return [...new Set(names)].filter((name) => name.length > 2 && !/^__|^constructor$/.test(name));
}

const patternOf = (name: string) => new RegExp(`(?<![A-Za-z\\d])${escapeRegExp(name)}(?![a-z\\d])`);

type Scores = Map<string, { score: number; reaches: boolean }>;

class Search {
  private readonly importers: Map<string, string[]>;
  private readonly texts = new Map<string, string>();
  private readonly tests: string[];

  constructor(private readonly index: ProjectIndex) {
    this.importers = importersByFile(index);
    this.tests = index.paths.filter((path) => isTestPath(path) && index.contentOf(path));
  }

  /** Each test's nearness to one changed file. */
  async scores(change: ChangedLines): Promise<Scores> {
    const symbols = await symbolsAround(this.index, change);
    const patterns = symbols.map(patternOf);
    const nearness = this.spread(change.path, (path) =>
      patterns.some((pattern) => pattern.test(this.textOf(path))),
    );
    const scores: Scores = new Map(
      this.tests.map((test) => [test, { score: nearness.get(test) ?? 0, reaches: nearness.has(test) }]),
    );
    const add = (test: string, weight: number) =>
      scores.set(test, { score: (scores.get(test)?.score ?? 0) + weight, reaches: true });
    const callers = this.tests.filter((test) => this.mayCall(test, change.path));
    // A data file has no symbols and no importers, but a test may name it.
    for (const pattern of symbols.length > 0 ? patterns : [new RegExp(escapeRegExp(nameOf(change.path)))])
      for (const [test, share] of this.mentioning(pattern, callers)) add(test, WEIGHTS.symbol * share);
    for (const [test, weight] of await this.throughCallers(symbols, nearness)) add(test, weight);
    for (const [test, known] of scores)
      known.score *= Math.min(1, LARGE_TEST_BYTES / (this.index.records.get(test)?.size ?? 0));
    this.addNamesakes(scores, change.path, nearness);
    return scores;
  }

  /** In another language, the same name is a coincidence unless the test names the file. */
  private mayCall(test: string, changed: string): boolean {
    return (
      !isCodePath(changed) ||
      languageOf(test) === languageOf(changed) ||
      FAMILIES.some((family) => family.test(test) && family.test(changed)) ||
      this.textOf(test).includes(nameOf(changed))
    );
  }

  private mentioning(pattern: RegExp, tests: string[]): [test: string, share: number][] {
    const found = tests.filter((test) => pattern.test(this.textOf(test)));
    return found.map((test) => [test, Math.min(1, Math.sqrt(FEW_TESTS / found.length))]);
  }

  /** A helper's own tests seldom show what its change does to the code that calls it. */
  private async throughCallers(symbols: string[], nearness: Map<string, number>) {
    const reaching = this.tests.filter((test) => nearness.has(test));
    const users = [...nearness].filter(([path, near]) => near > PASSED_ON.otherwise && !isTestPath(path));
    const weights = new Map<string, number>();
    const seen = new Set(symbols);
    let called = symbols;
    for (const weight of CALLER_WEIGHTS) {
      const callers = new Set<string>();
      for (const [path] of users.toSorted(([, a], [, b]) => b - a)) {
        if (callers.size >= MOST_CALLERS) break;
        for (const name of await this.usersIn(path, called.map(patternOf)))
          if (!seen.has(name)) callers.add(name);
      }
      called = [...callers].slice(0, MOST_CALLERS);
      for (const name of called) {
        seen.add(name);
        for (const [test, share] of this.mentioning(patternOf(name), reaching))
          weights.set(test, Math.max(weights.get(test) ?? 0, weight * share));
      }
    }
    return weights;
  }

  private async usersIn(path: string, patterns: RegExp[]): Promise<string[]> {
    const lines = this.textOf(path)
      .split('\n')
      .flatMap((line, index) => (patterns.some((pattern) => pattern.test(line)) ? index + 1 : []));
    return lines.length > 0 ? symbolsAround(this.index, { path, lines }) : [];
  }

  /** Many files share a name, so it counts in full only for the nearest of the tests that bear it. */
  private addNamesakes(scores: Scores, changed: string, nearness: Map<string, number>): void {
    const bySubject = new Map<string, number>();
    for (const [path, value] of nearness) {
      const weight = path === changed ? WEIGHTS.namesake : WEIGHTS.namesakeOfImporter * value;
      if (!isTestPath(path))
        bySubject.set(subjectOf(path), Math.max(weight, bySubject.get(subjectOf(path)) ?? 0));
    }
    const best = new Map<string, number>();
    for (const [test, { score }] of scores)
      best.set(subjectOf(test), Math.max(score, best.get(subjectOf(test)) ?? 0));
    for (const [test, known] of scores) {
      const subject = subjectOf(test);
      const isNearest = known.reaches && known.score === best.get(subject);
      known.score += (bySubject.get(subject) ?? 0) * (isNearest ? 1 : WEIGHTS.farNamesake);
    }
  }

  /** From the changed file up through its importers, losing least through those that use what changed. */
  private spread(changed: string, usesChange: (path: string) => boolean): Map<string, number> {
    const nearness = new Map([[changed, 1]]);
    const pending = [changed];
    // The files of a Go or Java package see each other without imports.
    if (/\.(go|java|kt|cs)$/.test(changed))
      for (const path of this.index.paths.filter(
        (each) => each !== changed && folderOf(each) === folderOf(changed),
      ))
        if (nearness.set(path, usesChange(path) ? PASSED_ON.byUser : PASSED_ON.otherwise)) pending.push(path);
    for (const path of pending) {
      const own = nearness.get(path) ?? 0;
      for (const importer of this.importers.get(path) ?? []) {
        const known = nearness.get(importer) ?? 0;
        if (known >= own * PASSED_ON.byBarrel) continue;
        const mayUse = own > PASSED_ON.otherwise && usesChange(importer);
        const share = isBarrel(importer)
          ? PASSED_ON.byBarrel
          : mayUse
            ? PASSED_ON.byUser
            : PASSED_ON.otherwise;
        if (own * share <= known) continue;
        nearness.set(importer, own * share);
        pending.push(importer);
      }
    }
    return nearness;
  }

  private textOf(path: string): string {
    const text = this.texts.get(path) ?? this.index.read(path) ?? '';
    this.texts.set(path, text);
    return text;
  }
}

/** The tests that may notice these changes, by imports, names and mentions, the likeliest first. */
export async function rankTests(index: ProjectIndex, changes: ChangedLines[]): Promise<NearTest[]> {
  const search = new Search(index);
  const ranked = new Map<string, NearTest>();
  for (const change of changes.slice(0, MOST_CHANGED_FILES)) {
    for (const [path, { score, reaches }] of await search.scores(change)) {
      if (score === 0) continue;
      const known = ranked.get(path) ?? { path, score: 0, reaches: [] };
      ranked.set(path, {
        path,
        score: Math.max(known.score, score),
        reaches: reaches ? [...known.reaches, change.path] : known.reaches,
      });
    }
  }
  return [...ranked.values()].sort((a, b) => b.score - a.score);
}
