import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import { parse, stringify } from 'smol-toml';
import { z } from 'zod';
import { hashOf } from '../../src/platform/hash';
import { type AgentLine, type Arm, runArm } from './arms';
import { REPLY_TOKENS, relay } from './exchange';
import { type Grade, grade } from './grade';
import { readTree, startProject } from './project-files';
import { COMMAND_SECONDS, limiter } from './shell';
import type { Task } from './task';

const configSchema = z.looseObject({
  providers: z.array(z.looseObject({ kind: z.string().optional() })).min(1),
  checks: z.looseObject({}).optional(),
  commands: z.looseObject({}).optional(),
});

export interface Evaluation {
  run: string;
  arm: Arm;
  config: z.infer<typeof configSchema>;
  /** Present when replies are pasted. */
  exchange?: string;
  maxRequests: number;
  signal: AbortSignal;
}

export interface Attempt extends Grade {
  taskId: string;
  events: AgentLine[];
  /** Where the agent's work and its pasted replies were left. */
  project: string;
  exchange?: string;
}

/** Setting up and grading compete with the agents for the processor. */
const heavy = limiter(1);

export function readConfig(file: string | undefined): Evaluation['config'] {
  if (!file) return { providers: [{ id: 'by-hand', kind: 'paste', promptTokens: 26_000 }] };
  const config = configSchema.safeParse(parse(fs.readFileSync(file, 'utf8').replace(/^\uFEFF/, '')));
  if (!config.success) throw new Error(`${file}: ${z.prettifyError(config.error)}`);
  return config.data;
}

/** Tells an answerer nothing about the task or the arm. */
const keyOf = ({ run, arm }: Evaluation, task: Task) => hashOf(`${run}/${arm}/${task.id}`).slice(0, 8);

export const exchangeOf = (evaluation: Evaluation, task: Task) =>
  evaluation.exchange && path.join(evaluation.exchange, keyOf(evaluation, task));

function writeSettings(home: string, { config }: Evaluation, pasteFolder: string): void {
  const providers = config.providers.map((provider) => ({
    ...provider,
    replyTokens: REPLY_TOKENS,
    ...(provider.kind === 'paste' && { folder: pasteFolder }),
  }));
  // Many tasks share one machine, and its load must not decide a result.
  const patient = (table?: object) => ({ timeoutSeconds: COMMAND_SECONDS, ...table });
  const settings = {
    ...config,
    providers,
    checks: patient(config.checks),
    commands: patient(config.commands),
  };
  fs.mkdirSync(home, { recursive: true });
  fs.writeFileSync(path.join(home, 'config.toml'), stringify(settings));
}

/** Runs one task in a fresh folder outside this repository, and grades what the agent left there. */
export async function attempt(evaluation: Evaluation, task: Task): Promise<Attempt> {
  const { arm, maxRequests } = evaluation;
  const folder = path.join(os.tmpdir(), 'freecode-eval', keyOf(evaluation, task));
  const project = path.join(folder, 'project');
  const home = path.join(folder, 'home');
  const pasteFolder = path.join(folder, 'paste');
  const exchange = exchangeOf(evaluation, task);
  fs.rmSync(folder, { recursive: true, force: true });
  await heavy(() => startProject(project, task));
  writeSettings(home, evaluation, pasteFolder);

  const over = new AbortController();
  const signal = AbortSignal.any([evaluation.signal, over.signal]);
  const [events] = await Promise.all([
    runArm(arm, { messages: task.messages, project, home, maxRequests, signal }).finally(() => over.abort()),
    exchange && relay(pasteFolder, exchange, signal).finally(() => over.abort()),
  ]);
  const answer = events.findLast((event) => event.type === 'reply')?.message ?? '';
  const verified = events.findLast((event) => event.type === 'result')?.verified ?? false;
  const graded = await heavy(() => grade(task, { tree: readTree(project), answer, verified }));
  return { taskId: task.id, ...graded, events, project, exchange };
}
