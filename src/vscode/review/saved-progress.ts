import { existsSync } from 'node:fs';
import path from 'node:path';
import { z } from 'zod';
import type { Disposable } from '../../domain/lifecycle';
import { Queue } from '../../domain/queue';
import { readState, writeState } from '../state-files';
import type { Progress } from './outcome';

const progressSchema = z.object({
  base: z.string(),
  text: z.string(),
  verdict: z.enum(['accepted', 'rejected']).optional(),
});
const savedSchema = z.object({ approvalId: z.string(), files: z.record(z.string(), progressSchema) });

type ByItem = Record<string, Progress>;

const fileIn = (taskFolder: string) => path.join(taskFolder, 'review.json');

/**
 * Lets a review survive a reload, or a look at another task. It holds the files' real text, as the pending edits
 * do, so it lies beside them in the task's folder and goes with it.
 */
export class SavedProgress implements Disposable {
  private readonly writes = new Queue();
  /** What is on its way to the disk. */
  private readonly unwritten = new Map<string, z.infer<typeof savedSchema>>();

  read(taskFolder: string, approvalId: string): ByItem {
    const saved = this.unwritten.get(taskFolder) ?? readState(fileIn(taskFolder), savedSchema);
    return saved?.approvalId === approvalId ? saved.files : {};
  }

  write(taskFolder: string, approvalId: string, files: ByItem): Promise<void> {
    const saved = { approvalId, files };
    this.unwritten.set(taskFolder, saved);
    return this.writes.run(async () => {
      // The task may have been deleted.
      if (existsSync(taskFolder))
        await writeState(fileIn(taskFolder), Object.keys(files).length > 0 ? saved : undefined);
      if (this.unwritten.get(taskFolder) === saved) this.unwritten.delete(taskFolder);
    });
  }

  dispose(): Promise<void> {
    return this.writes.drained();
  }
}
