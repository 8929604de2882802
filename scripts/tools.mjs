// For the scripts that run before anything is installed, so it uses Node alone.
import { spawnSync } from 'node:child_process';
import { existsSync, statSync } from 'node:fs';
import path from 'node:path';

const isWindows = process.platform === 'win32';

export function findOnPath(program) {
  const names = isWindows ? [`${program}.cmd`, `${program}.exe`] : [program];
  const folders = (process.env.PATH ?? '').split(path.delimiter);
  return folders.flatMap((folder) => names.map((name) => path.join(folder, name))).find(existsSync);
}

export const EDITORS = ['code', 'code-insiders', 'codium', 'cursor', 'windsurf', 'code-server'];
export const findEditor = () => EDITORS.map(findOnPath).find(Boolean);

/** Runs a program in view, and ends this script if it fails. */
export function run(program, args, env = process.env) {
  // Windows starts a .cmd file only through its shell.
  const shell = isWindows && !program.endsWith('.exe');
  const quote = (word) => (shell ? `"${word}"` : word);
  const { status, error } = spawnSync(quote(program), args.map(quote), { stdio: 'inherit', shell, env });
  if (error) console.error(`Could not start ${program}: ${error.message}`);
  if (status !== 0) process.exit(status ?? 1);
}

export const npm = (...args) => run(findOnPath('npm') ?? 'npm', args);

export function installDependencies() {
  const installed = 'node_modules/.package-lock.json';
  const isCurrent =
    existsSync(installed) && statSync(installed).mtimeMs >= statSync('package-lock.json').mtimeMs;
  if (!isCurrent) npm('ci', '--ignore-scripts', '--include=dev', '--global=false', '--location=project');
}
