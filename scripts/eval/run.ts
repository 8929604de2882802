import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import { Command, InvalidArgumentError, Option } from 'commander';
import { messageOf } from '../../src/domain/errors';
import { ARMS, type Arm, CLI } from './arms';
import { type Attempt, attempt, type Evaluation, exchangeOf, readConfig } from './attempt';
import { closeExchange, openExchange } from './exchange';
import { prove } from './grade';
import { CACHE } from './packages';
import { describeAttempt, report } from './report';
import { limiter } from './shell';
import type { Task } from './task';
import { TASKS } from './tasks/all';

interface Options {
  arm: Arm;
  set?: 'tuning' | 'frozen';
  only?: string[];
  config?: string;
  exchange: string;
  run: string;
  jobs?: number;
  maxRequests: number;
  again?: boolean;
  prove?: boolean;
  report?: boolean;
}

function wholeNumber(text: string): number {
  if (!/^[1-9]\d*$/.test(text)) throw new InvalidArgumentError('It must be a whole number above 0.');
  return Number(text);
}

const program = new Command('npm run eval --')
  .description('Runs coding tasks through an agent and grades them. A run that was interrupted goes on.')
  .addOption(new Option('--arm <arm>', 'the agent to measure').choices(ARMS).default('freecode'))
  .addOption(new Option('--set <set>', 'only these tasks').choices(['tuning', 'frozen']))
  .option('--only <ids...>', 'only the tasks whose ids begin like this')
  .option('--config <file>', 'a config.toml that names the provider (default: paste)')
  .option('--exchange <folder>', 'where pasted prompts appear', path.join(os.tmpdir(), 'freecode-exchange'))
  .option('--run <name>', 'keeps these results apart from those of other runs', 'default')
  .option('--jobs <n>', 'tasks at once (default: all with paste, else 1)', wholeNumber)
  .option('--max-requests <n>', 'for each message', wholeNumber, 12)
  .option('--again', 'discards what this run holds for the chosen tasks')
  .option('--prove', 'checks that each task fails as it starts and passes with its reference solution')
  .option('--report', 'prints the results so far, and runs nothing');

function chooseTasks({ set, only }: Options): Task[] {
  const prefixes = only?.flatMap((ids) => ids.split(',')) ?? [''];
  const unknown = prefixes.find((prefix) => !TASKS.some((task) => task.id.startsWith(prefix)));
  if (unknown)
    throw new Error(`No task is called ${unknown}. They are: ${TASKS.map(({ id }) => id).join(', ')}`);
  return TASKS.filter(
    (task) =>
      prefixes.some((prefix) => task.id.startsWith(prefix)) &&
      (!set || set === (task.frozen ? 'frozen' : 'tuning')),
  );
}

const resultFile = (run: string, arm: Arm, task: Task) =>
  path.join(CACHE, 'runs', encodeURIComponent(run), arm, `${task.id}.json`);

function storedAttempts(run: string, arm: Arm, tasks: Task[]): Attempt[] {
  const files = tasks.map((task) => resultFile(run, arm, task)).filter(fs.existsSync);
  return files.map((file) => JSON.parse(fs.readFileSync(file, 'utf8')));
}

/** Prints a line as each task ends. One that throws sets the exit code, and the others go on. */
async function forEachTask(
  tasks: Task[],
  jobs: number,
  work: (task: Task) => Promise<string>,
): Promise<void> {
  const inTurn = limiter(jobs);
  let ended = 0;
  await Promise.all(
    tasks.map(async (task) => {
      const line = await inTurn(() => work(task)).catch((error: unknown) => {
        process.exitCode = 1;
        return `ERROR ${messageOf(error)}`;
      });
      console.error(`[${++ended}/${tasks.length}] ${task.id}: ${line}`);
    }),
  );
}

async function evaluate(options: Options, tasks: Task[]): Promise<void> {
  const { run, arm, maxRequests, again = false } = options;
  if (!fs.existsSync(CLI)) throw new Error('Build first: npm run build');
  const config = readConfig(options.config);
  const exchange = config.providers.some(({ kind }) => kind === 'paste')
    ? path.resolve(options.exchange)
    : undefined;
  const stop = new AbortController();
  for (const signal of ['SIGINT', 'SIGTERM']) process.once(signal, () => stop.abort());
  const evaluation: Evaluation = { run, arm, config, exchange, maxRequests, signal: stop.signal };

  if (again) for (const task of tasks) fs.rmSync(resultFile(run, arm, task), { force: true });
  const open = tasks.filter((task) => !fs.existsSync(resultFile(run, arm, task)));
  console.error(`${open.length} of ${tasks.length} tasks to run.`);
  for (const task of open) {
    const folder = exchangeOf(evaluation, task);
    if (!folder) continue;
    openExchange(folder, again);
    console.error(`${folder} ${task.id}`);
  }
  await forEachTask(open, options.jobs ?? (exchange ? open.length : 1), async (task) => {
    stop.signal.throwIfAborted();
    const folder = exchangeOf(evaluation, task);
    const result = await attempt(evaluation, task).finally(() => folder && closeExchange(folder));
    const file = resultFile(run, arm, task);
    fs.mkdirSync(path.dirname(file), { recursive: true });
    fs.writeFileSync(file, JSON.stringify(result, null, 2));
    return `${describeAttempt(result)}\n${result.detail}`.trim();
  });
}

async function main(options: Options): Promise<void> {
  const tasks = chooseTasks(options);
  if (options.prove) {
    return forEachTask(tasks, options.jobs ?? 1, async (task) => {
      const fault = await prove(task);
      if (fault) throw new Error(fault);
      return 'proved';
    });
  }
  if (!options.report) await evaluate(options, tasks);
  console.log(
    report(
      tasks,
      ARMS.map((arm) => [arm, storedAttempts(options.run, arm, tasks)]),
    ),
  );
}

main(program.parse().opts<Options>()).catch((error: unknown) => {
  console.error(messageOf(error));
  process.exitCode = 2;
});
