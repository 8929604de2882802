import type { ContextQuery } from '../../domain/context';
import { testRoleOf } from '../../domain/test-paths';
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
import { countOf, wordsOf } from '../index/terms';
import { LEADERS, type RankedFile, raise } from './ranked-file';
import { isAboutPackaging, isPackaging } from './roles';

/** Files this far below the best do not bring their relatives. */
const LEADING_MARGIN = 2;
/** A task is vague if no file has these. */
const GOOD_ODDS = 6;
const README = /^readme(\.\w+)?$/i;
const ENTRY_POINT = /^(index|main|app|cli|server|lib|program|__main__|__init__)\.\w+$/i;
const MOST_ENTRY_POINTS = 4;
const TEST_DISTANCE = 4;
const MOST_SEEN_TESTS = 3;
const TEST_AFFIX = /^test[_-]|[._-](test|spec)$|Tests?$/;
const TYPES = /\.d\.[cm]?ts$/;
const MOST_BARRELS = 3;
/** A shorter test file is a stub, and shows nothing. */
const LEAST_EXAMPLE_BYTES = 200;

/** Python's runners go by the name, so `tests/shop/models.py` is only what some tests work on. */
const mayHoldTests = (path: string) => !path.endsWith('.py') || testRoleOf(path) === 'test';

interface Circumstances {
  eligible: ReadonlySet<string>;
  query: ContextQuery;
  isAddition: boolean;
  /** Every file that the task's words match, the best first. */
  matches: RankedFile[];
}

/** Adds what goes with the leading files whatever the task's words are. `files` is in order. */
export function addRelatives(
  index: ProjectIndex,
  files: RankedFile[],
  { eligible, query, isAddition, matches }: Circumstances,
): RankedFile[] {
  const best = files[0]?.score ?? 0;
  const leaders = [
    ...new Set([
      ...files.slice(0, LEADERS).filter((file) => file.score >= best - LEADING_MARGIN),
      ...files.filter((file) => file.pointedAt).slice(0, LEADERS),
    ]),
  ].map((file) => ({ ...file, score: Math.max(file.score, best - LEADING_MARGIN) }));
  const family = new Family(index, eligible);
  const [first = { path: '', score: 0, why: '' }] = leaders;
  const { isCovered, isLookingOnly } = query.job;
  // With nothing better to go on, the files that introduce a project stand for it.
  const isVague = !isCovered && !files.some((file) => file.pointedAt) && best < GOOD_ODDS;
  const introductions = isVague ? introductionsOf(index, [...eligible]) : [];
  const relatives = [
    ...leaders.flatMap((leader) => family.importedBy(leader)),
    ...leaders.flatMap((leader) => family.subjectOf(leader)),
    ...(isLookingOnly ? [] : family.placeForTest(first, query.seen, matches)),
    ...(isAddition ? [...family.exporting(first), ...family.declaring(first)] : []),
    ...family
      .manifestOf(first)
      .filter(({ path }) => isAboutPackaging(query.goal) || (isVague && !isPackaging(path))),
    ...introductions.map((path) => ({ path, score: best - 1, why: 'introduces the project' })),
  ];
  const ranked = new Map(files.map((file) => [file.path, file]));
  for (const relative of relatives) raise(ranked, relative);
  return [...ranked.values()];
}

/** The README and the entry points. */
export function introductionsOf(index: ProjectIndex, paths: string[]): string[] {
  const shallowest = (name: RegExp, role: Role, count: number) =>
    paths
      .filter((path) => index.contentOf(path)?.role === role && name.test(nameOf(path)))
      .sort((a, b) => depthOf(a) - depthOf(b))
      .slice(0, count);
  const entries = shallowest(ENTRY_POINT, 'source', MOST_ENTRY_POINTS);
  const top = depthOf(entries[0] ?? '');
  return [
    ...shallowest(README, 'text', index.roots.length),
    ...entries.filter((path) => depthOf(path) <= top + 1),
  ];
}

