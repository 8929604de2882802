import type { Shell } from '../domain/commands';
import type { Clock, Environment } from '../domain/runtime';
import type { HookSettings } from '../domain/settings';
import { killTree, spawnShell } from '../platform/commands/process';

const MAX_OUTPUT_CHARACTERS = 4_000_000;
const MAX_ERROR_CHARACTERS = 1_000;

export interface HookHost {
  shell: Shell;
  cwd: string;
  env: Environment;
  clock: Clock;
}

export type HookRun = { ok: true; output: string } | { ok: false; problem: string };

/** Gives the hook `input` as one line of JSON. Never rejects. */
export async function runHookProcess(hook: HookSettings, input: object, host: HookHost): Promise<HookRun> {
  const timer = new AbortController();
  let child: ReturnType<typeof spawnShell> | undefined;
  const run = await new Promise<HookRun>((resolve) => {
    const fail = (problem: string) => resolve({ ok: false, problem });
    let output = '';
    let errors = '';
    child = spawnShell(host.shell, hook.command, host);
    child.stdout.setEncoding('utf8').on('data', (chunk: string) => {
      if (output.length > MAX_OUTPUT_CHARACTERS) fail('printed too much');
      else output += chunk;
    });
    child.stderr.setEncoding('utf8').on('data', (chunk: string) => {
      errors = (errors + chunk).slice(-MAX_OUTPUT_CHARACTERS);
    });
    child.on('error', (error) => fail(`could not start: ${error.message}`));
    child.on('close', (code, signal) => {
      const said = (errors.trim() || output.trim()).slice(0, MAX_ERROR_CHARACTERS);
      if (code === 0) resolve({ ok: true, output: output.trim() });
      else fail(`ended with ${signal ?? `exit code ${code}`}${said && `: ${said}`}`);
    });
    child.stdin.end(`${JSON.stringify(input)}\n`);
    host.clock.sleep(hook.timeoutSeconds * 1_000, timer.signal).then(
      () => fail(`did not finish within ${hook.timeoutSeconds} s`),
      () => {},
    );
  }).catch((error: Error): HookRun => ({ ok: false, problem: `could not start: ${error.message}` }));
  timer.abort();
  if (child && !run.ok) {
    await killTree(child);
    for (const stream of child.stdio) stream?.destroy();
  }
  return run;
}
