import { execFile } from 'node:child_process';
import path from 'node:path';
import type { TaskResult } from '../../src/domain/chat';
import { taskEnvironment } from './shell';

export const ARMS = ['freecode', 'baseline'] as const;
export type Arm = (typeof ARMS)[number];

export type AgentLine =
  | { type: 'request'; tokens: number; cause: string }
  | { type: 'reply'; message: string }
  | ({ type: 'result'; requests: number } & TaskResult);

export interface ArmRun {
  messages: string[];
  project: string;
  home: string;
  maxRequests: number;
  signal: AbortSignal;
}

const REPOSITORY = path.resolve(__dirname, '../..');
export const CLI = path.join(REPOSITORY, 'dist/cli.js');

/** A run that ends without a result, or before any request, says nothing about the agent. */
function runNode(args: string[], { home, signal }: ArmRun): Promise<AgentLine[]> {
  const options = {
    cwd: REPOSITORY,
    env: { ...taskEnvironment(), FREECODE_HOME: home },
    maxBuffer: 2 ** 28,
    signal,
  };
  return new Promise((resolve, reject) => {
    execFile(process.execPath, args, options, (error, stdout, stderr) => {
      const whole = stdout.split('\n').slice(0, -1);
      const lines: AgentLine[] = whole.map((line) => JSON.parse(line));
      const last = lines.at(-1);
      if (last?.type === 'result' && last.requests > 0) resolve(lines);
      else reject(new Error(stderr.trim().slice(-2000) || error?.message || 'The agent gave no result.'));
    }).stdin?.end();
  });
}

/** Sends the messages one after another, and returns every event that the agent printed. */
export async function runArm(arm: Arm, run: ArmRun): Promise<AgentLine[]> {
  const { messages, project, maxRequests } = run;
  if (arm === 'baseline') {
    return runNode(
      ['--import', 'tsx', path.join(__dirname, 'baseline.ts'), project, `${maxRequests}`, ...messages],
      run,
    );
  }
  const lines: AgentLine[] = [];
  for (const [index, message] of messages.entries()) {
    const flags = ['--yes', '--json', '--cwd', project, '--max-requests', `${maxRequests}`];
    lines.push(
      ...(await runNode([CLI, 'exec', message, ...flags, ...(index > 0 ? ['--resume', 'last'] : [])], run)),
    );
  }
  return lines;
}
