import type { Detector, Machine, ProjectFolder } from '../checks/project-folder';
import type { Ecosystem } from './ecosystem';
import { recipeOf } from './make';
import { isUsableScript, scriptsIn, textBehindCommand } from './node/scripts';
import { pythonEnvironment } from './python/environment';
import { beginningOf, onlyStep, type Step, tidyPath } from './shared/command-line';
import { declaredCommands } from './shared/declared-commands';
import { reachesOut } from './shared/side-effects';

const WRAPPER = /^((scripts?|bin|tools|tests?)\/)?(run[-_]?)?tests?(\.sh)?$/;
const RUNNER =
  /^(npx |uv run --no-sync |poetry run |bundle exec )?(pytest|python3? -m (pytest|unittest)|node --test|jest|vitest|mocha|rspec|bats|prove|busted|(go|cargo|deno|bun|dotnet|mix|swift|dart|flutter|sbt|lein|stack|cabal|dune|bazel|zig build|meson|rebar3) test)( |$)/;

/** The text that a command leads to: none for a known runner. Undefined if there is no telling what it does. */
async function textBehind(
  { words }: Step,
  project: ProjectFolder,
  machine: Machine,
): Promise<string | undefined> {
  const [program = '', first = ''] = words;
  const command = words.join(' ');
  if (RUNNER.test(command)) return '';
  if (/^(npm|pnpm|yarn|bun)$/.test(program)) {
    const scripts = await scriptsIn(project);
    const text = textBehindCommand(scripts, command);
    return isUsableScript(scripts, words.at(-1) ?? '') ? text : undefined;
  }
  if (program === 'make' || program === 'just')
    return words.length === 2 ? recipeOf(project, first, program) : undefined;
  const script = tidyPath(/^((ba)?sh|python3?|node|ruby|php|perl)$/.test(program) ? first : program);
  const needsPosix = script === tidyPath(program) || /sh$/.test(program);
  const isStarted = script !== program || program.includes('/');
  return project.has(script) && isStarted && !(needsPosix && machine.windows)
    ? project.read(script)
    : undefined;
}

async function wrappers(project: ProjectFolder): Promise<string[]> {
  const scripts = project.files.filter((file) => WRAPPER.test(file));
  const starts = await Promise.all(
    scripts.map(async (file) => (/^#!.*\b(ba)?sh\b/.test(await project.read(file)) ? `bash ${file}` : [])),
  );
  return [...starts.flat(), 'just test'];
}

const detect: Detector = async (project, machine) => {
  const own = (await wrappers(project)).flatMap((command) => onlyStep(command) ?? []);
  for (const step of [...(await declaredCommands(project)), ...own]) {
    const text = await textBehind(step, project, machine);
    if (text === undefined || reachesOut(text) || (machine.windows && step.assignments.length > 0)) continue;
    const command = beginningOf(step, step.words.length).replace(/^npx /, 'npx --no -- ');
    return [{ kind: 'test', command, env: await pythonEnvironment(project, machine) }];
  }
  return [];
};

/** What the project says of itself: in AGENTS.md, in its CI, or with a script that is named for its tests. */
export const declared: Ecosystem = {
  name: 'declared',
  manifests: /$^/,
  sources: /./,
  detect,
  lastResort: true,
  readers: [],
};
