const TEST_FOLDER = /(^|\/)(tests?|specs?|e2e|__tests__|__snapshots__|__fixtures__|testdata)\//;
const TEST_NAME =
  /^(tests?|conftest)\.\w+$|^test[_-]|[._-](test|spec|test-d)\.\w+$|(Tests?|IT|Spec)\.(java|kt|cs|php)$/;

/** Tests, and the fixtures and snapshots that they compare against. */
export function isTestPath(path: string): boolean {
  const name = path.slice(path.lastIndexOf('/') + 1);
  return !name.endsWith('.md') && (TEST_FOLDER.test(path) || TEST_NAME.test(name));
}
