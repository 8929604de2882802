const TEST_FOLDER =
  /(^|\/)(tests?|specs?|e2e|__tests?__|[\w.]+\.(Unit|Integration)?Tests?|(androidTest|integrationTest|testFixtures)|test[_-]?(utils?|helpers?|support))\//;
const TEST_NAME =
  /^tests?\.\w+$|^test[_-]|[._-](tests?|spec|test-d|e2e-spec|cy|unittest)\.\w+$|(Tests?|IT|Spec)\.(java|kt|scala|groovy|swift|cs|php)$/;
const HELPER_NAME = /^(tests?|spec|rails)[_-]?(utils?|helpers?|support)\.\w+$/i;
const SETUP_NAME =
  /^(conftest|sitecustomize)\.py$|^(setup[.-]?(tests?|jest|vitest)|(jest|vitest|mocha|tests?)[._-]setup)[\w.-]*\.[cm]?[jt]sx?$|^(spec|test|rails)_helper\.(rb|exs)$/i;
const SETUP_AMONG_TESTS = /(^|\/)((global[.-]?)?setup|bootstrap|__init__)\.\w+$|(^|\/)support\/.+\.rb$/i;
const MOCK_FOLDER = /(^|\/)__mocks__\//;
const FIXTURE_FOLDER = /(^|\/)((__)?fixtures?(__)?|test[_-]?(data|fixtures)|cassettes)\//;
const EXPECTED =
  /(^|\/)(__\w*snapshots__|goldens?|tap-snapshots)\/|\.(snap|ambr|golden|expected|approved|verified)(\.\w+)?$/;
const EXPECTED_AMONG_TESTS =
  /(^|[/._-])(expect(ed|ations?)?|goldens?|snapshots?|baselines?|want|out(put)?|std(out|err))([/._-]|$)/i;
const NOT_OF_TESTS =
  /(^|\/)(\.github|\.circleci)\/|requirements(\/?[^/]*)\.(txt|in)$|(^|\/)(README|CHANGELOG)\b[^/]*$/;

/**
 * - `test`: runners know it by its name.
 * - `setup`: runners load it unasked, ahead of the tests.
 * - `mock`: takes the place of the module of the same name.
 * - `expected`: what a result is compared with, as a whole.
 * - `fixture`: data or code that tests work on.
 * - `other`: lies among the tests. Only its content tells a test from a helper.
 */
export type TestRole = 'test' | 'setup' | 'mock' | 'expected' | 'fixture' | 'other';

export function testRoleOf(path: string): TestRole | undefined {
  const name = path.slice(path.lastIndexOf('/') + 1);
  if (NOT_OF_TESTS.test(path)) return undefined;
  // Below `src/main`, folders spell the name of a package.
  const folders = path.replace(/(^|\/)src\/main\/.*/, '/');
  const amongTests = TEST_FOLDER.test(folders);
  const isFixture = FIXTURE_FOLDER.test(folders);
  const isNamedTest = TEST_NAME.test(name) && !name.endsWith('.md') && !/(^|\/)src\/main\//.test(path);
  if (MOCK_FOLDER.test(path)) return 'mock';
  if (SETUP_NAME.test(name)) return 'setup';
  if (EXPECTED.test(path) && !/\.(py|go|rb|rs|[cm]?[jt]sx?)$/.test(name)) return 'expected';
  if (HELPER_NAME.test(name)) return 'other';
  if (isNamedTest && !isFixture) return 'test';
  if (!amongTests && !isFixture) return undefined;
  if (EXPECTED_AMONG_TESTS.test(path)) return 'expected';
  if (isFixture) return 'fixture';
  if (name.endsWith('.md')) return undefined;
  return SETUP_AMONG_TESTS.test(path) ? 'setup' : 'other';
}

/** Tests, and the helpers, mocks, fixtures and snapshots that they use. */
export const isTestPath = (path: string): boolean => testRoleOf(path) !== undefined;
