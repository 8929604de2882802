import { readdir } from 'node:fs/promises';
import path from 'node:path';
import { z } from 'zod';
import type { Fact } from '../../domain/memory';
import type { Records } from '../../domain/runtime';
import type { Workspace } from '../../domain/workspace';
import { unlessMissing } from '../../platform/private-files';
import { isFromNewerVersion, withVersion } from '../../platform/stored-json';
import { placeIn } from '../../platform/workspace/locate';

export const MAX_FACTS = 200;
export const MAX_FACT_CHARACTERS = 2_000;
export const MAX_FILES = 10;
/** Clones that each stayed under the cap can pass it together. */
const MAX_SHARED_FILES = 5 * MAX_FACTS;

const storedFact = z.object({
  kind: z.enum(['fact', 'command', 'fix', 'team-run']),
  text: z.string().trim().min(1).max(MAX_FACT_CHARACTERS),
  source: z.enum(['model', 'user', 'check']),
  date: z.union([z.iso.datetime(), z.iso.date()]),
  files: z
    .record(z.string(), z.string())
    .refine((files) => Object.keys(files).length <= MAX_FILES)
    .default({}),
});

/** One place where facts are kept. */
export interface Shelf {
  read(): Promise<{ facts: Fact[]; unreadable: string[] }>;
  put(fact: Fact): Promise<void>;
  remove(id: string): Promise<void>;
}

function asFact(id: string, stored: unknown): Fact[] {
  const { data } = storedFact.safeParse(stored);
  return data && !isFromNewerVersion(stored) ? [{ id, ...data }] : [];
}

export function privateShelf(records: Records<unknown>): Shelf {
  return {
    read: async () => ({
      facts: [...(await records.all())].flatMap(([id, stored]) => asFact(id, stored)),
      unreadable: [],
    }),
    put: async ({ id, ...stored }) => void (await records.update(id, () => stored)),
    remove: async (id) => void (await records.update(id, () => undefined)),
  };
}

/** One file for each fact, so that git merges additions and deletions by itself. */
export function sharedShelf(workspace: Workspace): Shelf {
  const folder = path.join(workspace.roots[0]?.folder ?? '', '.freecode', 'memory');
  const fileOf = (id: string) => path.join(folder, `${id}.json`);

  /** Conflict markers are not JSON, so a file that holds them yields no fact. */
  const load = (id: string) =>
    workspace
      .readText(fileOf(id))
      .then((document) => asFact(id, JSON.parse(document?.text ?? '')))
      .catch(() => []);

  return {
    async read() {
      const names = (await unlessMissing(readdir(folder))) ?? [];
      const ids = names.filter((name) => name.endsWith('.json')).map((name) => path.basename(name, '.json'));
      const facts: Fact[] = [];
      const unreadable: string[] = [];
      for (const id of ids.sort().slice(0, MAX_SHARED_FILES)) {
        const [fact] = await load(id);
        if (fact) facts.push(fact);
        else unreadable.push(placeIn(workspace.roots, fileOf(id))?.path ?? fileOf(id));
      }
      return { facts, unreadable };
    },
    put: ({ id, ...stored }) =>
      workspace.writeText(fileOf(id), `${JSON.stringify(withVersion(stored), null, 2)}\n`),
    remove: (id) => workspace.remove(fileOf(id)),
  };
}
