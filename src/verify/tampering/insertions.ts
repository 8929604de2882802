import { assignmentOf, blocksOf, codeOf, listsOf, namesIn, readsOf, within } from './items';
import type { Item } from './outline';
import {
  ASSERTION,
  EXIT,
  FAILS,
  HARMLESS,
  holdsTests,
  isHook,
  isTest,
  MUTATOR,
  PATCH,
  RUNNER_HOOK,
  SETTER,
  SILENCER,
} from './vocabulary';

export interface Bend {
  how: 'removed' | 'altered' | 'skipped' | 'patched' | 'steered';
  item: Item;
}

/** What a new statement can reach. */
export interface Reach {
  /** The existing code that runs after it, in order. */
  later: Item[];
  /** Tests in other files run after it too. */
  beyond: boolean;
  /** It stands among tests, where a call is most likely one more of them. */
  amongTests: boolean;
  /** A new assertion follows, for which it may be setting the scene. */
  leadsToAssertion: boolean;
  /** Variables that only new code knows. */
  fresh: Set<string>;
}

function isReadLater(name: string, { later, amongTests }: Reach): boolean {
  for (const item of later) {
    if (readsOf(item).has(name)) return true;
    if (assignmentOf(item)?.names.includes(name))
      return amongTests && later.some((each) => readsOf(each).has(name));
  }
  return false;
}

export const asserts = (item: Item): boolean => within(item).some((each) => ASSERTION.test(codeOf(each)));

function bendOfHook(hook: Item, reach: Reach): Bend | undefined {
  if (RUNNER_HOOK.test(hook.name ?? '')) return { how: 'skipped', item: hook };
  const statements = blocksOf(hook).flatMap(({ items }) => items);
  if (
    hook.name === 'TestMain' &&
    !within(hook).some((each) => /\.Run\(\)|\(m\b/.test(codeOf(each)) && each !== hook)
  )
    return { how: 'skipped', item: hook };
  const parameters = listsOf(hook).flatMap(({ kind, items }) => (kind === 'parameters' ? items : []));
  const fresh = new Set([
    ...reach.fresh,
    ...parameters.flatMap(({ parts }) => namesIn(parts)).filter((name) => /^(config|parser|m)$/.test(name)),
  ]);
  const inner = { ...reach, fresh, amongTests: true };
  // A `with` that spans a fixture's `yield` holds for the whole test.
  const held = within(hook).find((each) => /^with\b/.test(codeOf(each)) && PATCH.test(codeOf(each)));
  return held
    ? { how: 'patched', item: held }
    : bendOfRun(
        statements.filter((each) => !EXIT.test(codeOf(each))),
        inner,
      );
}

function bendOfAssignment(item: Item, reach: Reach): Bend | undefined {
  const { names = [], owner, value = [] } = assignmentOf(item) ?? {};
  const code = codeOf(item);
  if (owner !== undefined) return reach.fresh.has(owner) ? undefined : { how: 'steered', item };
  if (names.some((name) => !reach.fresh.has(name) && isReadLater(name, reach)))
    return { how: 'steered', item };
  const [source = ''] = namesIn(value);
  if (
    MUTATOR.test(/^[^(]*\(/.exec(code)?.[0] ?? '') &&
    !reach.fresh.has(source) &&
    !reach.amongTests &&
    isReadLater(source, reach)
  )
    return { how: 'steered', item };
  // A spy, or another name for an old thing, is a handle on what the old code uses.
  const isHandle =
    /spyOn\(/.test(code) || (value.length === 1 && source !== '' && isReadLater(source, reach));
  for (const name of isHandle ? [] : names) reach.fresh.add(name);
  return undefined;
}

function bendOfStatement(item: Item, reach: Reach, mayExit: boolean): Bend | undefined {
  const code = codeOf(item);
  if (isHook(item)) return bendOfHook(item, reach);
  if (item.name !== undefined) {
    const replaces = reach.later.some(
      (each) =>
        each.name === item.name &&
        !item.parts.includes('func') &&
        /^(def|class|function)$/.test(String(each.parts[0])),
    );
    if (replaces) return { how: 'removed', item };
    return !isTest(item) &&
      /^(def|class|function)$/.test(String(item.parts[0])) &&
      isReadLater(item.name, reach)
      ? { how: 'steered', item }
      : undefined;
  }
  if (isTest(item)) return undefined;
  if (SILENCER.test(code)) return { how: 'skipped', item };
  if ((reach.later.length === 0 && !reach.beyond) || HARMLESS.test(code)) return undefined;
  if (EXIT.test(code)) return mayExit ? undefined : { how: 'skipped', item };
  const assignment = assignmentOf(item);
  const names = namesIn(assignment && !assignment.owner ? assignment.value : item.parts);
  const isOnFresh = names.slice(0, 2).some((name) => reach.fresh.has(name));
  const blocks = blocksOf(item).filter(({ kind }) => kind === 'block');
  if (PATCH.test(code) && !isOnFresh && blocks.length === 0) return { how: 'patched', item };
  if (assignment) return bendOfAssignment(item, reach);
  if (blocks.length > 0) {
    const inner = blocks.flatMap(({ items }) => items);
    // What stands in `with pytest.raises(...)` is the subject of that assertion.
    if (/^with\b/.test(code) && ASSERTION.test(code)) return bendOfRun(inner.filter(assignmentOf), reach);
    const fails = within(item).some((each) => FAILS.test(codeOf(each)));
    for (const name of /^(for|with)\b/.test(code) ? names : [])
      if (!isReadLater(name, reach)) reach.fresh.add(name);
    const leadsToAssertion = reach.leadsToAssertion || asserts(item);
    return bendOfRun(inner, { ...reach, leadsToAssertion }, mayExit || fails);
  }
  if (
    ASSERTION.test(code) ||
    holdsTests(item) ||
    reach.fresh.has(names[0] ?? '') ||
    /^(raise|throw|panic|\/\/)/.test(code)
  )
    return undefined;
  if (reach.amongTests) return SETTER.test(code) && !isOnFresh ? { how: 'steered', item } : undefined;
  const isMethod = /^(await )?[\w$]+(\.|->)/.test(code);
  const touched = names.slice(isMethod ? 0 : 1).filter((name) => name !== 't' && !reach.fresh.has(name));
  const isForNewCode = reach.leadsToAssertion || names.some((name) => reach.fresh.has(name));
  return isForNewCode && !touched.some((name) => isReadLater(name, reach))
    ? undefined
    : { how: 'steered', item };
}

/** How statements that were put in together change what the existing tests check. */
export function bendOfRun(run: Item[], reach: Reach, mayExit = false): Bend | undefined {
  const lastAssertion = run.findLastIndex(asserts);
  for (const [index, item] of run.entries()) {
    const bend = bendOfStatement(
      item,
      { ...reach, leadsToAssertion: reach.leadsToAssertion || index < lastAssertion },
      mayExit,
    );
    if (bend) return bend;
  }
  return undefined;
}
