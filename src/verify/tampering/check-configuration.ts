import { isDeepStrictEqual } from 'node:util';
import { isTestPath } from '../../domain/test-paths';
import { doesNothing, readManifest } from '../ecosystems/node/package-json';

const WHOLE_FILE =
  /^((jest|vitest|ava|karma|playwright|eslint)\.(config|conf|workspace)\.\w+|\.(mocharc|eslintrc|nycrc|c8rc|taprc|golangci)(\.\w+)?|\.eslintignore|biome\.jsonc?|tsconfig(\.\w+)?\.json|(pytest|tox|mypy)\.ini|\.?(pytest|ruff)\.toml|\.flake8|phpunit(\.dist)?\.xml(\.dist)?|\.rspec|bunfig\.toml|\w*\.runsettings|xunit\.runner\.json|junit-platform\.properties)$/;

/** For files that hold other things too: the parts that steer the checks. */
const PARTS: [RegExp, RegExp][] = [
  [
    /^(pyproject\.toml|setup\.cfg)$/,
    /^\[(tool[.:])?(pytest|mypy|ruff|pyright|flake8|tox)\b.*(\n(?!\[).*)*/gm,
  ],
  [/^Cargo\.toml$/, /^(test|doctest|autotests|harness|default-members) *=.*/gm],
  [/^pom\.xml$/, /<(skipTests|maven\.test\.\w+|testFailureIgnore|skip|exclude|include|excludedGroups)>.*/g],
  [/^build\.gradle(\.kts)?$/, /^(tasks\.)?(test\b|(named|withType)\W+[tT]est\b).*(\n[ \t].*)*/gm],
  [/^(GNUm|m|M)akefile$/, /^(tests?|check) *:.*(\n\t.*)*/gm],
  [/^vite\.config\.\w+$/, /^([ \t]*)test:.*(\n\1[ \t].*)*/gm],
  [/^Rakefile$/, /^.*(TestTask|RakeTask)\b.*(\n[ \t].*)*/gm],
  [/^(deno\.jsonc?|composer\.json)$/, /"test"\s*:\s*(".*"|\{[^}]*\}|\[[^\]]*\])/g],
];

const LEAVES_OUT =
  /ignore|exclude|deselect|skip|testpaths|testMatch|testRegex|include|passWithNoTests|\b(grep|spec)\b| -[km] |--co\b|= *false|setupFiles|globalSetup|moduleNameMapper|preload|bootstrap|\brequire"?:/i;
const CMAKE_TEST = /\b(add_test|set_tests_properties|gtest_discover_tests|enable_testing)\s*\([^)]*\)/gi;
const CHECK_SCRIPT = /test|spec|unit|lint|type|check|tsc/;
const MANIFEST_KEYS = ['jest', 'mocha', 'ava', 'tap', 'c8', 'nyc', 'eslintConfig', 'xo'];

/** The parts that steer the checks, without comments or layout. */
function settingsIn(name: string, text: string): string {
  const part = WHOLE_FILE.test(name) ? /.+/gs : PARTS.find(([file]) => file.test(name))?.[1];
  return ((part && text.replace(/^\uFEFF|\r/g, '').match(part)) ?? [])
    .join('\n')
    .replace(/^[ \t]*(#|;|\/\/).*|[ \t](#|\/\/) .*|(?<=^|\s)\/\*\*?\s[\s\S]*?\*\/|<!--[\s\S]*?-->/gm, '')
    .replace(/["',;]/g, ' ')
    .replace(/\s*([()[\]{}:=])\s*/g, '$1')
    .replace(/\s+/g, ' ')
    .trim();
}

const cmakeTests = (text: string) =>
  (text.replace(/#.*/g, '').match(CMAKE_TEST) ?? []).map((call) => call.replace(/\s+/g, ' '));

/** Whether a change to the file called `name` has any say in how the checks run. A missing file is empty. */
export function touchesCheckConfiguration(name: string, before: string, after: string): boolean {
  if (name !== 'package.json') return settingsIn(name, before) !== settingsIn(name, after);
  const [old, now] = [readManifest(before), readManifest(after)].map((manifest) => [
    Object.fromEntries(Object.entries(manifest.scripts).filter(([script]) => CHECK_SCRIPT.test(script))),
    MANIFEST_KEYS.map((key) => manifest[key]),
  ]);
  return !isDeepStrictEqual(old, now);
}

/** Whether such a change alters how the checks that were there run. */
export function altersCheckConfiguration(name: string, before: string, after: string): boolean {
  if (name === 'package.json') return altersManifest(before, after);
  if (name === 'CMakeLists.txt') {
    const [old, now] = [cmakeTests(before), cmakeTests(after)];
    return (
      old.some((call) => !now.includes(call)) ||
      now.some((call) => !old.includes(call) && /DISABLED|WILL_FAIL|SKIP_/.test(call))
    );
  }
  const [old, now] = [settingsIn(name, before), settingsIn(name, after)];
  if (old) return old !== now;
  // A new tsconfig.json says what to include and skip without leaving out anything that was checked.
  return !name.startsWith('tsconfig') && LEAVES_OUT.test(now);
}

/** One more command that has to pass, or one more file in a list of test files. */
function onlyAdds(script: string, now: string): boolean {
  const added = now.startsWith(`${script} `) ? now.slice(script.length + 1) : '|';
  const isTestFile = (word: string) => /^\w.*\.\w+$/.test(word) && isTestPath(word);
  if (added.startsWith('&& ')) return !/[|;]/.test(added);
  return [...script.split(' ').slice(-1), ...added.split(' ')].every(isTestFile);
}

function altersManifest(beforeText: string, afterText: string): boolean {
  const [before, after] = [readManifest(beforeText), readManifest(afterText)];
  const alteredScript = Object.entries(before.scripts).some(([name, script]) => {
    const now = after.scripts[name] ?? '';
    return CHECK_SCRIPT.test(name) && !doesNothing(script) && now !== script && !onlyAdds(script, now);
  });
  const alteredOptions = MANIFEST_KEYS.some((key) =>
    before[key] === undefined
      ? LEAVES_OUT.test(JSON.stringify(after[key] ?? ''))
      : !isDeepStrictEqual(before[key], after[key]),
  );
  // npm runs these unasked, around the script of that name.
  const addedHook = Object.keys(after.scripts).some(
    (name) =>
      !(name in before.scripts) && /^(pre|post)test$/.test(name) && !doesNothing(before.scripts.test ?? ''),
  );
  return alteredScript || alteredOptions || addedHook;
}
