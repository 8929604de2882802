// Usage: npm run bench:backlog [-- --tasks N --kills N]   Needs a build. Kills a backlog's run again and again, on a clock that skips to each quota reset.
import { execFileSync, fork } from 'node:child_process';
import { once } from 'node:events';
import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import { parseArgs } from 'node:util';
import { providerToml, startCli } from '../../test/support/cli';
import { startModelServer } from '../../test/support/model-server';
import type { Report } from './backlog/runner';
import { median } from './statistics';

const { values } = parseArgs({
  options: { tasks: { type: 'string', default: '100' }, kills: { type: 'string', default: '30' } },
});
const [TASKS, KILLS] = [Number(values.tasks), Number(values.kills)];
const numbers = Array.from({ length: TASKS }, (_, at) => at + 1);
/** Three tasks fit a reply, so this spends two days' quota and a part of the third. */
const REQUESTS_A_DAY = Math.ceil(TASKS / 3 / 2.5);

/** An append, which would show if it were carried out twice. */
const answerTo = (n: number) =>
  `APPEND: src/m${n}.js\n<<<<<<< CONTENT\nexports.value${n} = ${n};\n>>>>>>> END\n` +
  `CREATE: test/m${n}.test.js\n<<<<<<< CONTENT\nrequire('node:test')('value${n}', () => require('node:assert').equal(require('../src/m${n}').value${n}, ${n}));\n>>>>>>> END\nSTATUS: done\n`;

function makeProject(root: string): string {
  const folder = path.join(root, 'project');
  fs.mkdirSync(path.join(folder, 'src'), { recursive: true });
  fs.writeFileSync(path.join(folder, 'package.json'), '{ "scripts": { "test": "node --test" } }\n');
  for (const n of numbers) fs.writeFileSync(path.join(folder, `src/m${n}.js`), `exports.name${n} = 'm';\n`);
  const commit = [
    '-c',
    'user.name=Bench',
    '-c',
    'user.email=bench@example.invalid',
    'commit',
    '-qm',
    'Start',
  ];
  for (const args of [['init', '-q'], ['add', '-A'], commit]) execFileSync('git', args, { cwd: folder });
  return folder;
}

async function main(): Promise<void> {
  const root = fs.realpathSync(fs.mkdtempSync(path.join(os.tmpdir(), 'freecode-backlog-')));
  process.on('exit', () => fs.rmSync(root, { recursive: true, force: true }));
  const asked: number[] = [];
  const model = await startModelServer({
    delaySeconds: 0,
    answer(prompt) {
      const own = [...prompt.matchAll(/^# Task(?: \d+)?\nAdd value(\d+)/gm)].map(([, n]) => Number(n));
      asked.push(...own);
      return own.map((n, at) => (own.length > 1 ? `TASK: ${at + 1}\n` : '') + answerTo(n)).join('');
    },
  });
  const [cwd, home] = [makeProject(root), path.join(root, 'home')];
  fs.mkdirSync(home);
  const provider = `replyTokens = 1000\nrequestsPerDay = ${REQUESTS_A_DAY}`;
  fs.writeFileSync(path.join(home, 'config.toml'), providerToml(model.endpoint, provider));
  const input = numbers.map((n) => `- Add value${n} to src/m${n}.js`).join('\n');
  await startCli(['queue', 'add', '--from', '-'], { home, cwd, input }).finished;

  const reports: Report[] = [];
  let [kills, seed] = [0, 1];
  for (let code: unknown = null; code === null; ) {
    const child = fork(path.join(__dirname, 'backlog/runner.ts'), [home, cwd], {
      execArgv: ['--import', 'tsx', '--expose-gc'],
    });
    child.on('message', (report: Report) => reports.push(report));
    const finished = () => reports.filter(({ kind }) => kind === 'finished').length;
    // The kills are spread over the first two thirds. The rest runs in one process, to show its memory.
    const due = kills < KILLS ? Math.floor((kills * TASKS * 2) / 3 / KILLS) : Infinity;
    let timer: NodeJS.Timeout | undefined;
    seed = (seed * 48_271) % 2_147_483_647;
    child.on('message', () => {
      if (finished() >= due)
        timer ??= setTimeout(() => ++kills && child.kill('SIGKILL'), 200 + (seed % 5000));
    });
    [code] = await once(child, 'exit');
    clearTimeout(timer);
    if (code) throw new Error(`The run exited with ${code}.`);
  }
  await model.close();

  const { events: items } = await startCli(['queue', 'list', '--json'], { home, cwd }).finished;
  let right = 0;
  for (const [at, { id, proof }] of items.entries()) {
    const { stdout } =
      proof === 'proved' ? await startCli(['queue', 'diff', id], { home, cwd }).finished : { stdout: '' };
    right += Number(stdout.split(`+exports.value${at + 1} =`).length === 2);
  }
  const heaps = reports
    .slice(reports.findLastIndex(({ kind }) => kind === 'started'))
    .flatMap(({ heap }) => heap ?? []);
  const megabytes = (some: number[]) => (median(some) / 2 ** 20).toFixed(1);
  console.log(
    `${kills} kills, ${reports.filter(({ kind }) => kind === 'reset').length} quota resets, ${model.prompts.length} requests`,
  );
  console.log(
    `Proved, with their change exactly once: ${right} of ${TASKS}. Asked twice: ${asked.length - new Set(asked).size}`,
  );
  console.log(`Most sandboxes at once: ${Math.max(...reports.map(({ sandboxes = 0 }) => sandboxes))}`);
  console.log(
    `Heap over the last ${heaps.length} tasks: ${megabytes(heaps.slice(5, 15))} MB, then ${megabytes(heaps.slice(-10))} MB`,
  );
  if (right < TASKS) process.exitCode = 1;
}

main().catch((error: Error) => {
  console.error(error.message);
  process.exit(1);
});
