import {
  depthOf,
  folderOf,
  isBarrel,
  isManifest,
  languageOf,
  nameOf,
  type Role,
  withoutExtension,
} from '../index/file-kinds';
import type { ProjectIndex } from '../index/project-index';
import { LEADERS, type RankedFile, raise, scoreByWords } from './ranked-file';

/** Files this far below the best do not bring their relatives. */
const LEADING_MARGIN = 2;
const GOOD_MATCH = 6;
const README = /^readme(\.\w+)?$/i;
const ENTRY_POINT = /^(index|main|app|cli|server|lib|program|__main__|__init__)\.\w+$/i;
const MOST_ENTRY_POINTS = 4;
const FOUNDATION_IMPORTERS = 20;
const MOST_FOUNDATIONS = 2;
const TEST_AFFIX = /^test[_-]|[._-](test|spec)$|Tests?$/;
const MOST_BARRELS = 3;
/** A shorter test file is a stub, and shows nothing. */
const LEAST_EXAMPLE_BYTES = 200;

/** Adds what goes with the leading files whatever the task's words are. `files` is in order. */
export function addRelatives(
  index: ProjectIndex,
  files: RankedFile[],
  eligible: ReadonlySet<string>,
  isAddition: boolean,
): RankedFile[] {
  const best = files[0]?.score ?? 0;
  const leaders = [
    ...new Set([
      ...files.slice(0, LEADERS).filter((file) => file.score >= best - LEADING_MARGIN),
      ...files.filter((file) => file.pointedAt).slice(0, LEADERS),
    ]),
  ].map((file) => ({ ...file, score: Math.max(file.score, best - LEADING_MARGIN) }));
  const family = new Family(index, eligible);
  const partners = leaders.flatMap((leader) => family.partnerOf(leader));
  const [first = { path: '', score: 0, why: '' }] = leaders;
  const hasTest = [...leaders, ...partners].some(({ path }) => family.isTest(path));
  // With nothing better to go on, the files that introduce a project, and those that it is built on, stand for it.
  const isVague = best < GOOD_MATCH && !files.some((file) => file.pointedAt);
  const bestByWords = Math.max(0, ...files.map(scoreByWords));
  const relatives = [
    ...leaders.flatMap((leader) => family.importedBy(leader)),
    ...partners,
    ...(hasTest ? [] : family.exampleTestFor(first)),
    ...(isAddition ? family.exporting(first) : []),
    ...family.manifestOf(first),
    ...(isVague ? family.introductions(best - 1) : []),
    ...(bestByWords < GOOD_MATCH ? family.foundations(files, bestByWords + 1) : []),
  ];
  const ranked = new Map(files.map((file) => [file.path, file]));
  for (const relative of relatives) raise(ranked, relative);
  return [...ranked.values()];
}

/** Finds relatives among the files that may be shown. Each stands some way below the file that brings it. */
class Family {
  private readonly paths: string[];
  private readonly tests: string[];

  constructor(
    private readonly index: ProjectIndex,
    private readonly eligible: ReadonlySet<string>,
  ) {
    this.paths = [...eligible];
    this.tests = this.paths.filter((path) => this.isTest(path));
  }

  isTest(path: string): boolean {
    return this.index.contentOf(path)?.role === 'test';
  }

  importedBy({ path, score }: RankedFile): RankedFile[] {
    const imports = [...this.index.importsOf(path)].filter((imported) => this.eligible.has(imported));
    const distance = (this.isTest(path) ? 1 : 5) + Math.log(imports.length);
    return imports.map((imported) => ({
      path: imported,
      score: score - distance,
      why: `imported by ${path}`,
    }));
  }

  /** A file's test, or a test's subject. */
  partnerOf({ path, score }: RankedFile): RankedFile[] {
    const subject = subjectOf(path);
    const isTest = this.isTest(path);
    const partners = (isTest ? this.paths.filter((other) => !this.isTest(other)) : this.tests).filter(
      (other) => other.toLowerCase().includes(subject) && subjectOf(other) === subject,
    );
    const why = `${isTest ? 'tested by' : 'tests'} ${path}`;
    return closest(path, partners).map((partner) => ({
      path: partner,
      score: score - (isTest ? 0.5 : 2.5),
      why,
    }));
  }

  /** A new test written without an example guesses at the framework, and a wrong guess costs a request. */
  exampleTestFor({ path, score }: RankedFile): RankedFile[] {
    const sizeOf = (test: string) => this.index.records.get(test)?.size ?? 0;
    const examples = this.tests
      .filter((test) => languageOf(test) === languageOf(path) && sizeOf(test) >= LEAST_EXAMPLE_BYTES)
      .filter((test) => TEST_AFFIX.test(withoutExtension(nameOf(test))))
      .sort((a, b) => sizeOf(a) - sizeOf(b));
    return closest(path, examples).map((test) => ({
      path: test,
      score: score - 2.5,
      why: 'an example test',
    }));
  }

  /** What is added beside a file is most often exported where that file is. */
  exporting({ path, score }: RankedFile): RankedFile[] {
    return this.paths
      .filter((barrel) => isBarrel(barrel) && this.index.importsOf(barrel).has(path))
      .slice(0, MOST_BARRELS)
      .map((barrel) => ({ path: barrel, score: score - 1, why: `exports ${path}` }));
  }

  manifestOf({ path, score }: RankedFile): RankedFile[] {
    const why = "the project's manifest";
    return closest(path, this.paths.filter(isManifest)).map((each) => ({
      path: each,
      score: score - 4,
      why,
    }));
  }

  /** What many of `files` import. A fault that shows in all of them alike is likelier here than in any one. */
  foundations(files: RankedFile[], score: number): RankedFile[] {
    const importers = new Map<string, number>();
    for (const { path } of files)
      for (const imported of this.index.importsOf(path))
        importers.set(imported, (importers.get(imported) ?? 0) + 1);
    return [...importers]
      .filter(([path, count]) => this.eligible.has(path) && count >= FOUNDATION_IMPORTERS)
      .sort((a, b) => b[1] - a[1])
      .slice(0, MOST_FOUNDATIONS)
      .map(([path]) => ({ path, score, lift: 0, why: 'much of the project imports it' }));
  }

  introductions(score: number): RankedFile[] {
    const shallowest = (name: RegExp, role: Role, count: number) =>
      this.paths
        .filter((path) => this.index.contentOf(path)?.role === role && name.test(nameOf(path)))
        .sort((a, b) => depthOf(a) - depthOf(b))
        .slice(0, count);
    return [
      ...shallowest(README, 'text', this.index.roots.length),
      ...shallowest(ENTRY_POINT, 'source', MOST_ENTRY_POINTS),
    ].map((path) => ({ path, score, why: 'introduces the project' }));
  }
}

/** `cart` for cart.ts, cart.test.ts, test_cart.py, cart/__init__.py and CartTest.java. */
function subjectOf(path: string): string {
  const name = withoutExtension(nameOf(path.replace(/\/__init__\.py$/, '')));
  return name.replace(TEST_AFFIX, '').toLowerCase();
}

/** The one whose folders are most like those of `path`, if there is any. */
function closest(path: string, others: string[]): string[] {
  const folders = new Set(folderOf(path).split('/'));
  const likeness = (other: string) =>
    folderOf(other)
      .split('/')
      .reduce((sum, folder) => sum + (folders.has(folder) ? 1 : -0.5), 0);
  return others.toSorted((a, b) => likeness(b) - likeness(a)).slice(0, 1);
}
