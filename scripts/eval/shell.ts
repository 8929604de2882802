import { systemClock } from '../../src/platform/clock';
import { createCommands } from '../../src/platform/commands/runner';
import { newId } from '../../src/platform/hash';

export const COMMAND_SECONDS = 600;

/** For everything that runs in a task's folder. With -trimpath, copies of a Go project share one build cache. */
export const taskEnvironment = () => ({
  ...process.env,
  GOFLAGS: `${process.env.GOFLAGS ?? ''} -trimpath`.trim(),
  PYTHONDONTWRITEBYTECODE: '1',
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
