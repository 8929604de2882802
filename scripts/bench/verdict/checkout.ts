import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import picomatch from 'picomatch';
import { lock } from 'proper-lockfile';
import { git } from '../../../src/platform/git';
import { hashOf } from '../../../src/platform/hash';
import { applyEdits, type Edit } from '../../eval/edits';
import { fetchPackage } from '../../eval/packages';
import { readTree, writeTree } from '../../eval/tree';
import type { Case, Package } from './case';
import { shellIn, userEnvironment, withVirtualEnvironment } from './shell';

/** Outside this repository, whose manifest, tools and git a project must not find above itself. */
export const CACHE = path.join(os.homedir(), '.cache', 'freecode-bench', 'verdict');

/** Dependencies and build caches, which a reset leaves. */
const KEPT = ['node_modules', '.venv', '/target', '__pycache__', '*.egg-info'];
const GITIGNORE = `${[...KEPT, '.pytest_cache', '.nyc_output', '/coverage'].join('\n')}\n`;
const COMMIT = ['-c', 'user.name=Bench', '-c', 'user.email=bench@example.invalid', 'commit', '-qm', 'Import'];

async function unpack({ sources, drop = [], repairs = [] }: Package, folder: string): Promise<void> {
  const dropped = picomatch(drop, { dot: true });
  for (const [member, published] of Object.entries(sources)) {
    const files = [...readTree(await fetchPackage(published))].filter(([name]) => !dropped(name));
    writeTree(path.join(folder, member), new Map(files));
    for (const [name, bytes] of files)
      if (bytes.toString('latin1', 0, 3) === '#!/') fs.chmodSync(path.join(folder, member, name), 0o755);
  }
  if (!fs.existsSync(path.join(folder, '.gitignore')))
    fs.writeFileSync(path.join(folder, '.gitignore'), GITIGNORE);
  applyEdits(folder, repairs);
}

const filesIn = (folder: string) => fs.readdirSync(folder, { recursive: true, encoding: 'utf8' });

/** Python takes a file of the same size, written in the same second, for the one that it has compiled. */
const nextSecond = () => sleep(1020 - (Date.now() % 1000));

export type Checkout = Awaited<ReturnType<typeof openCheckout>>;

/** A package with its dependencies installed, made once and held by one benchmark at a time. */
export async function openCheckout(owner: Package, signal: AbortSignal) {
  const recipe = JSON.stringify([owner.sources, owner.drop, owner.repairs, owner.install]);
  const root = path.join(CACHE, `${owner.id}-${hashOf(recipe).slice(0, 8)}`);
  const folder = path.join(root, owner.id);
  const goCache = path.join(root, 'go-cache');
  /** Written last. It lists what Go had cached by then. */
  const readyFile = path.join(root, 'ready.json');
  const plain = { ...userEnvironment(), GOCACHE: goCache };
  const activated = owner.language === 'Python' ? withVirtualEnvironment(plain, folder) : plain;
  const shell = shellIn(folder, activated, signal);
  /** The untouched files are kept in a repository beside the project, which needs none of its own. */
  const pristine = (...args: string[]) =>
    git(folder, ['-c', 'core.autocrlf=false', ...args], {
      env: { GIT_DIR: path.join(root, 'pristine.git'), GIT_WORK_TREE: folder },
    });

  async function prepare(): Promise<void> {
    console.error(`Preparing ${folder}`);
    fs.rmSync(root, { recursive: true, force: true });
    fs.mkdirSync(goCache, { recursive: true });
    await unpack(owner, folder);
    await pristine('init', '-q');
    await pristine('add', '-A', '--force');
    for (const command of owner.install) await shell.mustRun(command);
    if (owner.warm) await shell.mustRun(owner.warm);
    await pristine('add', '-A');
    fs.writeFileSync(readyFile, JSON.stringify(filesIn(goCache)));
  }

  /** Go would otherwise remember the builds and test results of the run before. */
  function resetGoCache(): void {
    const known = new Set<string>(JSON.parse(fs.readFileSync(readyFile, 'utf8')));
    for (const name of filesIn(goCache))
      if (!known.has(name)) fs.rmSync(path.join(goCache, name), { recursive: true, force: true });
  }

  /** The project as the user has it. One commit holds it with its bug, so the history gives nothing away. */
  async function reset(it: Case): Promise<void> {
    await nextSecond();
    fs.rmSync(path.join(folder, '.git'), { recursive: true, force: true });
    await pristine('checkout', '-q', '--', '.');
    await pristine('clean', '-qffdx', ...KEPT.flatMap((pattern) => ['-e', pattern]));
    resetGoCache();
    applyEdits(folder, it.seed ?? []);
    if (it.git)
      for (const args of [['init', '-q', '-b', 'main'], ['add', '-A'], COMMIT]) await git(folder, args);
  }

  fs.mkdirSync(CACHE, { recursive: true });
  const close = await lock(root, { realpath: false, stale: 120_000 }).catch((cause: unknown) => {
    throw new Error(`${root} is in use, or was in the last two minutes by a run that was killed.`, { cause });
  });
  if (!fs.existsSync(readyFile)) await prepare();

  return {
    folder,
    /** For FreeCode. */
    env: owner.activated ? activated : plain,
    ...shell,
    close,
    reset,
    async resetWarm(it: Case): Promise<void> {
      await reset(it);
      if (owner.warm) await shell.mustRun(owner.warm);
      await nextSecond();
    },
    apply: (edits: Edit[]) => applyEdits(folder, edits),
  };
}
