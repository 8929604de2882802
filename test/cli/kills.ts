import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import { providerToml, startCli } from '../support/cli';
import { done, edit } from '../support/date-range';
import { startModelServer } from '../support/model-server';

const GOAL = 'Bring every file up to date, then run both steps.';
const NAMES = ['a.txt', 'b.txt', 'c.txt'];
const content = (state: string) => `${state}\n${'filler\n'.repeat(300)}`;
const FILES = {
  ...Object.fromEntries(NAMES.map((name) => [name, content('stale')])),
  'step.js': "require('node:fs').appendFileSync(process.env.STEP_LOG, process.argv[2] + '\\n');",
  'check.js': "process.exit(require('node:fs').readFileSync('c.txt', 'utf8').startsWith('fresh') ? 0 : 1);",
};

const step = (name: string) => ({ type: 'command', command: `node step.js ${name}` });
const REPLIES = [
  { status: 'continue', actions: [...NAMES.map((name) => edit('stale', 'fresh', name)), step('one')] },
  done(step('two')),
  done(),
];

/** The model knows only the prompt, and never asks for a command twice. */
const stageOf = (prompt: string) =>
  prompt.includes('step.js two') ? 2 : prompt.includes('- Changed ') ? 1 : 0;

/** So long after the CLI has printed so many events. */
type KillPoint = { events: number; milliseconds: number };

async function runCli(args: string[], base: string, kill?: KillPoint) {
  const began = performance.now();
  const { child, finished } = startCli(['exec', '--json', '--yes', ...args], {
    home: path.join(base, 'home'),
    cwd: path.join(base, 'project'),
    env: { STEP_LOG: path.join(base, 'steps.log') },
  });
  const times: number[] = [];
  let timer: NodeJS.Timeout | undefined;
  const arm = () => {
    if (kill && times.length >= kill.events)
      timer ??= setTimeout(() => child.kill('SIGKILL'), kill.milliseconds);
  };
  child.stdout.on('data', (chunk: string) => {
    times.push(...(chunk.match(/\n/g) ?? []).map(() => performance.now() - began));
    arm();
  });
  arm();
  const run = await finished;
  clearTimeout(timer);
  return { ...run, times, killed: child.signalCode === 'SIGKILL' };
}

/** Carries one task to its end, killing the CLI wherever `nextKill` says, and names all that went wrong. */
async function runTask(nextKill: (kills: number) => KillPoint | undefined) {
  const model = await startModelServer({
    delaySeconds: 0,
    answer: (prompt) => REPLIES[stageOf(prompt)] ?? '',
  });
  const base = fs.realpathSync(fs.mkdtempSync(path.join(os.tmpdir(), 'freecode-kills-')));
  const read = (...names: string[]) => fs.readFileSync(path.join(base, ...names), 'utf8');
  for (const folder of ['home', 'project']) fs.mkdirSync(path.join(base, folder));
  for (const [name, text] of Object.entries(FILES)) fs.writeFileSync(path.join(base, 'project', name), text);
  fs.writeFileSync(path.join(base, 'steps.log'), '');
  const settings = providerToml(model.endpoint, '[checks]\ncommands = ["node check.js"]');
  fs.writeFileSync(path.join(base, 'home', 'config.toml'), settings);

  const faults: string[] = [];
  let [kills, storedStage] = [0, -1];
  try {
    for (;;) {
      const sent = model.prompts.length;
      // Until a request has left, the user would just start again.
      const run = await runCli(sent > 0 ? ['--resume', 'last'] : [GOAL], base, nextKill(kills));
      const stages = model.prompts.slice(sent).map(stageOf);
      if (stages.some((stage) => stage <= storedStage)) faults.push('A stored reply was requested again.');
      // A reply is saved before it is announced.
      for (const { actions } of run.events.filter(({ type }) => type === 'reply'))
        storedStage = REPLIES.findIndex((reply) => reply.actions.length === actions.length);
      const whole = run.killed ? [content('stale'), content('fresh')] : [content('fresh')];
      for (const name of NAMES)
        if (!whole.includes(read('project', name))) faults.push(`${name} is damaged.`);
      if (run.killed) {
        kills++;
        continue;
      }
      if (!run.result?.verified) faults.push(`The task was lost: ${run.result?.reason ?? run.stderr}`);
      if (!model.prompts.every((prompt) => prompt.includes(GOAL))) faults.push('The goal was lost.');
      if (/(one|two)[\s\S]*\1/.test(read('steps.log'))) faults.push('A command ran twice.');
      const strays = fs.readdirSync(path.join(base, 'project')).filter((name) => !(name in FILES));
      return { faults, kills, strays, times: run.times };
    }
  } finally {
    await model.close();
    fs.rmSync(base, { recursive: true, force: true, maxRetries: 5 });
  }
}

function seededRandom(seed: number) {
  let state = seed;
  return () => {
    state = (Math.imul(state, 1_664_525) + 1_013_904_223) >>> 0;
    return state / 2 ** 32;
  };
}

/** Kills the built CLI `count` times at seeded random points, also while it recovers from the last kill. */
export async function killAtRandom(count: number, seed: number) {
  // An undisturbed run tells how long each stretch takes on this machine.
  const { faults, strays, times } = await runTask(() => undefined);
  const [launch = 0] = times;
  const plan = ((times.at(-1) ?? 0) - launch) / 2;
  let [kills, tasks] = [0, 0];

  async function lane(share: number, random: () => number) {
    let left = share;
    while (left > 0 && faults.length === 0) {
      const task = await runTask((made) => {
        if (made >= left) return undefined;
        const events = [0, 1, 2, 2][Math.floor(random() * 4)] ?? 0;
        const milliseconds = [launch * (0.5 + random()), (plan * random()) / 4, plan * random()][events] ?? 0;
        return { events, milliseconds };
      });
      faults.push(...task.faults);
      strays.push(...task.strays);
      left -= task.kills;
      kills += task.kills;
      tasks++;
    }
  }

  // Two tasks at a time, as a run spends much of its time waiting for the disk and for its commands.
  const half = count >> 1;
  await Promise.all([lane(count - half, seededRandom(seed)), lane(half, seededRandom(~seed))]);
  return { kills, tasks, faults, strays };
}
