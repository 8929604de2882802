import { needsApproval } from '../../domain/phrases';
import { isSecretFile } from '../../domain/secret-files';
import type { CommandAnalysis } from './analysis';
import { readLoosely } from './loose';
import { programOf, quoteWords } from './script';
import { innerOf } from './wrappers';

/** Long options that run, load or write something. Many programs accept any unambiguous beginning. */
const RISKY_OPTIONS =
  `exec exec-path eval execute command cmd shell script-shell pre hostname-bin require import
  loader experimental-loader node-options env env-file config config-env config-file rcfile init-script plugin
  preload setup setup-files global-setup test-reporter test-reporter-destination toolexec vettool ldflags
  upload-pack receive-pack ext-diff textconv open-files-in-pager pager editor git-dir work-tree
  compress-program use-compress-program to-command checkpoint-action output output-file outfile out-dir
  junitxml junit-xml basetemp log-file coverprofile in-place write fix update update-snapshot delete
  override-ini manifest-path makefile`
    .split(/\s+/)
    .map((option) => option.replaceAll('-', ''));

const RISKY_ARGUMENTS: [program: RegExp, argument: RegExp][] = [
  [/^git$/, /^(-[cC]|-[a-zA-Z]*[Ox]|ext::|(config|difftool|mergetool|filter-branch)$)/],
  [/^find$/, /^-(exec|ok|delete|fprint|fls)/],
  [/^(fd|fdfind)$/, /^-[a-zA-Z]*[xX]/],
  [/^(sort|tree|go|gcc|cc|clang)$/, /^-[a-zA-Z]*o(?![a-z])|^-o/],
  [/^(node|bun|tsx|ruby|perl|php)$/, /^-[a-zA-Z]*[eprEM]|^--print/],
  [/^(python[\d.]*|pytest)$/, /^-[a-zA-Z]*[cpo]/],
  [/^(jest|vitest|mocha|eslint|npx)$/, /^-[cruop]/],
  [/^(make|mvnw?|gradlew?)$/, /^-[a-zA-Z]*[fCEID]|=/],
  [/^(curl|wget)$/, /^-[a-zA-Z]*[oOTKdF]/],
  [/^tar$/, /^-[a-zA-Z]*[IF]/],
  // Their arguments are programs, or name the file to write.
  [/^(sed|awk|gawk|tee|uniq|xxd)$/, /^[^-]|^-[a-zA-Z]*[ife]/],
];
const PACKAGE_MANAGER = /^(npm|pnpm|yarn)$/;
const HARMLESS_MANAGER_FLAG = /^(-s|--silent|-w|--workspaces?(=.*)?|--filter(=.*)?|--if-present)$/;
const OUTSIDE_PROJECT = /(^|=|^-\w)([/~]|[a-z]:[\\/])|(^|[=/])\.\.(\/|$)/i;

const CHECK_RUNNER =
  /^(npx |uv run |poetry run |bundle exec |python[\d.]* -m )?((npm|pnpm|yarn|bun)( run)? (test|lint|typecheck)|(go|cargo|dotnet|deno) test|node --test|pytest|unittest|vitest|jest|mocha|rspec|phpunit)( |$)/;

function isRiskyOption(argument: string): boolean {
  const [, dashes, spelled = ''] = /^(--?)([a-z][\w-]+)/i.exec(argument) ?? [];
  const name = spelled.toLowerCase().replace(/[_-]/g, '');
  return RISKY_OPTIONS.some((option) => (dashes === '--' ? option.startsWith(name) : option === name));
}

/** The first argument beyond the allowed words that makes the command do something else. */
function riskyExtra(words: string[], allowedLength: number): string | undefined {
  const program = programOf(words);
  const runsAnother = innerOf({ words, upstream: [] }, 'posix').length > 0;
  const ownArguments = [...words, '--'].indexOf('--');
  // What follows `npm test --` goes to a runner that the command does not name.
  const programs = PACKAGE_MANAGER.test(program)
    ? ['jest']
    : words.slice(0, allowedLength).map((word) => programOf([word]));
  return words.find((word, index) => {
    if (index < allowedLength) return false;
    if (runsAnother && innerOf({ words: words.slice(0, allowedLength), upstream: [] }, 'posix').length === 0)
      return true;
    if (word === '--') return false;
    const managerFlag = PACKAGE_MANAGER.test(program) && index < ownArguments && word.startsWith('-');
    if (managerFlag && !HARMLESS_MANAGER_FLAG.test(word)) return true;
    return (
      isRiskyOption(word) ||
      OUTSIDE_PROJECT.test(word) ||
      word.split(/[=:]/).some(isSecretFile) ||
      RISKY_ARGUMENTS.some(
        ([names, argument]) => argument.test(word) && programs.some((name) => names.test(name)),
      )
    );
  });
}

export interface Allowed {
  /** From settings: each also covers further harmless arguments. */
  listed: string[];
  /** From answers to prompts: exact, except that a test runner may be told which tests to run. */
  granted: string[];
}

/** Undefined if the command is allowed. `subjects` are the grants that would allow it. */
export function whatIsMissing(
  command: CommandAnalysis,
  { listed, granted }: Allowed,
): { reason: string; subjects: string[] } | undefined {
  const { text, script } = command;
  const exact = new Set([...listed, ...granted].map((entry) => entry.trim()));
  if (exact.has(text)) return undefined;
  const wholeText = (reason: string) => ({ reason, subjects: [text] });
  if (command.kind !== 'posix' || !script?.invocations.length)
    return wholeText('This command needs your approval.');
  if (script.complication) return wholeText(`The command has ${script.complication}.`);

  const prefixes = [...listed, ...granted.filter((entry) => CHECK_RUNNER.test(entry))].flatMap(plainWords);
  const problems = script.invocations.flatMap(({ words }) => {
    const subject = quoteWords(words);
    const matching = prefixes.filter((prefix) => prefix.every((word, index) => word === words[index]));
    const extras = matching.map((prefix) => riskyExtra(words, prefix.length));
    if (exact.has(subject) || extras.includes(undefined)) return [];
    const reason = extras[0]
      ? `The argument ${extras[0]} could run, write or reveal something.`
      : needsApproval(subject);
    return [{ subject, reason }];
  });
  const [first] = problems;
  return first && { reason: first.reason, subjects: [...new Set(problems.map(({ subject }) => subject))] };
}

/** An entry with shell syntax of its own covers only its exact text. */
function plainWords(entry: string): string[][] {
  if (/[;&|<>(){}$`\n]|^\s*\w+=/.test(entry)) return [];
  return readLoosely(entry, 'posix').invocations.map(({ words }) => words);
}
