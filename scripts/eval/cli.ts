import { spawn } from 'node:child_process';
import { once } from 'node:events';
import path from 'node:path';
import { createInterface } from 'node:readline';
import { text } from 'node:stream/consumers';
import type { TaskResult } from '../../src/domain/chat';
import { taskEnvironment } from './shell';

export type AgentLine = { seconds: number } & (
  | { type: 'request'; tokens: number; cause: string; tasks?: string[] }
  | { type: 'reply'; message: string }
  | ({ type: 'result'; requests: number; share?: number; taskId: string; verified: boolean } & TaskResult)
);

export interface Place {
  folder: string;
  home: string;
  signal: AbortSignal;
}

export const CLI = path.resolve(__dirname, '../../dist/cli.js');

/** Runs the built CLI. Each line of its output comes with the seconds since its start. */
export async function freecode(args: string[], { folder, home, signal }: Place) {
  const env = { ...taskEnvironment(), FREECODE_HOME: home };
  const child = spawn(process.execPath, [CLI, ...args], { cwd: folder, env, signal });
  child.stdin.end();
  const start = performance.now();
  const lines: { line: string; seconds: number }[] = [];
  createInterface(child.stdout).on('line', (line) =>
    lines.push({ line, seconds: (performance.now() - start) / 1000 }),
  );
  const [errors] = await Promise.all([text(child.stderr), once(child, 'close')]);
  return { lines, errors: errors.trim().slice(-2000) };
}

/** A run that ends without a result, or before any request, says nothing about the agent. */
export async function eventsOf(args: string[], place: Place): Promise<AgentLine[]> {
  const { lines, errors } = await freecode([...args, '--json', '--yes'], place);
  const events: AgentLine[] = lines.map(({ line, seconds }) => ({ ...JSON.parse(line), seconds }));
  if (events.some((event) => event.type === 'result' && event.requests > 0)) return events;
  throw new Error(errors || 'The agent gave no result.');
}
