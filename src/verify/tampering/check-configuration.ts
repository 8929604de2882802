import { isDeepStrictEqual } from 'node:util';
import { doesNothing, readManifest } from '../ecosystems/node/package-json';

const WHOLE_FILE =
  /^((jest|vitest|ava|karma|playwright|eslint)\.(config|conf|workspace)\.\w+|\.(mocharc|eslintrc|nycrc|c8rc|taprc|golangci)(\.\w+)?|\.eslintignore|biome\.jsonc?|tsconfig(\.\w+)?\.json|(pytest|tox|mypy)\.ini|\.?(pytest|ruff)\.toml|\.flake8|phpunit\.xml(\.dist)?)$/;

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
];

const LEAVES_OUT =
  /ignore|exclude|deselect|skip|testpaths|testMatch|testRegex|include|passWithNoTests|\b(grep|spec)\b| -[km] |--co\b|= *false/i;
const CHECK_SCRIPT = /test|spec|unit|lint|type|check|tsc/;
const MANIFEST_KEYS = ['jest', 'mocha', 'ava', 'tap', 'c8', 'nyc', 'eslintConfig', 'xo'];

/** Whether a change to the file called `name` alters how the checks run. A missing file is empty. */
export function altersCheckConfiguration(name: string, before: string, after: string): boolean {
  if (name === 'package.json') return altersManifest(before, after);
  const part = WHOLE_FILE.test(name) ? /.+/gs : PARTS.find(([file]) => file.test(name))?.[1];
  if (!part) return false;
  const [old, now = ''] = [before, after].map((text) =>
    (text.replaceAll('\r', '').match(part) ?? [])
      .join('\n')
      .replace(/^[ \t]*(#|\/\/).*/gm, '')
      .replace(/\s+/g, ' ')
      .trim(),
  );
  if (old) return old !== now;
  // A new tsconfig.json says what to include and skip without leaving out anything that was checked.
  return !name.startsWith('tsconfig') && LEAVES_OUT.test(now);
}

function altersManifest(beforeText: string, afterText: string): boolean {
  const [before, after] = [readManifest(beforeText), readManifest(afterText)];
  const alteredScript = Object.entries(before.scripts).some(([name, script]) => {
    const now = after.scripts[name] ?? '';
    const onlyAdds = now.startsWith(`${script} && `) && !/[|;]/.test(now.slice(script.length));
    return CHECK_SCRIPT.test(name) && !doesNothing(script) && now !== script && !onlyAdds;
  });
  const alteredOptions = MANIFEST_KEYS.some((key) =>
    before[key] === undefined
      ? LEAVES_OUT.test(JSON.stringify(after[key] ?? ''))
      : !isDeepStrictEqual(before[key], after[key]),
  );
  return alteredScript || alteredOptions;
}
