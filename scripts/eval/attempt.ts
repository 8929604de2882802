import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import { parse, stringify } from 'smol-toml';
import { z } from 'zod';
import { hashOf } from '../../src/platform/hash';
import { checkOut, snapshot } from './checkout';
import { type AgentLine, eventsOf, freecode, type Place } from './cli';
import { relay } from './exchange';
import { type Grade, grade } from './grade';
import type { Task } from './task';
import type { Turns } from './turns';

const configSchema = z.looseObject({
  providers: z.array(z.looseObject({ kind: z.string().optional() })).min(1),
});

export interface Evaluation {
  run: string;
  config: z.infer<typeof configSchema>;
  /** Present when replies are pasted. */
  exchange?: string;
  replyTokens: number;
  maxRequests: number;
  checkouts?: string;
  turns: Turns;
  signal: AbortSignal;
}

export interface Attempt extends Grade {
  taskId: string;
  events: AgentLine[];
  /** Where its prompts and pasted replies were left. */
  exchange?: string;
}

/** Tasks that go through one conversation or one backlog. */
export type Batch = [Task, ...Task[]];

export function readConfig(file?: string): Evaluation['config'] {
  if (!file) return { providers: [{ id: 'by-hand', kind: 'paste', promptTokens: 26_000 }] };
  const config = configSchema.safeParse(parse(new TextDecoder().decode(fs.readFileSync(file))));
  if (!config.success) throw new Error(`${file}: ${z.prettifyError(config.error)}`);
  return config.data;
}

/** Tells an answerer nothing about the task. */
const keyOf = ({ run }: Evaluation, task: Task) => hashOf(`${run}/${task.id}`).slice(0, 8);

export const exchangeOf = (evaluation: Evaluation, task: Task) =>
  evaluation.exchange && path.join(evaluation.exchange, keyOf(evaluation, task));

/** A new home folder, whose settings name the provider and leave all else at its default. */
function makeHome(evaluation: Evaluation, task: Task): { home: string; pasteFolder: string } {
  const { config, replyTokens } = evaluation;
  const root = path.join(os.tmpdir(), 'freecode-eval', keyOf(evaluation, task));
  const [home, pasteFolder] = [path.join(root, 'home'), path.join(root, 'paste')];
  const providers = config.providers.map((provider) => ({
    ...provider,
    replyTokens,
    ...(provider.kind === 'paste' && { folder: pasteFolder }),
  }));
  fs.rmSync(root, { recursive: true, force: true });
  fs.mkdirSync(home, { recursive: true });
  fs.writeFileSync(path.join(home, 'config.toml'), stringify({ ...config, providers }));
  return { home, pasteFolder };
}

/** Does `work` in the task's fresh checkout, while its prompts are carried to the answerer. */
async function inCheckout<T>(evaluation: Evaluation, task: Task, work: (place: Place) => Promise<T>) {
  const { turns, replyTokens } = evaluation;
  const answerer = exchangeOf(evaluation, task);
  const folder = await checkOut(task, evaluation.checkouts);
  const { home, pasteFolder: provider } = makeHome(evaluation, task);
  const over = new AbortController();
  const signal = AbortSignal.any([evaluation.signal, over.signal]);
  const idle = (waiting: Promise<string>) => turns.lending(waiting);
  const [result] = await Promise.all([
    work({ folder, home, signal }).finally(() => over.abort()),
    answerer && relay({ provider, answerer, replyTokens, idle, signal }).finally(() => over.abort()),
  ]);
  return result;
}

/** Sends the task's messages one after another, and grades what the agent left. */
export function attemptAlone(evaluation: Evaluation, [task]: Batch): Promise<Attempt[]> {
  return inCheckout(evaluation, task, async (place) => {
    const start = await snapshot(place.folder);
    const events: AgentLine[] = [];
    for (const [index, message] of task.messages.entries()) {
      const flags = ['--max-requests', `${evaluation.maxRequests}`, ...(index ? ['--resume', 'last'] : [])];
      events.push(...(await eventsOf(['exec', message, ...flags], place)));
    }
    const answer = events.findLast((event) => event.type === 'reply')?.message ?? '';
    const graded = await grade(task, { folder: place.folder, start, answer });
    return [{ taskId: task.id, ...graded, events, exchange: exchangeOf(evaluation, task) }];
  });
}

/** Runs the tasks of one project as a backlog. Each result is then applied by itself, and graded. */
export function attemptAsBacklog(evaluation: Evaluation, tasks: Batch): Promise<Attempt[]> {
  const [first] = tasks;
  return inCheckout(evaluation, first, async (place) => {
    const ids = new Map<Task, string>();
    for (const task of tasks) {
      const { lines } = await freecode(['queue', 'add', task.messages.join('\n\n')], place);
      ids.set(task, lines[0]?.line.split(' ')[0] ?? '');
    }
    const all = await eventsOf(['queue', 'run'], place);
    const attempts: Attempt[] = [];
    for (const [task, id] of ids) {
      const start = await snapshot(await checkOut(first, evaluation.checkouts));
      await freecode(['queue', 'apply', id, '--yes'], place);
      // A shared request is counted once, with its first task.
      const events = all.filter((event) =>
        event.type === 'request' ? event.tasks?.[0] === id : event.type === 'result' && event.taskId === id,
      );
      const graded = await grade(task, { folder: place.folder, start, answer: '' });
      attempts.push({ taskId: task.id, ...graded, events, exchange: exchangeOf(evaluation, first) });
    }
    return attempts;
  });
}
