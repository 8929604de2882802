import fs from 'node:fs';
import { z } from 'zod';
import { messageOf } from '../../src/domain/errors';

const file = z.string().min(1);

const steps = z.array(
  z.discriminatedUnion('type', [
    z.strictObject({ type: z.literal('run'), command: z.string() }),
    // Of several files, each needs its `diff --git` line.
    z.strictObject({ type: z.literal('diff'), diff: z.string() }),
    z.strictObject({ type: z.literal('edit'), file, old: z.string(), new: z.string() }),
    z.strictObject({
      type: z.literal('create'),
      file,
      content: z.string(),
      append: z.literal(true).optional(),
    }),
  ]),
);

const published = z.strictObject({
  registry: z.enum(['npm', 'pypi-wheel', 'pypi-source', 'go', 'crates']),
  name: z.string().regex(/^[@\w][\w@/.-]*$/),
  version: z.string().regex(/^\w[\w.+-]*$/),
});

const taskSchema = z.strictObject({
  id: z.string().regex(/^\w[\w.-]*$/),
  language: z.string(),
  /** Where the report was made, and the release that fixed it. */
  source: z.string().optional(),
  /** Run once, after all tuning, and reported apart. */
  frozen: z.boolean().optional(),
  /** What the user types. Each after the first is a follow-up. */
  messages: z.array(z.string().min(1)).min(1),
  /** `prepare` makes a checkout of the package, with what its tests need. One commit then holds it. */
  project: z.strictObject({ published: published.optional(), prepare: steps }),
  /** The user's own work after that commit. */
  setup: steps.optional(),
  /** The reference solution. */
  fix: steps,
  /** Adds the hidden test to the project's tests as they were at the start. */
  test: steps,
  /** All must pass. The first runs the hidden test, and the others the old tests around it. */
  commands: z.array(z.string()),
  /** For a task that is solved in words, and changes no file: patterns that the answer must match. */
  answer: z.strictObject({ expected: z.array(z.string()).min(1), reference: z.string() }).optional(),
});

export type Task = z.infer<typeof taskSchema>;
export type Step = Task['fix'][number];
export type Published = z.infer<typeof published>;

/** One task a line. */
export function readTasks(file: string): Task[] {
  const lines = new TextDecoder().decode(fs.readFileSync(file)).split('\n');
  return lines.flatMap((line, index) => {
    try {
      return line.trim() ? taskSchema.parse(JSON.parse(line)) : [];
    } catch (error) {
      const why = error instanceof z.ZodError ? z.prettifyError(error) : messageOf(error);
      throw new Error(`${file}, line ${index + 1}: ${why}`);
    }
  });
}
