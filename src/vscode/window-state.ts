import { readFileSync } from 'node:fs';
import path from 'node:path';
import { z } from 'zod';
import type { Disposable } from '../domain/lifecycle';
import { Queue } from '../domain/queue';
import { hashOf } from '../platform/hash';
import { writePrivateFile } from '../platform/private-files';
import { isFromNewerVersion, newerVersionError, toStoredJson } from '../platform/stored-json';

const progressSchema = z.object({
  base: z.string(),
  text: z.string(),
  verdict: z.enum(['accepted', 'rejected']).optional(),
});

const stateSchema = z.object({
  draft: z.string().default(''),
  shownTask: z.string().optional(),
  /** What has been done in the diffs of each task's pending approval, by item id. */
  reviews: z
    .array(
      z.object({ taskId: z.string(), approvalId: z.string(), files: z.record(z.string(), progressSchema) }),
    )
    .default([]),
});

type State = z.infer<typeof stateSchema>;

function readJson(file: string): unknown {
  try {
    return JSON.parse(readFileSync(file, 'utf8'));
  } catch {
    return {};
  }
}

function read(file: string): State {
  const stored = readJson(file);
  return (!isFromNewerVersion(stored) && stateSchema.safeParse(stored).data) || stateSchema.parse({});
}

/** What a window needs back after a reload. In a browser, the editor's own storage loses its last few seconds. */
export class WindowState implements Disposable {
  private readonly file: string;
  private state: State;
  private readonly saves = new Queue();

  /** `workspace` is absent in a window with no folder. What was typed there follows into the next one opened. */
  constructor(
    home: string,
    workspace: string | undefined,
    private readonly warn: (error: unknown) => void,
  ) {
    const fileOf = (name = '') => path.join(home, 'windows', `${hashOf(name)}.json`);
    this.file = fileOf(workspace);
    this.state = read(this.file);
    const { draft } = read(fileOf());
    if (!workspace || !draft || this.state.draft) return;
    this.update({ draft });
    this.save(fileOf(), {});
  }

  get current(): Readonly<State> {
    return this.state;
  }

  update(change: Partial<State>): void {
    this.state = { ...this.state, ...change };
    this.save(this.file, this.state);
  }

  dispose(): Promise<void> {
    return this.saves.drained();
  }

  private save(file: string, state: Partial<State>): void {
    const write = () => {
      if (isFromNewerVersion(readJson(file))) throw newerVersionError(file);
      return writePrivateFile(file, toStoredJson(state));
    };
    this.saves.run(write).catch(this.warn);
  }
}
