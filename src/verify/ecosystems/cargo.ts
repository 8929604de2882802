import path from 'node:path';
import type { Check } from '../../domain/checks';
import { findProgram } from '../../platform/programs';
import { brokenCode } from '../checks/failure-names';
import {
  filesBelow,
  filesMatching,
  lineage,
  type Machine,
  type ProjectFolder,
  readAll,
} from '../checks/project-folder';
import { countsMore, emptyReport, names, type Reader, tally } from '../checks/report';
import { withNewTests } from './cargo/inline-tests';
import type { Ecosystem, Fixer, Probe, ProbeRequest, Selection } from './ecosystem';
import { beginningOf, onlyStep, optionsBut, programName, splitArguments } from './shared/command-line';
import { sectionsIn, settingIn } from './shared/settings-text';

const VALUED =
  /^(-[Fjp]|--(features|jobs|package|exclude|profile|target(-dir)?|manifest-path|test|bin|example|color))$/;
const CHOOSES_TARGETS = /^(-p|--(package|manifest-path|lib|bins?|tests?|examples?|doc|exclude))(=|$)/;
const HOLDS_TESTS = /#\[(\w+::)?(rs)?test(_case)?\b/;
const TEST_FUNCTION = /#\[(?:\w+::)?test\b[^{]*?\bfn (\w+)/g;

async function cargoCommand(project: ProjectFolder): Promise<string> {
  const manifest = await project.read('Cargo.toml');
  const testsOnlyItself = /^\[package\]/m.test(manifest) && /^members\b/m.test(manifest);
  return testsOnlyItself ? 'cargo test --workspace' : 'cargo test';
}

function cargoTest({ command }: Check) {
  const step = onlyStep(command);
  const end = step?.words[1]?.startsWith('+') ? 3 : 2;
  return step && programName(step.words[0]) === 'cargo' && step.words[end - 1] === 'test'
    ? { step, end }
    : undefined;
}

const readCargo: Reader = (lines) => {
  const named = (result: string) =>
    names(lines, new RegExp(`^test (.+) \\.\\.\\. ${result}$`)).map((name) =>
      name.replace(/ \(line \d+\)/, ''),
    );
  const quiet = names(lines, /^(\S+) --- FAILED$/);
  const crashes = names(
    lines,
    /^ +process didn't exit successfully: .*\(((?:signal|exit \w+): (?!101\)).*)\)$/,
  );
  const failures = [...named('FAILED'), ...quiet];
  return {
    failures: [...failures, ...crashes.map((ending) => brokenCode(ending))],
    passes: named('ok'),
    ran: tally(lines, /^test result: /),
    incomplete: countsMore(lines, /^test result: /, failures),
  };
};

/** By test programs, each of which has to be linked. A member of a workspace has a check of its own. */
async function select(
  check: Check,
  project: ProjectFolder,
  machine: Machine,
): Promise<Selection | undefined> {
  const run = cargoTest(check);
  const manifest = run ? await project.read('Cargo.toml') : '';
  if (!run || !/^\[package\]/m.test(manifest)) return undefined;
  const words = run.step.words.slice(run.end);
  const own = [...words, '--'].indexOf('--');
  const { options, operands } = splitArguments(words.slice(0, own), VALUED);
  if (operands.length > 0 || options.some(([name]) => CHOOSES_TARGETS.test(name ?? ''))) return undefined;
  const hasOwnLayout = /^(\[\[test\]\]|autotests\b)/m.test(manifest);
  const inSource = [
    ...(project.has('src/lib.rs') || /^\[lib\]/m.test(manifest) ? [['--lib']] : []),
    ...(project.files.some((file) => /^src\/(main\.rs|bin\/)/.test(file)) || /^\[\[bin\]\]/m.test(manifest)
      ? [['--bins']]
      : []),
  ];
  const targetsOf = (file: string): string[][] => {
    if (file.startsWith('src/')) return inSource;
    const [, name = '', isOwnFile] = /^tests\/([^/.]+)(\.rs$)?/.exec(file) ?? [];
    return !hasOwnLayout && (isOwnFile || project.has(`tests/${name}/main.rs`))
      ? [['--test', name]]
      : [['--tests']];
  };
  const sources = project.files.filter((file) => /^(src|tests)\/.*\.rs$/.test(file));
  return {
    tests: await filesMatching(project, sources, HOLDS_TESTS),
    commandFor(tests) {
      const targets = new Set(tests.flatMap(targetsOf).map(machine.quote));
      const rest = machine.quote([
        ...optionsBut(options, /^--(workspace|all|all-targets)$/),
        ...words.slice(own),
      ]);
      return [beginningOf(run.step, run.end), ...targets, rest].join(' ').trim();
    },
  };
}

