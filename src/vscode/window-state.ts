import { readdir, rm, stat } from 'node:fs/promises';
import path from 'node:path';
import { z } from 'zod';
import type { Disposable } from '../domain/lifecycle';
import { Queue } from '../domain/queue';
import { hashOf } from '../platform/hash';
import { unlessMissing } from '../platform/private-files';
import { readState, writeState } from './state-files';

const KEPT_MILLISECONDS = 90 * 24 * 60 * 60_000;

const stateSchema = z.object({ draft: z.string(), shownTask: z.string().optional() });

type State = z.infer<typeof stateSchema>;

const EMPTY: State = { draft: '' };

interface Options {
  home: string;
  /** Absent in a window with no folder. What was typed there follows into the next one opened. */
  workspace?: string;
  mask(text: string): Promise<string>;
  warn(error: unknown): void;
}

async function removeOlder(folder: string, oldest: number): Promise<void> {
  for (const name of (await unlessMissing(readdir(folder))) ?? []) {
    const file = path.join(folder, name);
    const modified = (await unlessMissing(stat(file)))?.mtimeMs ?? oldest;
    if (modified < oldest) await rm(file, { force: true });
  }
}

/** What a window needs back after a reload. In a browser, the editor's own storage loses its last few seconds. */
export class WindowState implements Disposable {
  private readonly folder: string;
  private readonly writes = new Queue();
  private state: State;

  constructor(private readonly options: Options) {
    this.folder = path.join(options.home, 'windows');
    this.state = this.read(options.workspace);
    const { draft } = this.read(undefined);
    if (!options.workspace || !draft || this.state.draft) return;
    this.update({ draft });
    this.save(undefined, EMPTY);
  }

  get current(): Readonly<State> {
    return this.state;
  }

  update(change: Partial<State>): void {
    this.state = { ...this.state, ...change };
    this.save(this.options.workspace, this.state);
  }

  /** Forgets the windows that have not been used for 90 days. */
  prune(now: number): void {
    this.writes.run(() => removeOlder(this.folder, now - KEPT_MILLISECONDS)).catch(this.options.warn);
  }

  dispose(): Promise<void> {
    return this.writes.drained();
  }

  private fileOf(workspace = ''): string {
    return path.join(this.folder, `${hashOf(workspace)}.json`);
  }

  private read(workspace: string | undefined): State {
    return readState(this.fileOf(workspace), stateSchema) ?? EMPTY;
  }

  private save(workspace: string | undefined, { draft, shownTask }: State): void {
    const { mask, warn } = this.options;
    const write = async () => {
      const masked = { draft: draft && (await mask(draft)), shownTask };
      await writeState(this.fileOf(workspace), draft || shownTask ? masked : undefined);
    };
    this.writes.run(write).catch(warn);
  }
}
