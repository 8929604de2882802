// The built CLI: launch to first request, peak memory, and growth over a long task. Memory is read from /proc.
import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import { providerToml, startCli } from '../../test/support/cli';
import { DATE_RANGE, fixIfShown, GOAL } from '../../test/support/date-range';
import { startModelServer } from '../../test/support/model-server';

const LAUNCHES = 7;
const LONG_TASK = 200;
const SPAN = 20;

const median = (values: number[]) => values.toSorted((a, b) => a - b)[values.length >> 1] ?? Number.NaN;

function megabytes(pid: number | undefined, field: 'VmHWM' | 'VmRSS'): number {
  try {
    const status = fs.readFileSync(`/proc/${pid}/status`, 'utf8');
    return Number(new RegExp(`${field}:\\s+(\\d+)`).exec(status)?.[1]) / 1024;
  } catch {
    return Number.NaN;
  }
}

async function runTask(args: string[], answer: (prompt: string, index: number) => object) {
  const base = fs.mkdtempSync(path.join(os.tmpdir(), 'freecode-speed-'));
  const requests: { at: number; resident: number }[] = [];
  const model = await startModelServer({
    delaySeconds: 0,
    answer(prompt, index) {
      requests.push({ at: performance.now() - launched, resident: megabytes(cli.child.pid, 'VmRSS') });
      return answer(prompt, index);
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

async function launches(label: string, args: string[]) {
  const runs = [];
  for (let count = 0; count < LAUNCHES; count++) runs.push(await runTask(args, fixIfShown));
  return {
    run: label,
    'first request, ms': Math.round(median(runs.map(({ requests }) => requests[0]?.at ?? Number.NaN))),
    'peak, MB': Math.round(median(runs.map(({ peak }) => peak))),
  };
}

async function longTask() {
  const { requests } = await runTask(['--max-requests', String(LONG_TASK)], (_prompt, index) => ({
    actions: [{ type: 'search', query: `inRange|step${index}` }],
    status: 'continue',
    message: `Step ${index}.`,
  }));
  return [SPAN, LONG_TASK / 2, LONG_TASK - SPAN].map((from) => {
    const part = requests.slice(from, from + SPAN);
    return {
      requests: `${from + 1}-${from + SPAN}`,
      'ms each': Math.round(median(part.map(({ at }, index) => at - (requests[from + index - 1]?.at ?? 0)))),
      'resident, MB': Math.round(median(part.map(({ resident }) => resident))),
    };
  });
}

async function main(): Promise<void> {
  console.table([await launches('exec', []), await launches('exec --yes, tests first', ['--yes'])]);
  console.table(await longTask());
  if (fs.existsSync('freecode.vsix'))
    console.log(`freecode.vsix: ${(fs.statSync('freecode.vsix').size / 2 ** 20).toFixed(1)} MB`);
}

void main();
