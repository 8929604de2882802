import { systemClock } from '../../src/platform/clock';
import { detectShell } from '../../src/platform/commands/process';
import { createCommands } from '../../src/platform/commands/runner';
import { openNodeWorkspace } from '../../src/platform/workspace/node-workspace';
import { detectChecks } from '../../src/verify/checks/detect';
import { readCheckRun } from '../../src/verify/checks/read-run';

export const manifest = (scripts, more = {}) => JSON.stringify({ scripts, ...more });

export async function detectIn(folders, { commands = undefined, ...options } = {}) {
  return detectChecks({
    workspace: await openNodeWorkspace([folders].flat()),
    settings: { commands, timeoutSeconds: 50, knownFailures: [] },
    changed: [],
    shell: detectShell(process.env),
    ...options,
  });
}

/** Detects the folder's first check and runs it for real. */
export async function runCheck(folder, options = {}) {
  const [check] = await detectIn(folder, options);
  const commands = createCommands({ env: () => process.env, clock: systemClock });
  const { command, env } = check;
  const request = { id: 'check', taskId: 'task', cwd: folder, background: false, interactive: false };
  const result = await commands.run(
    { ...request, command, env, timeoutSeconds: 50 },
    new AbortController().signal,
  );
  await commands.dispose();
  return readCheckRun(check, result);
}
