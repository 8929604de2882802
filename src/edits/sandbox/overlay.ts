import fs from 'node:fs';
import path from 'node:path';
import { unlessMissing } from '../../platform/private-files';
import { type Interpreter, runPython } from './interpreter';
import { launcherHead, MAX_LAUNCHER_BYTES, redirectLauncher } from './launchers';
import { realPathOf } from './mirror';
import { sitesIn } from './python';

const ON_WINDOWS = process.platform === 'win32';
const RUN_PIP = 'import runpy\nrunpy.run_module("pip", run_name="__main__", alter_sys=True)\n';

export const programsIn = (overlay: string): string => path.join(overlay, ON_WINDOWS ? 'Scripts' : 'bin');
export const pythonIn = (overlay: string): string =>
  path.join(programsIn(overlay), ON_WINDOWS ? 'python.exe' : 'python');

/**
 * Makes a virtual environment that sees the packages of `base`. pip installs into it, and will not remove
 * or replace what lies outside it.
 */
export async function makeOverlay(overlay: string, base: Interpreter): Promise<void> {
  await runPython(
    base.executable,
    ['-m', 'venv', '--clear', '--without-pip', overlay],
    path.dirname(overlay),
  );
  // Python reads this file in the locale's encoding, so the paths travel as ASCII.
  const lines = base.sites.map(
    (site) =>
      `import site; site.addsitedir(bytes.fromhex("${Buffer.from(site).toString('hex')}").decode())\n`,
  );
  for (const site of sitesIn(overlay))
    await fs.promises.writeFile(path.join(site, 'base.pth'), lines.join(''));

  const programs = programsIn(overlay);
  const add = async (name: string, content: string | Buffer) => {
    const file = path.join(programs, name);
    if (!fs.existsSync(file)) await fs.promises.writeFile(file, content, { mode: 0o755 });
  };
  // The base's own programs, such as pytest, would not see what is installed here.
  const home = realPathOf(path.dirname(base.executable));
  const redirect = (python: string) =>
    realPathOf(path.dirname(python)) === home
      ? path.join(programs, ON_WINDOWS ? path.basename(python) : 'python')
      : undefined;
  for (const name of (await unlessMissing(fs.promises.readdir(base.scripts))) ?? []) {
    const bytes = await readSmallFile(path.join(base.scripts, name));
    const launcher = bytes && redirectLauncher(bytes, redirect);
    if (launcher) await add(name, launcher);
  }
  if (ON_WINDOWS) return;
  // A system's pip is not among those programs, and would be found further along PATH.
  const pythons = (await fs.promises.readdir(programs)).filter((name) => /^python[\d.]*$/.test(name));
  for (const name of pythons) {
    await add(name.replace('python', 'pip'), `${launcherHead(pythonIn(overlay))}\n${RUN_PIP}`);
  }
}

/** What cannot be read cannot be run as a script either. */
async function readSmallFile(file: string): Promise<Buffer | undefined> {
  const info = await fs.promises.stat(file).catch(() => undefined);
  if (!info?.isFile() || info.size > MAX_LAUNCHER_BYTES) return undefined;
  return fs.promises.readFile(file).catch(() => undefined);
}
