import { isDeepStrictEqual } from 'node:util';
import { FreeCodeError } from '../../domain/errors';
import type { Fact, FactEditor, Memory } from '../../domain/memory';
import type { Redactor } from '../../domain/policy';
import { Queue } from '../../domain/queue';
import type { Clock, Records } from '../../domain/runtime';
import type { Workspace } from '../../domain/workspace';
import { hashOf, newId } from '../../platform/hash';
import { filesNamedIn, markStale } from './freshness';
import { bestMatches } from './relevance';
import { MAX_FACT_CHARACTERS, MAX_FACTS, privateShelf, type Shelf, sharedShelf } from './shelves';

export interface MemoryOptions {
  records: Records<unknown>;
  workspace: Workspace;
  shared(): boolean;
  redactor: Redactor;
  clock: Clock;
}

interface Held {
  fact: Fact;
  shelf: Shelf;
}

/** Facts that differ only in case, spacing or a final full stop are one fact. */
const gistOf = ({ text }: { text: string }) => text.toLowerCase().replace(/\s+/g, ' ').replace(/\.$/, '');

const isUsers = ({ fact }: Held) => fact.source === 'user';

/** Of the copies of one fact, the one that stands for them all: the user's, or else the newest. */
function foremost(held: Held[]): Map<string, Held> {
  const byGist = new Map<string, Held>();
  for (const copy of [...held.filter(isUsers), ...held]) {
    if (!byGist.has(gistOf(copy.fact))) byGist.set(gistOf(copy.fact), copy);
  }
  return byGist;
}

export function createMemory({ records, workspace, shared, redactor, clock }: MemoryOptions): Memory {
  const mine = privateShelf(records);
  const ours = sharedShelf(workspace);
  // Each change reads and then writes, so they take turns.
  const changes = new Queue();

  /** The newest first. */
  async function everything(): Promise<Held[]> {
    const shelves = shared() ? [mine, ours] : [mine];
    const held = await Promise.all(
      shelves.map(async (shelf) => (await shelf.read()).facts.map((fact) => ({ fact, shelf }))),
    );
    return held
      .flat()
      .reverse()
      .sort((a, b) => b.fact.date.localeCompare(a.fact.date));
  }

  /** The copies of a fact, such as those from other clones, the foremost first. Throws unless `editor` may touch them. */
  async function copiesOf(id: string, editor: FactEditor): Promise<[Held, ...Held[]]> {
    const held = await everything();
    const found = held.find(({ fact }) => fact.id === id);
    if (!found) throw new FreeCodeError('not-found', `No fact has the id ${id}.`);
    const shown = foremost(held).get(gistOf(found.fact)) ?? found;
    if (editor.by === 'model' && isUsers(shown) && editor.consent !== hashOf(shown.fact.text)) {
      throw new FreeCodeError(
        'conflict',
        `The user wrote the fact ${id}, and has not agreed to this change.`,
      );
    }
    return [shown, ...held.filter((other) => other !== shown && gistOf(other.fact) === gistOf(found.fact))];
  }

  async function contentOf(given: string): Promise<Pick<Fact, 'text' | 'date' | 'files'>> {
    const text = (await redactor.mask(given)).trim();
    if (text === '') throw new FreeCodeError('usage', 'A fact needs some text.');
    if (text.length > MAX_FACT_CHARACTERS) {
      throw new FreeCodeError('too-large', `A fact holds at most ${MAX_FACT_CHARACTERS} characters.`);
    }
    return { text, date: new Date(clock.now()).toISOString(), files: await filesNamedIn(workspace, text) };
  }

  /** Only private facts are ever dropped to make room, and never one that the user wrote. */
  async function shelfWithRoom(kind: Fact['kind'], held: Held[]): Promise<Shelf> {
    const on = (shelf: Shelf) => held.filter((each) => each.shelf === shelf).map(({ fact }) => fact);
    if (shared() && kind !== 'team-run' && on(ours).length < MAX_FACTS) return ours;
    if (on(mine).length < MAX_FACTS) return mine;
    const oldest = on(mine).findLast((fact) => fact.source !== 'user');
    if (!oldest)
      throw new FreeCodeError('too-large', `Memory holds ${MAX_FACTS} facts of yours. Delete one first.`);
    await mine.remove(oldest.id);
    return mine;
  }

  async function add(given: Pick<Fact, 'kind' | 'text' | 'source'>): Promise<Fact> {
    const [content, held] = await Promise.all([contentOf(given.text), everything()]);
    const known = foremost(held).get(gistOf(content));
    if (known && isUsers(known) && given.source !== 'user') return known.fact;
    const becomesUsers = given.source === 'user' && known?.fact.source !== 'user';
    // A new date alone is not worth a change in the repository.
    if (known?.shelf === ours && !becomesUsers && isDeepStrictEqual(known.fact.files, content.files))
      return known.fact;
    const fact = { id: known?.fact.id ?? newId(), kind: given.kind, source: given.source, ...content };
    await (known?.shelf ?? (await shelfWithRoom(fact.kind, held))).put(fact);
    return fact;
  }

  return {
    async search(query) {
      const held = await everything();
      const shown = new Set(foremost(held).values());
      const distinct = held.filter((copy) => shown.has(copy)).map(({ fact }) => fact);
      return markStale(workspace, query.trim() ? bestMatches(distinct, query) : distinct);
    },
    add: (fact) => changes.run(() => add(fact)),
    change: (id, text, editor) =>
      changes.run(async () => {
        const [{ fact, shelf }, ...duplicates] = await copiesOf(id, editor);
        const source = editor.by === 'user' ? 'user' : fact.source;
        await shelf.put({ ...fact, source, ...(await contentOf(text)) });
        for (const duplicate of duplicates) await duplicate.shelf.remove(duplicate.fact.id);
      }),
    remove: (id, editor) =>
      changes.run(async () => {
        for (const { fact, shelf } of await copiesOf(id, editor)) await shelf.remove(fact.id);
      }),
    conflicts: async () => (shared() ? (await ours.read()).unreadable : []),
  };
}
