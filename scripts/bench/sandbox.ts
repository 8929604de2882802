// The time to make a sandbox of 10,000 files, beside plain `git worktree add`, and the cost of one in this project.
import { execFileSync } from 'node:child_process';
import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import { createSandboxes } from '../../src/edits/sandbox/sandboxes';
import { makeLargeProject } from './large-project';
import { median, timed } from './statistics';

const FILES = 10_000;
const ROUNDS = 7;
const TARGET_RATIO = 2;
const NEVER = new AbortController().signal;

function report(timesByName: Record<string, number[]>): void {
  for (const [name, times] of Object.entries(timesByName)) {
    const range = `${Math.round(Math.min(...times))}-${Math.round(Math.max(...times))}`;
    console.log(`${name}: ${Math.round(median(times))} ms (median of ${ROUNDS}, range ${range})`);
  }
}

/** One whole life after another, as in a run of many tasks. */
async function inOwnProject(scratch: string): Promise<void> {
  const projectFolder = process.cwd();
  const installed = fs
    .readdirSync(path.join(projectFolder, 'node_modules'), { recursive: true, withFileTypes: true })
    .filter((entry) => entry.isFile());
  const bytes = installed.reduce(
    (sum, file) => sum + fs.statSync(path.join(file.parentPath, file.name)).size,
    0,
  );
  console.log(
    `\nThis project, with ${installed.length} installed files of ${Math.round(bytes / 2 ** 20)} MB:`,
  );
  const sandboxes = createSandboxes({ projectFolder, folder: path.join(scratch, 'own') });
  const [create, ready, compare, discard]: [number[], number[], number[], number[]] = [[], [], [], []];
  for (let round = 0; round < ROUNDS; round++) {
    const sandbox = await timed(create, () => sandboxes.create(`round${round}`));
    await timed(ready, () => sandbox.ready(NEVER));
    await timed(compare, () => sandbox.compare());
    await timed(discard, () => sandbox.discard());
  }
  report({ create, ready, compare, discard });
}

async function besideWorktree(scratch: string): Promise<void> {
  const projectFolder = path.join(scratch, 'project');
  const git = (...args: string[]) => void execFileSync('git', args, { cwd: projectFolder });
  makeLargeProject(projectFolder, FILES);
  const sandboxes = createSandboxes({ projectFolder, folder: path.join(scratch, 'sandboxes') });
  const [plain, create, changes]: [number[], number[], number[]] = [[], [], []];
  // Nothing is removed between rounds: the file system would charge that to whichever came next.
  for (let round = 0; round < ROUNDS; round++) {
    await timed(plain, () => git('worktree', 'add', '-q', '--detach', path.join(scratch, `plain${round}`)));
    const sandbox = await timed(create, () => sandboxes.create(`round${round}`));
    await timed(changes, () => sandbox.compare());
  }
  report({ 'git worktree add': plain, 'create a sandbox': create, 'list its changes': changes });
  const ratio = median(create) / median(plain);
  console.log(`ratio: ${ratio.toFixed(2)} (target: at most ${TARGET_RATIO})`);
  if (ratio > TARGET_RATIO) process.exitCode = 1;
}

const scratch = fs.mkdtempSync(path.join(os.tmpdir(), 'freecode-bench-'));
besideWorktree(scratch)
  .then(() => inOwnProject(scratch))
  .finally(() => fs.rmSync(scratch, { recursive: true, force: true }));
