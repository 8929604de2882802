import picomatch from 'picomatch';
import { lineage, type ProjectFolder } from '../../checks/project-folder';
import { ASSIGNMENT, programName, type Step, stepsOf } from '../shared/command-line';
import { doesNothing, readManifest } from './package-json';

export type Scripts = Map<string, string>;

/** A step, with the script of package.json that holds it. */
export interface ScriptStep extends Step {
  script: string;
}

const LOCK_FILES = {
  'pnpm-lock.yaml': 'pnpm',
  'yarn.lock': 'yarn',
  'package-lock.json': 'npm',
  'bun.lock': 'bun',
  'bun.lockb': 'bun',
};
const REWRITES =
  /\s--(fix|write|apply|apply-unsafe|update-?snapshots?)(?![\w=-])|\b(jest|vitest)\b[^&|;]* -u\b/i;
const WATCHES = /\s--watch(All)?(?![\w=-])|\bnodemon\b|\b(vitest (watch|dev)|cypress open)\b/;
const SHORT_WATCH_OR_WRITE = /\b(tsc|mocha|vitest|ava|prettier)\b[^&|;]* -w\b/;
const MANAGER = /^(npm|pnpm|yarn|bun)$/;
const RUNS_SEVERAL = /^(run-s|run-p|npm-run-all2?)$/;
const QUIET = /^(-s|--silent|--if-present|-q|--quiet)$/;
export const BUILD_SCRIPT = /^(pre|post)?(build|compile|bundle|transpile|dist)\b/;

export const scriptsIn = async (project: ProjectFolder): Promise<Scripts> =>
  new Map(Object.entries(readManifest(await project.read('package.json')).scripts));

export async function packageManager(project: ProjectFolder): Promise<string> {
  for (const folder of lineage(project)) {
    const { packageManager: declared } = readManifest(await folder.read('package.json'));
    const manager =
      /^(npm|pnpm|yarn|bun)@/.exec(declared)?.[1] ??
      Object.entries(LOCK_FILES).find(([file]) => folder.has(file))?.[1];
    if (manager) return manager;
  }
  return 'npm';
}

/** In `test:*`, a colon is what a slash is in a path. */
function namesLike(scripts: Scripts, pattern: string): string[] {
  if (!pattern.includes('*')) return scripts.has(pattern) ? [pattern] : [];
  const isLike = picomatch(pattern.replaceAll(':', '/'));
  return [...scripts.keys()].filter((name) => isLike(name.replaceAll(':', '/')));
}

/** The script, its hooks and the scripts that it calls. */
function scriptsBehind(scripts: Scripts, name: string, seen = new Set<string>()): Set<string> {
  if (seen.has(name) || !scripts.has(name)) return seen;
  seen.add(name);
  const calls = (scripts.get(name) ?? '').matchAll(
    /\b(?:npm|pnpm|yarn|bun|run-s|run-p|npm-run-all2?)[ :]([^&|;]+)/g,
  );
  const called = [...calls].flatMap(([, words = '']) => words.split(/[ "']/));
  for (const other of [`pre${name}`, `post${name}`, ...called.flatMap((word) => namesLike(scripts, word))])
    scriptsBehind(scripts, other, seen);
  return seen;
}

export const textBehind = (scripts: Scripts, name: string): string =>
  [...scriptsBehind(scripts, name)].map((each) => scripts.get(each)).join(' ; ');

/** The scripts that a step runs, and what it hands on to them. Undefined for any other step. */
function callIn(scripts: Scripts, { words, written }: Step) {
  const start = /^(c8|nyc)$/.test(words[0] ?? '') ? words.findIndex((word) => MANAGER.test(word)) : 0;
  const [program = '', ...rest] = words.slice(start).filter((word) => !QUIET.test(word));
  if (RUNS_SEVERAL.test(program))
    return { names: rest.flatMap((word) => namesLike(scripts, word)), more: [] };
  const isRun = /^(run|run-script|--run)$/.test(rest[0] ?? '');
  const [given = '', ...more] = rest.slice(isRun ? 1 : 0);
  const name = given === 't' && !isRun ? 'test' : given;
  const isCall = MANAGER.test(programName(program)) || (program === 'node' && isRun);
  if (!isCall || !scripts.has(name) || (program === 'bun' && !isRun)) return undefined;
  // npm keeps the options before `--` for itself, and they may send it to other packages.
  if (program === 'npm' && more[0] !== '--' && more.some((word) => word.startsWith('-'))) return undefined;
  return { names: [name], more: written.slice(written.length - more.length).filter((word) => word !== '--') };
}

function withoutCrossEnv(step: Step): Step {
  if (!/^(cross-env|env)$/.test(step.words[0] ?? '')) return step;
  const program = step.words.findIndex((word, index) => index > 0 && !ASSIGNMENT.test(word));
  return {
    assignments: [...step.assignments, ...step.written.slice(1, program)],
    words: step.words.slice(program),
    written: step.written.slice(program),
  };
}

/**
 * Every program that a command starts, through the scripts that it calls. A build, and a script that only a shell
 * can read, stay the one step that calls them.
 */
export function flatten(scripts: Scripts, manager: string, command: string): ScriptStep[] | undefined {
  const open = (text: string, trail: string[], inherited: string[]): ScriptStep[] | undefined =>
    stepsOf(text)
      ?.map(withoutCrossEnv)
      .flatMap((step) => {
        const assignments = [...inherited, ...step.assignments];
        const call = callIn(scripts, step);
        if (!call) return [{ ...step, assignments, script: trail.at(-1) ?? '' }];
        return call.names.flatMap((name) => run(name, call.more, trail, assignments));
      });
  const run = (name: string, more: string[], trail: string[], assignments: string[]): ScriptStep[] => {
    if (!scripts.has(name) || trail.includes(name)) return [];
    const inner = [...trail, name];
    const body = BUILD_SCRIPT.test(name)
      ? undefined
      : open([scripts.get(name), ...more].join(' '), inner, assignments);
    const words = [manager, 'run', name];
    if (!body) return [{ assignments, words, written: words, script: name }];
    return [
      ...run(`pre${name}`, [], inner, assignments),
      ...body,
      ...run(`post${name}`, [], inner, assignments),
    ];
  };
  return open(command, [], []);
}

/** A command with the text of every script that it leads to. */
export const textBehindCommand = (scripts: Scripts, command: string): string =>
  textBehind(new Map([...scripts, ['', command.replace(/^npm t$/, 'npm test')]]), '');

/** It does something, ends by itself and rewrites no source. */
export function isUsableScript(scripts: Scripts, name: string): boolean {
  const body = textBehind(scripts, name);
  const unsafe = [REWRITES, WATCHES, SHORT_WATCH_OR_WRITE].some((pattern) => pattern.test(body));
  return !unsafe && !doesNothing(scripts.get(name) ?? '');
}
