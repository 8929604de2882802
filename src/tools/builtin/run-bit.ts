import path from 'node:path';
import type { Workspace } from '../../domain/workspace';
import { quoteWords } from '../../policy/commands/script';

const DENIED = /^(?:\S+: )?(?:line )?(?:\d+: )?(.{1,300}?): Permission denied$/m;
const CHANGE_FOLDER = /\bcd +(?:"([^"]+)"|'([^']+)'|([^\s;&|]+))/g;
const INTERPRETERS = new Map(
  Object.entries({ '.py': 'python3', '.js': 'node', '.mjs': 'node', '.rb': 'ruby', '.pl': 'perl' }),
);

/** Explains "Permission denied" when it comes from a script of the project that lacks its run bit. */
export async function runBitAdvice(
  workspace: Workspace,
  run: { command: string; cwd: string; output: string },
): Promise<string | undefined> {
  const script = DENIED.exec(run.output.slice(-4_000))?.[1];
  if (!script || process.platform === 'win32') return undefined;
  const folders = [...run.command.matchAll(CHANGE_FOLDER)].map(
    (match) => match[1] ?? match[2] ?? match[3] ?? '',
  );
  const file = path.resolve(run.cwd, ...folders, script);
  const stat = await workspace.stat(file).catch(() => undefined);
  if (stat?.kind !== 'file' || stat.mode & 0o111) return undefined;
  const document = await workspace.readText(file).catch(() => undefined);
  const shebang = /^#! *(?:\S*\/env +(?:-S +)?)?([^\r\n]{1,100})/.exec(document?.text ?? '')?.[1];
  // A file that could not be written to gives the same words.
  if (!shebang && !script.includes('/')) return undefined;
  const interpreter = shebang?.trim() ?? INTERPRETERS.get(path.extname(script)) ?? 'sh';
  const mode = (stat.mode & 0o777).toString(8);
  const word = quoteWords([script]);
  return `${script} is not executable (mode ${mode}). Run \`chmod +x ${word}\`, or start it with \`${interpreter} ${word}\`.`;
}
