import { execFileSync, spawnSync } from 'node:child_process';
import path from 'node:path';
import { onTestFinished, vi } from 'vitest';
import { createSandboxes } from '../../../src/edits/sandbox/sandboxes';
import { tempFolder } from '../../support/project';
import { editsIn } from '../support';

export const posix = process.platform !== 'win32';
export const NEVER = new AbortController().signal;

export const runIn =
  (sandbox) =>
  (program, ...args) =>
    execFileSync(program, args, {
      cwd: sandbox.folder,
      env: { ...process.env, ...sandbox.env },
      encoding: 'utf8',
      stdio: 'pipe',
      shell: !posix && program === 'npm',
    }).trim();

export async function unready(projectFolder, editor?) {
  const folder = path.join(tempFolder(), 'with space');
  const sandboxes = createSandboxes({ projectFolder, folder, editor });
  const sandbox = await sandboxes.create('a');
  const { edits } = await editsIn(projectFolder);
  const apply = async () =>
    edits.of('task').apply({ id: 'set', files: (await sandbox.compare()).changes, failures: [], notes: [] });
  return { folder, sandboxes, sandbox, edits, apply, run: runIn(sandbox) };
}

export async function sandboxed(projectFolder, editor?) {
  const made = await unready(projectFolder, editor);
  await made.sandbox.ready(NEVER);
  return made;
}

export const paths = async (sandbox) => (await sandbox.compare()).changes.map((change) => change.path);

export function stubEnv(variables) {
  for (const [name, value] of Object.entries<string>(variables)) vi.stubEnv(name, value);
  onTestFinished(() => void vi.unstubAllEnvs());
}

export const hasPython = posix && spawnSync('python3', ['-c', 'import venv, ensurepip']).status === 0;
