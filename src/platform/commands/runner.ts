import type { ChildProcess } from 'node:child_process';
import type { CommandRequest, Commands, LiveCommand } from '../../domain/commands';
import { messageOf } from '../../domain/errors';
import { type Disposable, Emitter } from '../../domain/lifecycle';
import type { Clock, Environment } from '../../domain/runtime';
import { CANNOT_START, RunningCommand } from './live-command';
import { detectShell, killTree, spawnShell } from './process';

/** `env` is the environment that commands get as it is: pass it through `commandEnvironment`. */
export function createCommands(options: { env: () => Environment; clock: Clock }): Commands & Disposable {
  const shell = detectShell(options.env());
  const starts = new Emitter<LiveCommand>();
  /** Until their pipes close, which is after the command's end if it left something running. */
  const children = new Map<RunningCommand, ChildProcess>();
  const typedSecrets = new Set<string>();
  let disposed = false;

  function start(request: CommandRequest): RunningCommand {
    // One pipe for both streams keeps their order.
    const script = shell.kind === 'posix' ? `exec 2>&1; ${request.command}` : request.command;
    const child = spawnShell(shell, script, { cwd: request.cwd, env: { ...options.env(), ...request.env } });
    const command = new RunningCommand(request, child, options.clock, (secret) => typedSecrets.add(secret));
    children.set(command, child);
    // By now it has ended or is being stopped; `stop` only waits for that.
    child.on('close', () => void command.stop().then(() => children.delete(command)));
    return command;
  }

  return {
    shell,
    onStart: starts.subscribe,
    running: () => [...children.keys()].filter((command) => !command.hasEnded),
    typedSecrets: () => [...typedSecrets],
    async run(request, signal) {
      if (signal.aborted || disposed) return { state: { kind: 'stopped' }, output: '', milliseconds: 0 };
      let command: RunningCommand;
      try {
        command = start(request);
      } catch (error) {
        const output = `The command could not start: ${messageOf(error)}\n`;
        return { state: { kind: 'exited', exitCode: CANNOT_START }, output, milliseconds: 0 };
      }
      const stop = () => void command.stop();
      signal.addEventListener('abort', stop);
      starts.emit(command);
      return command.settled.finally(() => signal.removeEventListener('abort', stop));
    },
    async dispose() {
      disposed = true;
      await Promise.all(
        [...children].map(async ([command, child]) => {
          await (command.hasEnded ? killTree(child) : command.stop());
          for (const stream of child.stdio) stream?.destroy();
        }),
      );
    },
  };
}
