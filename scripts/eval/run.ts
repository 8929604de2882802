import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import { isDeepStrictEqual } from 'node:util';
import { Command, InvalidArgumentError, Option } from 'commander';
import { messageOf } from '../../src/domain/errors';
import {
  type Attempt,
  attemptAlone,
  attemptAsBacklog,
  type Batch,
  type Evaluation,
  exchangeOf,
  readConfig,
} from './attempt';
import { CLI } from './cli';
import { closeExchange, openExchange } from './exchange';
import { prove } from './grade';
import { JOBS } from './jobs/all';
import { CACHE } from './packages';
import { describeAttempt, report } from './report';
import { readTasks, type Task } from './task';
import { Turns } from './turns';

interface Options {
  set?: 'tuning' | 'frozen';
  only?: string[];
  backlog?: boolean;
  config?: string;
  exchange: string;
  run: string;
  jobs: number;
  replyTokens: number;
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
  .description('Runs coding tasks through the CLI and grades them. A run that was interrupted goes on.')
  .argument('[files...]', 'tasks, one a line (default: the everyday jobs)')
  .addOption(new Option('--set <set>', 'only these tasks').choices(['tuning', 'frozen']))
  .option('--only <ids...>', 'only the tasks whose ids begin like this')
  .option('--backlog', 'sends the tasks of each project as one backlog')
  .option('--config <file>', 'a config.toml that names the provider (default: paste)')
  .option('--exchange <folder>', 'where pasted prompts appear', path.join(os.tmpdir(), 'freecode-exchange'))
  .option('--run <name>', 'keeps these results apart from those of other runs', 'default')
  .option('--jobs <n>', 'tasks at work at once, besides those that wait for a pasted reply', wholeNumber, 1)
  .option('--reply-tokens <n>', 'where replies are cut', wholeNumber, 1000)
  .option('--max-requests <n>', 'for each message', wholeNumber, 6)
  .option('--again', 'runs the chosen tasks anew. A pasted reply is kept while its prompt is the same')
  .option('--prove', 'checks that each task fails as it starts and passes with its reference solution')
  .option('--report', 'prints the results so far, and runs nothing');

function chooseTasks(tasks: Task[], { set, only }: Options): Task[] {
  const ids = tasks.map(({ id }) => id);
  const repeated = ids.find((id, index) => ids.indexOf(id) < index);
  if (repeated) throw new Error(`Two tasks are called ${repeated}.`);
  const prefixes = only?.flatMap((listed) => listed.split(',')) ?? [''];
  const unknown = prefixes.find((prefix) => !ids.some((id) => id.startsWith(prefix)));
  if (unknown) throw new Error(`No task is called ${unknown}. They are: ${ids.join(', ')}`);
  return tasks.filter(
    (task) =>
      prefixes.some((prefix) => task.id.startsWith(prefix)) &&
      (!set || set === (task.frozen ? 'frozen' : 'tuning')),
  );
}

function batchesOf(tasks: Task[], byProject = false): Batch[] {
  const batches: Batch[] = [];
  for (const task of tasks) {
    const shared = byProject && batches.find(([first]) => isDeepStrictEqual(first.project, task.project));
    if (shared) shared.push(task);
    else batches.push([task]);
  }
  return batches;
}

const resultFile = (run: string, id: string) =>
  path.join(CACHE, 'runs', encodeURIComponent(run), `${id}.json`);

function storedAttempts(run: string, tasks: Task[]): Attempt[] {
  const files = tasks.map(({ id }) => resultFile(run, id)).filter(fs.existsSync);
  return files.map((file) => JSON.parse(fs.readFileSync(file, 'utf8')));
}

/** Prints what each batch says as it ends. One that throws sets the exit code, and the others go on. */
async function inTurn(batches: Batch[], turns: Turns, work: (batch: Batch) => Promise<string>) {
  let ended = 0;
  const run = async (batch: Batch) => {
    const said = await turns
      .during(() => work(batch))
      .catch((error: unknown) => {
        process.exitCode = 1;
        return `${batch[0].id}: ERROR ${messageOf(error)}`;
      });
    console.error(`[${++ended}/${batches.length}] ${said}`);
  };
  await Promise.all(batches.map(run));
}

async function evaluate(options: Options, tasks: Task[], turns: Turns): Promise<void> {
  const { run, maxRequests, replyTokens, again, backlog } = options;
  if (!fs.existsSync(CLI)) throw new Error('Build first: npm run build');
  const config = readConfig(options.config);
  const isPasted = config.providers.some(({ kind }) => kind === 'paste');
  const exchange = isPasted ? path.resolve(options.exchange) : undefined;
  const stop = new AbortController();
  for (const name of ['SIGINT', 'SIGTERM']) process.once(name, () => stop.abort());
  const { signal } = stop;
  const evaluation: Evaluation = { run, config, exchange, replyTokens, maxRequests, turns, signal };

  if (again) for (const { id } of tasks) fs.rmSync(resultFile(run, id), { force: true });
  const open = tasks.filter(({ id }) => !fs.existsSync(resultFile(run, id)));
  console.error(`${open.length} of ${tasks.length} tasks to run.`);
  const batches = batchesOf(open, backlog);
  for (const [task] of batches) {
    const folder = exchangeOf(evaluation, task);
    if (!folder) continue;
    openExchange(folder);
    console.error(`${folder} ${task.id}`);
  }
  await inTurn(batches, turns, async (batch) => {
    signal.throwIfAborted();
    const folder = exchangeOf(evaluation, batch[0]);
    const attempt = backlog ? attemptAsBacklog : attemptAlone;
    const attempts = await attempt(evaluation, batch).finally(() => folder && closeExchange(folder));
    for (const each of attempts) {
      const file = resultFile(run, each.taskId);
      fs.mkdirSync(path.dirname(file), { recursive: true });
      fs.writeFileSync(file, JSON.stringify(each, null, 2));
    }
    return attempts.map((each) => `${each.taskId}: ${describeAttempt(each)}`).join('\n');
  });
}

async function main(files: string[], options: Options): Promise<void> {
  const tasks = chooseTasks(files.length > 0 ? files.flatMap(readTasks) : JOBS, options);
  const turns = new Turns(options.jobs);
  if (options.prove)
    return inTurn(
      batchesOf(tasks),
      turns,
      async ([task]) => `${task.id}: proved. Before: ${await prove(task)}`,
    );
  if (!options.report) await evaluate(options, tasks, turns);
  console.log(report(tasks, storedAttempts(options.run, tasks)));
}

main(program.parse().args, program.opts<Options>()).catch((error: unknown) => {
  console.error(messageOf(error));
  process.exitCode = 2;
});
