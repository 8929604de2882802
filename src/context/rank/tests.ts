import type { ChangedLines, NearTest } from '../../domain/context';
import { isTestPath } from '../../domain/test-paths';
import { escapeRegExp } from '../../platform/regexp';
import { folderOf, isBarrel, nameOf, withoutExtension } from '../index/file-kinds';
import type { ProjectIndex } from '../index/project-index';

const MOST_CHANGED_FILES = 40;
/** The part of a file's nearness that passes to one that imports it. */
const PASSED_ON = { byUser: 0.7, byBarrel: 0.9, otherwise: 0.2 };
const WEIGHTS = { namesake: 1.5, namesakeOfImporter: 0.6, symbol: 1.5 };
/** A symbol that more tests than this mention says ever less about each. */
const FEW_TESTS = 4;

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

/** The names of the definitions around the changed lines. */
async function changedSymbols(index: ProjectIndex, { path, lines }: ChangedLines): Promise<string[]> {
  const around = (await index.symbolsOf(path)).filter(({ lines: [from, to] }) =>
    lines.some((line) => line >= from && line <= to),
  );
  const names = around.map(({ name }) => name.split(/[.:]/).at(-1) ?? name);
  return [...new Set(names)].filter((name) => name.length > 2 && !/^__|^constructor$/.test(name));
}

class Search {
  private readonly importers: Map<string, string[]>;
  private readonly texts = new Map<string, string>();
  private readonly tests: string[];

  constructor(private readonly index: ProjectIndex) {
    this.importers = importersByFile(index);
    this.tests = index.paths.filter((path) => isTestPath(path) && index.contentOf(path));
  }

  /** Each test's nearness to one changed file. */
  scores(changed: string, symbols: string[]): Map<string, { score: number; reaches: boolean }> {
    const patterns = symbols.map((name) => new RegExp(`(?<![A-Za-z\\d])${escapeRegExp(name)}(?![a-z\\d])`));
    const nearness = this.spread(changed, (path) =>
      patterns.some((pattern) => pattern.test(this.textOf(path))),
    );
    const bySubject = new Map<string, number>();
    for (const [path, value] of nearness) {
      const weight = path === changed ? WEIGHTS.namesake : WEIGHTS.namesakeOfImporter * value;
      if (!isTestPath(path))
        bySubject.set(subjectOf(path), Math.max(weight, bySubject.get(subjectOf(path)) ?? 0));
    }
    const scores = new Map(
      this.tests.map((test) => {
        const imported = nearness.get(test) ?? 0;
        const named = bySubject.get(subjectOf(test)) ?? 0;
        // Many files share a name, so it counts most where the test also reaches the file.
        return [test, { score: imported + named * (imported > 0 ? 1 : 0.4), reaches: imported > 0 }];
      }),
    );
    // A data file has no symbols and no importers, but a test may name it.
    const sought = symbols.length > 0 ? patterns : [new RegExp(escapeRegExp(nameOf(changed)))];
    for (const pattern of sought) {
      const mentioning = this.tests.filter((test) => pattern.test(this.textOf(test)));
      const weight = WEIGHTS.symbol * Math.min(1, Math.sqrt(FEW_TESTS / mentioning.length));
      for (const test of mentioning)
        scores.set(test, { score: (scores.get(test)?.score ?? 0) + weight, reaches: true });
    }
    return scores;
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
    for (const [path, { score, reaches }] of search.scores(
      change.path,
      await changedSymbols(index, change),
    )) {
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
