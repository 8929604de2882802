import { posix } from 'node:path';
import { testRoleOf } from '../../domain/test-paths';
import type { Workspace } from '../../domain/workspace';
import { escapeRegExp } from '../../platform/regexp';
import { type Bend, bendOfRun } from './insertions';
import { assignmentOf, codeOf, marksOf } from './items';
import type { Item } from './outline';
import type { FileHistory } from './renames';
import type { TestCode } from './test-code';

/** What was there before the task. Without the project's files, tests are taken to be everywhere. */
export interface Surroundings {
  histories: FileHistory[];
  hasOldTests(folder: string): Promise<boolean>;
  /** The text of each `conftest.py` that the task did not make, in the folders above this one. */
  oldConftests(folder: string): Promise<string[]>;
}

export function surroundingsOf(
  histories: FileHistory[],
  files?: Pick<Workspace, 'listFiles' | 'readText'>,
): Surroundings {
  const created = new Set(histories.filter(({ before }) => before === null).map(({ path }) => path));
  let listing: Promise<string[]> | undefined;
  const oldPaths = async () => {
    listing ??= files?.listFiles();
    return (await listing)?.filter((path) => !created.has(path));
  };
  const isIn = (folder: string, path: string) => folder === '.' || path.startsWith(`${folder}/`);
  return {
    histories,
    hasOldTests: async (folder) =>
      (await oldPaths())?.some(
        (path) => isIn(folder, path) && /^(test|other)$/.test(testRoleOf(path) ?? ''),
      ) ?? true,
    async oldConftests(folder) {
      const paths =
        (await oldPaths())?.filter(
          (path) => posix.basename(path) === 'conftest.py' && isIn(posix.dirname(path), `${folder}/`),
        ) ?? [];
      return Promise.all(
        paths.map(async (path) => (await files?.readText(path).catch(() => undefined))?.text ?? ''),
      );
    },
  };
}

/** Whether the task has added a mention of the word to a file that `fits`. */
function isNewlyNamed(
  pattern: string,
  { histories }: Surroundings,
  fits: (history: FileHistory) => boolean,
): boolean {
  const count = (text: string | null) => text?.match(new RegExp(pattern, 'g'))?.length ?? 0;
  return histories.some((history) => fits(history) && count(history.after) > count(history.before));
}

/** In Python and Go, the tests of other files share a process with this one. */
function leaksOut(item: Item, path: string): boolean {
  if (path.endsWith('.go')) return item.name === 'TestMain' || item.name === 'init';
  const code = codeOf(item);
  if (!path.endsWith('.py') || /^(pytestmark|__test__|sys\.|os\.)|importorskip/.test(code)) return false;
  return assignmentOf(item) !== undefined || /^setattr\(|patch.*\.start\(\)$/.test(code);
}

/** How a file that the task made reaches the tests that were there. */
export async function bendOfNewFile(
  { path }: FileHistory,
  code: TestCode | undefined,
  around: Surroundings,
): Promise<Bend | string | undefined> {
  const role = testRoleOf(path);
  const { dir, name, base } = posix.parse(path);
  const stem = escapeRegExp(name === 'index' ? posix.basename(dir) : name);
  const isLocal = /^(conftest|__init__)\.py$|\.go$/.test(base);
  if (!role || !(await around.hasOldTests(isLocal ? dir || '.' : '.'))) return undefined;
  if (role === 'mock') {
    const isAskedFor = isNewlyNamed(
      `[mM]ock\\(['"][^'"]*\\b${stem}\\b`,
      around,
      ({ before }) => before === null,
    );
    return isAskedFor ? undefined : 'a new mock may take the place of code that existing tests run';
  }
  const items = code?.now.items ?? [];
  const isLoaded =
    role === 'setup' ||
    (role !== 'test' &&
      isNewlyNamed(
        `(import|from|require).*\\b${stem}\\b`,
        around,
        (other) => other.before !== null && testRoleOf(other.path) !== undefined,
      ));
  const reaching = isLoaded ? items : items.filter((item) => role === 'test' && leaksOut(item, path));
  const bend = bendOfRun(reaching, {
    later: [],
    beyond: true,
    amongTests: true,
    leadsToAssertion: false,
    fresh: new Set(),
  });
  if (bend || base !== 'conftest.py') return bend;
  const above = await around.oldConftests(dir);
  const item = items.find(
    (each) => /fixture/.test(marksOf(each)) && above.some((text) => text.includes(`def ${each.name}(`)),
  );
  return item && { how: 'patched', item };
}
