// The built CLI: launch to first request, peak memory, and growth over a long task. Memory is read from /proc.
import type { ChildProcessWithoutNullStreams as Child } from 'node:child_process';
import { on } from 'node:events';
import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import { providerToml, startCli } from '../../test/support/cli';
import { DATE_RANGE, fixIfShown, GOAL } from '../../test/support/date-range';
import { startModelServer } from '../../test/support/model-server';
import { median } from './statistics';

const LAUNCHES = 7;
const LONG_TASK = 200;
const SPAN = 20;
/** Where each span of a long task that is reported begins. */
const SPANS = [SPAN, 3 * SPAN, 6 * SPAN, LONG_TASK - SPAN];
const PROBE = path.join(__dirname, 'retention-probe.cjs');

type Answer = (prompt: string, index: number, cli: Child) => object | Promise<object>;

function megabytes(pid: number | undefined, field: 'VmHWM' | 'VmRSS'): number {
  try {
    const status = fs.readFileSync(`/proc/${pid}/status`, 'utf8');
    return Number(new RegExp(`${field}:\\s+(\\d+)`).exec(status)?.[1]) / 1024;
  } catch {
    return Number.NaN;
  }
}

async function runTask(args: string[], answer: Answer, env = {}) {
  const base = fs.mkdtempSync(path.join(os.tmpdir(), 'freecode-speed-'));
  const requests: { at: number; resident: number }[] = [];
  const model = await startModelServer({
    delaySeconds: 0,
    answer(prompt, index) {
      requests.push({ at: performance.now() - launched, resident: megabytes(cli.child.pid, 'VmRSS') });
      return answer(prompt, index, cli.child);
    },
  });
  const files = Object.entries(DATE_RANGE).map(([name, text]) => [`project/${name}`, text]);
  for (const [name = '', text = ''] of [...files, ['home/config.toml', providerToml(model.endpoint)]]) {
    fs.mkdirSync(path.dirname(path.join(base, name)), { recursive: true });
    fs.writeFileSync(path.join(base, name), text);
  }
  const launched = performance.now();
  const cli = startCli(['exec', GOAL, '--json', ...args], {
    home: path.join(base, 'home'),
    cwd: path.join(base, 'project'),
    env,
  });
  let peak = 0;
  const sampler = setInterval(() => (peak = megabytes(cli.child.pid, 'VmHWM') || peak), 20);
  const { result } = await cli.finished;
  clearInterval(sampler);
  await model.close();
  fs.rmSync(base, { recursive: true, force: true });
  if (result?.requests !== requests.length || requests.length === 0)
    throw new Error(`The task failed: ${result?.reason}`);
  return { requests, peak };
}

/** In turns, so that a slow spell of the machine falls on both. */
async function launches() {
  const ways = [[], ['--yes']].map((args) => ({ args, times: [] as number[], peaks: [] as number[] }));
  for (let count = 0; count < LAUNCHES; count++)
    for (const { args, times, peaks } of ways) {
      const { requests, peak } = await runTask(args, fixIfShown);
      times.push(requests[0]?.at ?? Number.NaN);
      peaks.push(peak);
    }
  return ways.map(({ args, times, peaks }) => ({
    run: ['exec', ...args].join(' '),
    'first request, ms': Math.round(median(times)),
    'peak, MB': Math.round(median(peaks)),
  }));
}

function runLongTask(beforeReply?: (index: number, cli: Child) => Promise<void>, env = {}) {
  const answer: Answer = async (_prompt, index, cli) => {
    await beforeReply?.(index, cli);
    const actions = [{ type: 'search', query: `inRange|step${index}` }];
    return { actions, status: 'continue', message: `Step ${index}.` };
  };
  return runTask(['--max-requests', String(LONG_TASK)], answer, env);
}

/** The megabytes that the main thread and the context worker hold after a full garbage collection. */
async function retained(cli: Child): Promise<number[]> {
  const printed = on(cli.stderr, 'data');
  cli.kill('SIGUSR2');
  for await (const [text] of printed) {
    const bytes = /retained (\d+) (\d+)/.exec(text)?.slice(1);
    if (bytes) return bytes.map((each) => Number((Number(each) / 2 ** 20).toFixed(1)));
  }
  return [];
}

async function longTask() {
  const { requests } = await runLongTask();
  // In a run of its own, since a forced collection would flatter the resident memory.
  const held: number[][] = [];
  await runLongTask(
    async (index, cli) => {
      if (SPANS.includes(index + 1 - SPAN)) held.push(await retained(cli));
    },
    { NODE_OPTIONS: `--require ${JSON.stringify(PROBE)}` },
  );
  return SPANS.map((from, span) => {
    const part = requests.slice(from, from + SPAN);
    return {
      requests: `${from + 1}-${from + SPAN}`,
      'ms each': Math.round(median(part.map(({ at }, index) => at - (requests[from + index - 1]?.at ?? 0)))),
      'resident, MB': Math.round(median(part.map(({ resident }) => resident))),
      'retained by the main thread, MB': held[span]?.[0],
      'by the worker, MB': held[span]?.[1],
    };
  });
}

async function main(): Promise<void> {
  console.table(await launches());
  console.table(await longTask());
  if (fs.existsSync('freecode.vsix'))
    console.log(`freecode.vsix: ${(fs.statSync('freecode.vsix').size / 2 ** 20).toFixed(1)} MB`);
}

void main();