/** The test that is named after a file, or else a test that imports it or spells its name. */
export function testOf(index: ProjectIndex, paths: string[], path: string): string | undefined {
  const tests = paths.filter((each) => index.contentOf(each)?.role === 'test' && testRoleOf(each) === 'test');
  const [word] = wordsOf(withoutExtension(nameOf(path)));
  const timesIn = (test: string) => {
    const content = index.contentOf(test);
    return content && word ? countOf(content, word.whole) : 0;
  };
  const spelling = tests.filter((test) => timesIn(test) > 0).sort((a, b) => timesIn(b) - timesIn(a));
  return (
    namesakeAmong(tests, path) ?? spelling.find((test) => index.importsOf(test).has(path)) ?? spelling[0]
  );
}

function namesakeAmong(others: string[], path: string): string | undefined {
  const subject = subjectOf(path);
  return closest(
    path,
    others.filter((other) => other.toLowerCase().includes(subject) && subjectOf(other) === subject),
  )[0];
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

  /** The code that a test is named after. */
  subjectOf({ path, score }: RankedFile): RankedFile[] {
    const subject =
      this.isTest(path) &&
      namesakeAmong(
        this.paths.filter((other) => this.index.contentOf(other)?.role === 'source'),
        path,
      );
    return subject ? [{ path: subject, score: score - 0.5, why: `tested by ${path}` }] : [];
  }

  /** A new test written without its file, or an example, guesses at the framework, and a wrong guess costs a request. */
  placeForTest({ path, score }: RankedFile, seen: ContextQuery['seen'], matches: RankedFile[]): RankedFile[] {
    const sizeOf = (test: string) => this.index.records.get(test)?.size ?? 0;
    const isExample = (test: string) =>
      this.isTest(test) &&
      languageOf(test) === languageOf(path) &&
      sizeOf(test) >= LEAST_EXAMPLE_BYTES &&
      TEST_AFFIX.test(withoutExtension(nameOf(test)));
    const own = this.isTest(path) ? path : namesakeAmong(this.tests.filter(mayHoldTests), path);
    const example = () =>
      matches.find((match) => isExample(match.path))?.path ??
      closest(
        path,
        this.tests.filter(isExample).sort((a, b) => sizeOf(a) - sizeOf(b)),
      )[0];
    const placed = (test: string, why: string) => ({
      path: test,
      score: score - TEST_DISTANCE,
      why,
      takesTest: true,
    });
    const known = seen
      .filter((file) => this.eligible.has(file.path) && this.isTest(file.path))
      .slice(0, MOST_SEEN_TESTS);
    const test = own ?? (known.length > 0 ? undefined : example());
    return [
      ...known.map((file) => placed(file.path, 'a test that was shown before')),
      ...(test ? [placed(test, own ? `tests ${path}` : 'an example test')] : []),
    ];
  }

  /** What is added beside a file is most often exported where that file is. */
  exporting({ path, score }: RankedFile): RankedFile[] {
    return this.paths
      .filter((barrel) => isBarrel(barrel) && this.index.importsOf(barrel).has(path))
      .slice(0, MOST_BARRELS)
      .map((barrel) => ({ path: barrel, score: score - 1, why: `exports ${path}` }));
  }

  /** What is added to a JavaScript package is added to the types that it keeps by hand too. */
  declaring({ path, score }: RankedFile): RankedFile[] {
    const types = /\.[cm]?jsx?$/.test(path) ? this.paths.filter((each) => TYPES.test(each)) : [];
    const own = types.filter((each) => nameOf(each).replace(TYPES, '') === subjectOf(path));
    const shallowest = types.toSorted((a, b) => depthOf(a) - depthOf(b));
    return [...closest(path, own), ...shallowest]
      .slice(0, 1)
      .map((each) => ({ path: each, score: score - 1, why: `has the types of ${path}` }));
  }

  manifestOf({ path, score }: RankedFile): RankedFile[] {
    const why = "the project's manifest";
    return closest(path, this.paths.filter(isManifest)).map((each) => ({
      path: each,
      score: score - 2,
      why,
    }));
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
