import { posix } from 'node:path';
import { PLACEHOLDER } from '../../domain/secret-files';
import type { CommandAnalysis, Execution } from './analysis';
import { programOf } from './script';
import { type Folders, wipesVitalFolder } from './wipes';
import { EVALUATOR, gitSubcommand, POSIX_SHELL, POWERSHELL } from './wrappers';

const ELEVATOR = /^(sudo|sudoedit|su|doas|pkexec|run0|runas|gsudo)$/;
const DISK_TOOL =
  /^(mkfs(\..+)?|mke2fs|mkswap|newfs.*|[cs]?fdisk|s?gdisk|parted|wipefs|blkdiscard|diskpart|format-volume|(clear|initialize)-disk|remove-partition)$/;
const DISK =
  /^\/dev\/([shv]d[a-z]|xvd|nvme|mmcblk|r?disk|mapper\/|md\d|dm-|loop\d|k?mem$)|^\\\\\.\\(physicaldrive|[a-z]:)/i;
const DOWNLOADER =
  /^(curl|wget|fetch|https?|aria2c|nc|ncat|iwr|irm|invoke-(webrequest|restmethod))$|\.downloadstring$/;
const INTERPRETER = /^(python[\d.]*|py|node|deno|bun|perl|ruby|php|cmd|source|\.)$/;
const DOWNLOADED_CODE = /^\s*(\$\(|<\(|`)\s*(\S*\/)?(curl|wget)\s/;

const isDisk = (path: string) => DISK.test(posix.normalize(path));

function writesDisk({ words }: Execution): boolean {
  const program = programOf(words);
  const args = words.slice(1);
  if (program === 'dd') return args.some((arg) => arg.startsWith('of=') && isDisk(arg.slice(3)));
  if (program === 'cp' || program === 'mv') return isDisk(args.at(-1) ?? '');
  if (program === 'tee' || program === 'shred') return args.some(isDisk);
  if (program === 'format') return args.some((arg) => /^[a-z]:/i.test(arg));
  if (program === 'diskutil') return /erase|zero|partition|reformat/i.test(args[0] ?? '');
  return DISK_TOOL.test(program);
}

function elevates({ words }: Execution): boolean {
  const program = programOf(words);
  const starts = /^(start-process|start|saps)$/.test(program);
  return ELEVATOR.test(program) || (starts && words.some((word) => /^(-verb:)?runas$/i.test(word)));
}

function runsDownload({ words, fedBy }: Execution): boolean {
  const program = programOf(words);
  const isShell = [POSIX_SHELL, POWERSHELL, EVALUATOR].some((names) => names.test(program));
  if (!isShell && !INTERPRETER.test(program)) return DOWNLOADED_CODE.test(words[0] ?? '');
  const args = words.slice(1);
  const code = args.find((arg) => arg === '-' || !arg.startsWith('-'));
  if (DOWNLOADED_CODE.test(code ?? '')) return true;
  // `curl … | python -m json.tool` reads data, not code.
  const readsCode =
    code === undefined ||
    /^(-|\/dev\/stdin)$/.test(code) ||
    EVALUATOR.test(program) ||
    (isShell && args.some((arg) => /^-[a-z]*[so]$/.test(arg)));
  return readsCode && fedBy.some((source) => DOWNLOADER.test(programOf(source)));
}

function pushes({ words }: Execution): boolean {
  const program = programOf(words);
  if (program !== 'git' && program !== 'hub') return /^git-(push|send-pack)$/.test(program);
  const [subcommand = '', ...rest] = gitSubcommand(words.slice(1));
  return (
    /^(push|send-pack|http-push)$/.test(subcommand) ||
    (/^(subtree|lfs)$/.test(subcommand) && rest.includes('push'))
  );
}

/** Why no mode and no approval lets this command run. */
export function denialOf(command: CommandAnalysis, folders: Folders): string | undefined {
  const { executions } = command;
  if (!command.script) return 'The command is too long or too deeply nested to be judged. Split it up.';
  if (command.forkBomb) return 'A fork bomb is never run.';
  if (executions.some(elevates)) return 'Commands never run as another user (sudo). Ask the user to run it.';
  if (wipesVitalFolder(executions, folders))
    return 'Wiping the root, a system or a home folder is never allowed.';
  if (executions.some(writesDisk) || command.writes.some(isDisk))
    return 'Writing to a disk is never allowed.';
  if (executions.some(runsDownload)) return 'A download is never piped to a shell or an interpreter.';
  if (executions.some(pushes)) return 'Only the user pushes. They can use /pr, or run git push themselves.';
  if (command.text.match(PLACEHOLDER)) {
    return 'The command holds the placeholder of a masked secret. Use the name of its variable instead.';
  }
  return undefined;
}
