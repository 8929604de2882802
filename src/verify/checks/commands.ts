import type { Check } from '../../domain/checks';
import type { CommandResult } from '../../domain/commands';
import { readCheckRun } from './read-run';

const TYPES = /^(tsc|vue-tsc|type-?check|check-?types|types|mypy|pyright|flow|phpstan|psalm)$/;
const LINT =
  /lint|^(biome|ruff|flake8|clippy|vet|prettier|black|isort|fmt|format|rubocop|phpcs|standard|xo)$/;
const TEST = /(?<!la)test|^(r?spec|jest|mocha|ava|tap|tox|nox|phpunit|unit)$/;
const RUNS_ANOTHER =
  /^(npx|npm|pnpm|yarn|bunx?|run(-script)?|exec|dlx|uvx?|poetry|pdm|python[\d.]*|py|node|bundle|cargo|go|deno|task|dotnet|make|cmake|gradlew?|mvnw?|bash|sh|-.*|\w+=.*)$/;

/** The program or script that a command runs. What follows it is arguments, such as the folder that a linter is to read. */
function programOf(command: string): string {
  const words = command.trim().split(/\s+/);
  return (
    words.map((each) => each.replace(/^.*[\\/]|\.\w+$/g, '')).find((each) => !RUNS_ANOTHER.test(each)) ?? ''
  );
}

function kindOfOne(command: string): Check['kind'] {
  const word = programOf(command);
  const parts = word.split(':');
  if (parts.some((part) => TYPES.test(part)) || /^cargo check\b/.test(command.trim())) return 'types';
  if (parts.some((part) => LINT.test(part))) return 'lint';
  return !parts.some((part) => TEST.test(part)) && /^(build|compile|assemble)$/.test(parts[0] ?? '')
    ? 'build'
    : 'test';
}

/** For a command that the user named. One that runs several things is a test if any of them is. */
export function kindOf(command: string): Check['kind'] {
  const kinds = command
    .split(/&&|\|\||;/)
    .filter((part) => !/^\s*(cd|echo|export|true)\b/.test(part))
    .map(kindOfOne);
  return kinds.includes('test') ? 'test' : (kinds[0] ?? 'test');
}

function spelling(command: string): string {
  return command
    .trim()
    .replace(/\s+/g, ' ')
    .replace(/^(npm|pnpm|yarn) run(-script)? /, '$1 ')
    .replace(/^npm t$/, 'npm test')
    .replace(/^(python3?|py) /, 'python ')
    .replace(/^python -m pytest/, 'pytest')
    .replace(/ (2>&1|-q|--quiet|-v|--verbose|--silent|--noinput|discover$)(?= |$)/g, '');
}

/** Whether `command` is another spelling of the check's own. */
export function sameCommand(check: Check, command: string): boolean {
  return spelling(check.command) === spelling(command);
}

/** The command in a form that can be run again, if it is nothing but a run of tests. */
export function asTestCommand(given: string): string | undefined {
  const command = given.trim().replace(/( 2>&1)?( ?\| ?(tail|head|cat)\b[^|;&]*)?$/, '');
  const run = command.replace(/^cd [\w./-]+ && /, '');
  const namesTests =
    programOf(run)
      .split(':')
      .some((word) => TEST.test(word)) || /^(node .*--test|python\S* manage\.py test)\b/.test(run);
  return namesTests && !/[|;&<>`\n]|\$\(|--watch|\s(-u|--update\S*)\b/.test(run) && kindOf(run) === 'test'
    ? command
    : undefined;
}

/** The same, if its output shows that tests ran and passed. */
export function passedTestCommand(given: string, result: CommandResult): string | undefined {
  const command = asTestCommand(given);
  if (!command) return undefined;
  const { outcome, ran = 0 } = readCheckRun({ kind: 'test', command, folder: '' }, result);
  return outcome === 'passed' && ran > 0 ? command : undefined;
}
