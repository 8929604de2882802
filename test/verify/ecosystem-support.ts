import fs from 'node:fs';
import path from 'node:path';
import { test } from 'vitest';
import which from 'which';
import { systemClock } from '../../src/platform/clock';
import { detectShell } from '../../src/platform/commands/process';
import { quoteFor } from '../../src/platform/commands/quoting';
import { createCommands } from '../../src/platform/commands/runner';
import { openNodeWorkspace } from '../../src/platform/workspace/node-workspace';
import { Projects } from '../../src/verify/checks/detect';
import { readCheckRun } from '../../src/verify/checks/read-run';
import { ECOSYSTEMS } from '../../src/verify/ecosystems/all';
import { tempFolder } from '../support/project';
import { detectIn } from './support';

export const having = (program) => test.skipIf(!which.sync(program, { nothrow: true }));

/** The node_modules folder that has this program. The variable names one with those that FreeCode does not need. */
export const packagesWith = (program) =>
  [path.resolve('node_modules'), process.env.FREECODE_TEST_PACKAGES].find(
    (folder) => folder && fs.existsSync(path.join(folder, '.bin', program)),
  );

export const machineFor = (shell) => ({
  windows: shell.kind !== 'posix',
  quote: (words) => quoteFor(shell, words),
});
export const machine = machineFor(detectShell(process.env));

export async function projectAt(folder) {
  const workspace = await openNodeWorkspace([folder]);
  return (await Projects.read({ workspace, shell: detectShell(process.env) })).open('');
}

async function firstOffer(ask) {
  for (const ecosystem of ECOSYSTEMS) {
    const offer = await ask(ecosystem);
    if (offer) return offer;
  }
  return undefined;
}

const firstCheck = async (folder, command) => (await detectIn(folder, { commands: command && [command] }))[0];

export async function selectIn(folder, { command = undefined, on = machine } = {}) {
  const [check, project] = [await firstCheck(folder, command), await projectAt(folder)];
  return firstOffer(({ select }) => select?.(check, project, on));
}

/** Runs the folder's first check as a verdict does: under its probe, and narrowed if `tests` are given. */
export async function probeRun(
  folder,
  { command = undefined, tests = undefined, watch = [], seconds = 50, cwd = folder } = {},
) {
  const whole = await firstCheck(folder, command);
  const check = {
    ...whole,
    ...(tests && { command: (await selectIn(folder, { command })).commandFor(tests) }),
  };
  const allLines = (file) =>
    Array.from(fs.readFileSync(file, 'utf8').split('\n').keys(), (index) => index + 1);
  const lines = new Map(watch.map((name) => [path.join(cwd, name), allLines(path.join(cwd, name))]));
  const request = { check, project: await projectAt(folder), machine, cwd, folder: tempFolder(), lines };
  const probe = await firstOffer((ecosystem) => ecosystem.probe?.(request));
  // Vitest sets TEST, which Rake takes for the file to run.
  const commands = createCommands({ env: () => ({ ...process.env, TEST: undefined }), clock: systemClock });
  const started = { command: probe?.command ?? check.command, env: { ...check.env, ...probe?.env }, cwd };
  const result = await commands.run(
    {
      id: 'check',
      taskId: 'task',
      background: false,
      interactive: false,
      timeoutSeconds: seconds,
      ...started,
    },
    new AbortController().signal,
  );
  await commands.dispose();
  const { report, coverage = [] } = (await probe?.read()) ?? {};
  const run = readCheckRun(check, result, report, cwd);
  const relative = (file) => path.relative(cwd, path.resolve(cwd, file)).replaceAll(path.sep, '/');
  return {
    ...run,
    command: check.command,
    output: result.output,
    failures: run.failures.toSorted(),
    passes: run.passes.toSorted(),
    files: Object.fromEntries(Object.entries(run.files).map(([name, file]) => [name, relative(file)])),
    coverage: Object.fromEntries([...coverage].map(([file, covered]) => [relative(file), covered])),
  };
}

/** The project somewhere else. */
export function copyOf(folder) {
  const copy = tempFolder();
  fs.cpSync(folder, copy, { recursive: true, verbatimSymlinks: true });
  return copy;
}
