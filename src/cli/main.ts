import { setFlagsFromString } from 'node:v8';
import { Command, CommanderError, type CommandOptions, InvalidArgumentError } from 'commander';
import { description, version } from '../../package.json';
import { hasCode, messageOf } from '../domain/errors';
import { doctor } from './doctor';
import { exec } from './exec';
import { EXIT, exitCodeOfError } from './exit-codes';
import { interactive } from './interactive';
import { mcp } from './mcp';
import { models } from './models';
import { warn } from './open';
import { prompt } from './prompt';
import { pullRequest } from './pull-request';
import { onLastSandbox } from './sandbox';
import { undo } from './undo';

function wholeNumber(text: string): number {
  if (!/^[1-9]\d{0,8}$/.test(text)) throw new InvalidArgumentError('It must be a whole number above 0.');
  return Number(text);
}

function portNumber(text: string): number {
  if (!/^\d+$/.test(text) || Number(text) > 65_535)
    throw new InvalidArgumentError('It must be a port number.');
  return Number(text);
}

function buildProgram(finish: (exitCode: Promise<number>) => Promise<void>): Command {
  const program = new Command('freecode').description(description).version(version).exitOverride();
  const subcommand = (usage: string, about: string, options?: CommandOptions) =>
    program
      .command(usage, options)
      .description(about)
      .option('--cwd <dir>', 'the project folder')
      .option('--trust-project', "use the project's own endpoints, approvals, checks, hooks and MCP servers")
      .option('--verbose', 'write the log to standard error');
  const withProvider = (command: Command) =>
    command.option('--provider <id>', 'use only this provider').option('--model <name>', 'use this model');

  withProvider(subcommand('exec [task...]', 'run a task; - reads it from standard input'))
    .option('-y, --yes', 'approve whatever the policy does not deny')
    .option('--dry-run', 'plan and show; change and run nothing')
    .option('--max-requests <n>', 'ceiling for this run', wholeNumber)
    .option('--resume <id|last>', 'go on with a stored task')
    .option('--sandbox', 'work in a git worktree; see diff, apply and discard')
    .option('--team <n>', 'try up to n candidates, each in a sandbox', wholeNumber)
    .option('--all', 'with --team: go on after the first candidate that passes')
    .option('--json', 'one JSON event a line')
    .action((words, options) => finish(exec(words, options)));
  withProvider(subcommand('prompt <task...>', 'print the first prompt and send nothing'))
    .option('--json', 'with its size, its files and the ranking')
    .action((words, options) => finish(prompt(words, options)));
  withProvider(subcommand('models', "list each provider's models")).action((options) =>
    finish(models(options)),
  );
  subcommand('undo', "take back the last task's changes")
    .option('--force', 'also where that loses later edits')
    .action((options) => finish(undo(options)));
  subcommand('diff', "show the last sandbox's changes").action((options) =>
    finish(onLastSandbox('diff', options)),
  );
  subcommand('apply', 'bring them into the project').action((options) =>
    finish(onLastSandbox('apply', options)),
  );
  subcommand('discard', 'drop the last sandbox').action((options) =>
    finish(onLastSandbox('discard', options)),
  );
  subcommand('pr', "open a GitHub pull request with the last task's files")
    .option('-y, --yes', 'confirm without asking')
    .action((options) => finish(pullRequest(options)));
  subcommand('mcp', 'serve the tools over standard input and output')
    .option('--http [port]', 'serve them on loopback, with a bearer token', portNumber)
    .option('-y, --yes', 'also serve the tools that write and run')
    .action((options) => finish(mcp(options)));
  subcommand('doctor', 'check settings, providers and tools').action((options) => finish(doctor(options)));
  withProvider(
    subcommand('chat', 'the interactive prompt; what `freecode` alone starts', { isDefault: true }),
  )
    .option('-y, --yes', 'approve whatever the policy does not deny')
    .action((options) => finish(interactive(options)));
  return program;
}

async function main(): Promise<number> {
  let exitCode: number = EXIT.done;
  try {
    await buildProgram(async (running) => {
      exitCode = await running;
    }).parseAsync();
    return exitCode;
  } catch (error) {
    if (error instanceof CommanderError) return error.exitCode === 0 ? EXIT.done : EXIT.usage;
    warn(`freecode: ${messageOf(error)}`);
    return exitCodeOfError(error);
  }
}

// Optimising SQLite and the grammars costs a short run more time and memory than it saves.
setFlagsFromString('--liftoff-only --no-wasm-tier-up --no-wasm-dynamic-tiering');

// A reader that has seen enough, such as `head`, is no reason to drop a task half way.
process.stdout.on('error', (error) => {
  if (!hasCode(error, 'EPIPE')) throw error;
});

void main().then((exitCode) => {
  // Exits once the output has drained, whatever a hook or a server has left open.
  process.stdout.write('', () => process.stderr.write('', () => process.exit(exitCode)));
});