async function probe({ check, project, cwd }: ProbeRequest): Promise<Probe | undefined> {
  const run = cargoTest(check);
  if (!run) return undefined;
  const { step, end } = run;
  const goesOn = step.words.includes('--no-fail-fast') ? [] : ['--no-fail-fast'];
  const texts = await readAll(
    project,
    filesBelow(project).filter((file) => file.endsWith('.rs')),
  );
  const fileOf = (name: string) => {
    const [test, ...modules] = name
      .replace(/ - should panic$/, '')
      .split('::')
      .reverse();
    const holders = [...texts].filter(
      ([, text]) =>
        text.includes(`fn ${test}`) && [...text.matchAll(TEST_FUNCTION)].some(([, each]) => each === test),
    );
    const files = holders.map(([file]) => file);
    const likely =
      files.length > 1 ? files.filter((file) => modules.includes(path.posix.basename(file, '.rs'))) : files;
    return likely.length === 1 ? likely[0] : undefined;
  };
  return {
    command: [beginningOf(step, end), ...goesOn, ...step.written.slice(end)].join(' '),
    // In a folder that they shared, cargo would take the copy's build for the project's.
    env:
      cwd === project.absolute
        ? undefined
        : { CARGO_TARGET_DIR: path.join(cwd, await wayToWorkspace(project), 'target') },
    read: async () => ({ report: { ...emptyReport(), replaces: [], fileOf } }),
  };
}

const manifestsAround = (project: ProjectFolder) =>
  Promise.all(lineage(project).map((folder) => folder.read('Cargo.toml')));

async function wayToWorkspace(project: ProjectFolder): Promise<string> {
  const depth = (await manifestsAround(project)).findIndex((manifest) => /^\[workspace\b/m.test(manifest));
  return '../'.repeat(Math.max(0, depth));
}

async function fixers(project: ProjectFolder): Promise<Fixer[]> {
  if (!project.has('Cargo.toml') || !findProgram('rustfmt')) return [];
  const folders = lineage(project);
  const workflows = folders.map((folder) =>
    filesMatching(
      folder,
      folder.files.filter((file) => /^\.(github\/workflows\/|gitlab-ci|pre-commit)/.test(file)),
      /cargo.* fmt\b|rustfmt/,
    ),
  );
  const isSetUp =
    folders.some((folder) => ['rustfmt.toml', '.rustfmt.toml'].some(folder.has)) ||
    (await Promise.all(workflows)).flat().length > 0;
  const edition = /^edition *= *"(\d+)"/m.exec((await manifestsAround(project)).join('\n'))?.[1] ?? '2015';
  return isSetUp ? [{ command: `rustfmt --edition ${edition}`, files: /\.rs$/ }] : [];
}

async function links(project: ProjectFolder) {
  const manifest = project.has('Cargo.toml') ? await project.read('Cargo.toml') : '';
  const [name] = settingIn(sectionsIn(manifest, /^package$/), 'name');
  const listed = sectionsIn(manifest, /^(?!workspace).*dependencies$/).match(/^[\w-]+/gm) ?? [];
  const needs = [...listed, ...(manifest.match(/(?<=dependencies\.|\bpackage = ")[\w-]+/g) ?? [])];
  return name ? { name: `cargo:${name}`, needs: needs.map((each) => `cargo:${each}`) } : undefined;
}

export const cargo: Ecosystem = {
  name: 'cargo',
  manifests: /^Cargo\.toml$/,
  sources: /\.rs$|(^|\/)Cargo\.(toml|lock)$/,
  compiles: true,
  detect: async (project) =>
    project.has('Cargo.toml') ? [{ kind: 'test', command: await cargoCommand(project) }] : [],
  readers: [readCargo],
  select,
  probe,
  fixers,
  links,
  withNewTests,
};
