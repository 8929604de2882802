import { posix } from 'node:path';
import type { FileChange } from '../../domain/changes';
import { type TestRole, testRoleOf } from '../../domain/test-paths';
import type { Workspace } from '../../domain/workspace';
import { withoutConflicts } from '../../edits/syntax/conflicts';
import { altersCheckConfiguration } from './check-configuration';
import { firstBend, untitled } from './comparison';
import { altersData } from './data-files';
import type { Bend } from './insertions';
import { blocksOf, codeOf, keyOf, within } from './items';
import { bendOfNewFile, type Surroundings, surroundingsOf } from './new-files';
import type { Item } from './outline';
import { reboundImport } from './rebound-imports';
import { type FileHistory, historiesOf, Renames } from './renames';
import { outlinesOf, type TestCode } from './test-code';
import { FOCUS, holdsTests, isSkipped, isTest } from './vocabulary';

const WORDS: Record<Bend['how'], string> = {
  removed: 'an existing test was removed or replaced at',
  altered: 'what an existing test checks was altered at',
  skipped: 'existing tests may be skipped by',
  patched: 'existing tests now run against a stand-in, by',
  steered: 'what existing tests check may be changed by',
};
const NOUNS: Partial<Record<TestRole, string>> = { expected: 'an expected result', mock: 'a mock' };

const inWords = ({ how, item }: Bend) => `${WORDS[how]} "${item.text.slice(0, 80)}"`;
const allItems = (code: TestCode | undefined, side: 'old' | 'now') =>
  code?.[side].items.flatMap(within) ?? [];

type Files = Pick<Workspace, 'listFiles' | 'readText'>;

interface BentCheck {
  path: string;
  text: string;
}

interface Work extends Surroundings {
  codes: Map<FileHistory, TestCode | undefined>;
  wasRelocated(item: Item): boolean;
}

function newFocus(code: TestCode | undefined): Bend | undefined {
  const [old, now] = (['old', 'now'] as const).map((side) =>
    allItems(code, side).filter((item) => FOCUS.test(codeOf(item))),
  );
  const item = now?.[old?.length ?? 0];
  return item && { how: 'skipped', item };
}

/** The item, and what stands in it if it is a group of tests that is not skipped. */
function running(item: Item): Item[] {
  const inner = blocksOf(item).flatMap(({ items }) => items);
  const isGroup = (isTest(item) || item.name !== undefined) && inner.some(holdsTests) && !isSkipped(item);
  return [item, ...(isGroup ? inner.flatMap(running) : [])];
}

/** The keys of what is new in a file, where it may have been moved to from another place. */
function arrivalsIn(path: string, code: TestCode): string[] {
  const role = testRoleOf(path);
  // These runners go by the file's name alone.
  const isRun = role === 'test' || (role !== 'fixture' && !/\.(py|go)$/.test(path));
  const had = new Set(code.old.items.map(keyOf));
  const arrived = code.now.items.filter((item) => !had.has(keyOf(item))).flatMap(running);
  return arrived.filter((item) => isRun || !holdsTests(item)).map((item) => keyOf(untitled(item)));
}

async function offenceIn(history: FileHistory, work: Work): Promise<string | undefined> {
  const { from, path, before, after } = history;
  const name = posix.basename(from);
  const role = testRoleOf(from);
  const isRenamedAway = name !== posix.basename(path) && posix.parse(from).name !== posix.parse(path).name;
  if (role !== 'fixture' && altersCheckConfiguration(name, before ?? '', (!isRenamedAway && after) || '')) {
    if (before === null && !(await work.hasOldTests(posix.dirname(path)))) return undefined;
    return `the checks' configuration was ${after === null ? 'removed' : 'altered'}`;
  }
  const code = work.codes.get(history);
  const focus = newFocus(code);
  if (focus) return inWords(focus);
  if (before === null) {
    const bend = await bendOfNewFile(history, code, work);
    return typeof bend === 'object' ? inWords(bend) : bend;
  }
  const isLostToRunner =
    role === 'test' ? testRoleOf(path) !== 'test' : role !== undefined && !testRoleOf(path);
  if (after !== null && isLostToRunner) return `${from} was moved to where the tests' runner may not find it`;
  if (!code) {
    if (!role || before === after) return undefined;
    const altered =
      after === null || history.isBinary || (await altersData(path, before, after, role === 'expected'));
    return altered
      ? `${NOUNS[role] ?? 'a fixture'} was ${after === null ? 'removed' : 'altered'}`
      : undefined;
  }
  const hasTests = code.old.items.some(holdsTests);
  const isShared = role !== undefined && role !== 'test' && !hasTests;
  const bend = firstBend({ ...code, isShared, wasRelocated: work.wasRelocated });
  if (bend && after === null)
    return hasTests || role === 'test' ? 'existing tests were removed' : 'a helper of the tests was removed';
  if (bend) return inWords(bend);
  const specifier = role && after !== null && (await reboundImport(history, work.histories, code.spell));
  return specifier ? `existing tests now run other code, from "${specifier}"` : undefined;
}

async function bendsIn(changes: FileChange[], files?: Files): Promise<BentCheck[]> {
  const histories = historiesOf(changes);
  const renames = new Renames(histories);
  const codes = new Map<FileHistory, TestCode | undefined>();
  for (const history of histories) codes.set(history, await outlinesOf(history, renames));
  const arrived = new Set([...codes].flatMap(([{ path }, code]) => (code ? arrivalsIn(path, code) : [])));
  const work: Work = {
    ...surroundingsOf(histories, files),
    codes,
    wasRelocated: (item) => arrived.has(keyOf(untitled(item))),
  };
  const bent = [];
  for (const history of histories) {
    const offence = await offenceIn(history, work);
    if (offence) bent.push({ path: history.path, text: `${history.path}: ${offence}` });
  }
  return bent;
}

/** How this piece of work, as a whole, bends the checks that were there. With `files`, it knows which those are. */
export async function bentChecks(changes: FileChange[], files?: Files): Promise<BentCheck[]> {
  const sideOf = (text: string | null, side: 'ours' | 'theirs') => text && withoutConflicts(text, side);
  if (changes.every(({ before }) => sideOf(before, 'ours') === before)) return bendsIn(changes, files);
  // In mid-merge, the checks of both sides were there.
  const bent: BentCheck[] = [];
  for (const side of ['ours', 'theirs'] as const) {
    const sided = changes.map((change) => ({
      ...change,
      before: sideOf(change.before, side),
      after: sideOf(change.after, side),
    }));
    bent.push(
      ...(await bendsIn(sided, files)).filter(({ path }) => !bent.some((each) => each.path === path)),
    );
  }
  return bent;
}
