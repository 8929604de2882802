// What it costs a command that its changes are recorded, beside one `git status`, as the repository grows.
import { execFileSync } from 'node:child_process';
import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import { createEdits } from '../../src/edits/edits';
import { systemClock } from '../../src/platform/clock';
import { openNodeWorkspace } from '../../src/platform/workspace/node-workspace';
import { makeLargeProject } from './large-project';
import { median, timed } from './statistics';

const SIZES = [2_500, 10_000, 40_000];
const ROUNDS = 11;
const TARGET = { files: 10_000, milliseconds: 300 };
const unmasked = { mask: async (text: string) => text, restore: async (text: string) => text };

async function measure(scratch: string, files: number): Promise<{ tracking: number; status: number }> {
  const folder = path.join(scratch, `project${files}`);
  makeLargeProject(folder, files);
  // Git reads a file again for as long as it is no older than the index.
  await new Promise((resolve) => setTimeout(resolve, 2_500));
  execFileSync('git', ['status'], { cwd: folder });
  const workspace = await openNodeWorkspace([folder]);
  const options = { workspace, redactor: unmasked, clock: systemClock, folder: `${folder}-edits` };
  const changes = createEdits(options).of('task');
  const [tracking, status]: [number[], number[]] = [[], []];
  for (let round = 0; round < ROUNDS; round++) {
    await timed(status, () => execFileSync('git', ['status', '--porcelain'], { cwd: folder }));
    await timed(tracking, async () => {
      const watch = await changes.watch({ title: 'generate' });
      const n = 200 + round;
      fs.appendFileSync(path.join(folder, `src/area${n % 25}/part${n}/file${n}.ts`), 'more\n');
      if ((await watch.end()).length !== 1) throw new Error('The write was not recorded.');
    });
  }
  return { tracking: median(tracking), status: median(status) };
}

async function main(scratch: string): Promise<void> {
  console.log(`Median of ${ROUNDS} commands that each change one clean file, beside 100 dirty ones.`);
  for (const files of SIZES) {
    const { tracking, status } = await measure(scratch, files);
    console.log(
      `${files} files: tracking ${Math.round(tracking)} ms, git status ${Math.round(status)} ms, ratio ${(tracking / status).toFixed(1)}`,
    );
    if (files === TARGET.files && tracking > TARGET.milliseconds) process.exitCode = 1;
  }
}

const scratch = fs.mkdtempSync(path.join(os.tmpdir(), 'freecode-bench-'));
main(scratch).finally(() => fs.rmSync(scratch, { recursive: true, force: true }));
