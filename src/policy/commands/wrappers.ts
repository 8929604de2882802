import type { Shell } from '../../domain/commands';
import { type Invocation, programOf } from './script';

/** What an invocation runs in its turn: another program, or text for a shell. */
export type Inner = { words: string[] } | { code: string; kind: Shell['kind'] };

export const POSIX_SHELL = /^(sh|bash|zsh|dash|ksh|ash|fish|csh|tcsh)$/;
export const POWERSHELL = /^(powershell|pwsh)$/;
export const EVALUATOR = /^(eval|iex|invoke-expression)$/;

/** Programs that run the rest of their arguments, each with those of its flags that take a value. */
const PREFIXES = new Map(
  Object.entries({
    env: '-u -C --unset --chdir',
    xargs: '-a -d -E -I -L -n -P -s --max-args --max-procs --delimiter',
    timeout: '-k -s --signal --kill-after',
    nice: '-n --adjustment',
    ionice: '-c -n',
    stdbuf: '-i -o -e',
    time: '-f -o',
    exec: '-a',
    watch: '-n --interval',
    npx: '-p --package',
    wsl: '-d -u --distribution --user --cd',
    strace: '-e -o -p',
    flock: '-w -E',
    'cross-env': '',
    'start-process': '',
    builtin: '',
    busybox: '',
    caffeinate: '',
    call: '',
    command: '',
    coproc: '',
    nohup: '',
    setsid: '',
    shx: '',
    start: '',
  }).map(([program, flags]) => [program, flags.split(' ')]),
);
const GIT_VALUE_FLAGS = ['-C', '-c', '--git-dir', '--work-tree', '--namespace', '--config-env'];

function afterFlags(args: string[], valueFlags: string[]): string[] {
  let index = 0;
  while (/^(-|\w+=|[\d.]+[smhd]?$|\/[a-z]$|$)/i.test(args[index] ?? 'end')) {
    index += args[index] && valueFlags.includes(args[index] ?? '') ? 2 : 1;
  }
  return args.slice(index);
}

/** git's subcommand and what follows it. */
export const gitSubcommand = (args: string[]) => afterFlags(args, GIT_VALUE_FLAGS);

function after(args: string[], flag: RegExp): string[] {
  const index = args.findIndex((arg) => flag.test(arg));
  return index < 0 ? [] : args.slice(index + 1);
}

const asCode = (parts: string[], kind: Shell['kind']): Inner[] =>
  parts.length > 0 ? [{ code: parts.join(' '), kind }] : [];

export function innerOf(invocation: Invocation, kind: Shell['kind']): Inner[] {
  const program = programOf(invocation.words);
  const args = invocation.words.slice(1);
  if (POSIX_SHELL.test(program)) return shellCode(invocation);
  if (EVALUATOR.test(program)) return asCode([...args, ...pipedText(invocation)], kind);
  if (POWERSHELL.test(program)) return powershellCode(args);
  if (program === 'cmd') return asCode(after(args, /^\/\/?[ck]$/i), 'cmd');
  if (program === 'trap') return asCode(args.slice(0, 1), 'posix');
  if (program === 'alias') return args.flatMap((arg) => asCode([arg.replace(/^[^=]*=/, '')], 'posix'));
  if (program === 'git') return gitCode(args);
  if (program === 'find') {
    return args.flatMap((arg, index) =>
      /^-(exec|ok)(dir)?$/.test(arg) ? [{ words: args.slice(index + 1) }] : [],
    );
  }
  if (/^(npm|pnpm|yarn|uv|poetry|pipenv|bundle)$/.test(program)) {
    const runs = args[0] === 'exec' || (args[0] === 'run' && /^(uv|poetry|pipenv)$/.test(program));
    return runs ? [{ words: ['npx', ...args.slice(1)] }] : [];
  }
  return prefixed(program, args, invocation);
}

function prefixed(program: string, args: string[], invocation: Invocation): Inner[] {
  const valueFlags = PREFIXES.get(program);
  if (!valueFlags || (program === 'command' && /^-[vV]$/.test(args[0] ?? ''))) return [];
  const rest = afterFlags(program === 'flock' ? afterFlags(args, valueFlags).slice(1) : args, valueFlags);
  if (rest.length === 0) return [];
  if (program === 'xargs') {
    return [{ words: [...rest, ...pipedText(invocation).flatMap((text) => text.trim().split(/\s+/))] }];
  }
  if (program === 'start-process') {
    return asCode(
      [
        rest
          .filter((arg) => !/^-(argumentlist|args)$/i.test(arg))
          .join(' ')
          .replaceAll(',', ' '),
      ],
      'cmd',
    );
  }
  // `env -S`, `watch`, `npx -c` and `flock -c` take a whole command as one argument.
  return /\s/.test(rest[0] ?? '') ? [{ words: rest }, ...asCode(rest, 'posix')] : [{ words: rest }];
}

/** The input of a command, as far as the text of the pipeline gives it. */
function pipedText({ input, upstream }: Invocation): string[] {
  const printed = upstream.map((source) => {
    if (!/^(echo|printf|write-output)$/.test(programOf(source.words))) return source.input;
    const text = source.words.slice(1).filter((word, index) => index > 0 || !/^(-[neE]+|%s.*)$/.test(word));
    return text.join(' ').replaceAll('\\n', '\n');
  });
  return [input, ...printed].filter((text) => text !== undefined);
}

function shellCode(invocation: Invocation): Inner[] {
  const given = after(invocation.words, /^-[a-z]*c[a-z]*$/).find((word) => !word.startsWith('-'));
  return (given === undefined ? pipedText(invocation) : [given]).flatMap((code) => asCode([code], 'posix'));
}

function powershellCode(args: string[]): Inner[] {
  const [encoded] = after(args, /^[-/](e|ec|en[a-z]*)$/i);
  if (encoded) return asCode([Buffer.from(encoded, 'base64').toString('utf16le')], 'powershell');
  const command = after(args, /^[-/]c(om[a-z]*)?$/i);
  return asCode(command.length > 0 ? command : afterFlags(args, ['-ExecutionPolicy']), 'powershell');
}

function gitCode(args: string[]): Inner[] {
  const aliases = args.flatMap((arg) => /^alias\.[^=]+=(.*)/is.exec(arg)?.[1] ?? []);
  const [subcommand = '', ...rest] = gitSubcommand(args);
  return [
    ...aliases.flatMap((alias) => asCode([alias.startsWith('!') ? alias.slice(1) : `git ${alias}`], 'posix')),
    ...(/^(submodule|bisect)$/.test(subcommand)
      ? asCode(afterFlags(after(rest, /^(foreach|run)$/), []), 'posix')
      : []),
    ...(subcommand === 'rebase' ? asCode(after(rest, /^(-x|--exec)$/).slice(0, 1), 'posix') : []),
  ];
}
