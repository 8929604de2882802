import path from 'node:path';
import { systemClock } from '../../src/platform/clock';
import { createCommands } from '../../src/platform/commands/runner';
import { newId } from '../../src/platform/hash';

export const COMMAND_SECONDS = 600;

const isOurs = (folder: string) => folder.endsWith(path.join('node_modules', '.bin'));

/** For everything that runs in a task's folder: this process's, without the settings and tools that `npm run` adds. */
export const taskEnvironment = () => ({
  ...Object.fromEntries(Object.entries(process.env).filter(([name]) => !name.startsWith('npm_'))),
  PATH: (process.env.PATH ?? '')
    .split(path.delimiter)
    .filter((folder) => !isOurs(folder))
    .join(path.delimiter),
});

const commands = createCommands({ env: taskEnvironment, clock: systemClock });

export async function sh(command: string, cwd: string): Promise<{ ok: boolean; output: string }> {
  const request = { id: newId(), taskId: 'eval', command, cwd, background: false, interactive: false };
  const { state, output } = await commands.run(
    { ...request, timeoutSeconds: COMMAND_SECONDS, env: { CI: 'true' } },
    new AbortController().signal,
  );
  return { ok: state.kind === 'exited' && state.exitCode === 0, output };
}

export async function mustRun(command: string, cwd: string): Promise<string> {
  const { ok, output } = await sh(command, cwd);
  if (!ok) throw new Error(`${command} failed:\n${output.slice(-2000)}`);
  return output;
}
