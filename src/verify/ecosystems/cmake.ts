import { availableParallelism } from 'node:os';
import path from 'node:path';
import ignore from 'ignore';
import { findProgram } from '../../platform/programs';
import { type Detector, filesBelow, lineage, type Machine, readAll } from '../checks/project-folder';
import { matches, type Reader, total } from '../checks/report';
import type { Ecosystem } from './ecosystem';
import { textAt } from './shared/records';

const BUILD_FOLDERS = [
  'build',
  '_build',
  'cmake-build-debug',
  'cmake-build-release',
  'out',
  'build/debug',
  'build/Debug',
];
/** Stands for a folder outside the project, where the project has none that it ignores. */
const TEMPORARY = 'freecode-build';
const SOURCES = /\.(c|cc|cpp|cxx|h|hh|hpp|hxx|inl|ipp)$/;

/** A copy of the project has no build folder, so the command makes all that it needs. */
function commandFor(folder: string, options: string[], machine: Machine): string {
  const configuration = machine.windows ? ['-C', 'Debug'] : [];
  const steps = [
    ['cmake', '-S', '.', '-B', folder, ...options],
    ['cmake', '--build', folder, '--parallel', String(availableParallelism())],
    ['ctest', '--test-dir', folder, '--output-on-failure', ...configuration],
  ];
  return steps.map(machine.quote).join(' && ');
}

/** The user's choices among the project's own options, where they differ from its defaults. */
function chosenOptions(cache: string, lists: string): string[] {
  const defaults = new Map(
    [...lists.matchAll(/^\s*option\s*\(\s*(\w+)\s+"[^"]*"\s*([^\s)]*)/gim)].map(([, name, value]) => [
      name,
      value || 'OFF',
    ]),
  );
  const isChosen = (name = '', value = '') =>
    defaults.has(name)
      ? defaults.get(name) !== value
      : /^CMAKE_(BUILD_TYPE|PREFIX_PATH|TOOLCHAIN_FILE)$/.test(name);
  const entries = matches(cache.split(/\r?\n/), /^(\w+):\w+=(.+)$/);
  return entries
    .filter(([name, value]) => isChosen(name, value))
    .map(([name, value]) => `-D${name}=${value}`);
}

const detect: Detector = async (project, machine) => {
  const isPart = lineage(project)
    .slice(1)
    .some((folder) => folder.has('CMakeLists.txt'));
  if (!project.has('CMakeLists.txt') || isPart) return [];
  const texts = await readAll(
    project,
    filesBelow(project).filter((file) => /(^|\/)CMakeLists\.txt$/.test(file)),
  );
  const lists = [...texts.values()].join('\n');
  if (!/\benable_testing\s*\(|\binclude\s*\(\s*CTest\b/i.test(lists)) return [];
  for (const folder of BUILD_FOLDERS) {
    const cache = await textAt(path.join(project.absolute, folder, 'CMakeCache.txt'));
    if (cache) return [{ kind: 'test', command: commandFor(folder, chosenOptions(cache, lists), machine) }];
  }
  const ignored = ignore().add(await project.read('.gitignore'));
  const folder = BUILD_FOLDERS.find((name) => ignored.ignores(`${name}/`)) ?? TEMPORARY;
  const switches = [...lists.matchAll(/^\s*option\s*\(\s*(\w*(?:BUILD|ENABLE|WITH)_TEST(?:S|ING)?)\s/gim)];
  return [
    {
      kind: 'test',
      command: commandFor(
        folder,
        switches.map(([, name]) => `-D${name}=ON`),
        machine,
      ),
    },
  ];
};

const readCTest: Reader = (lines) => {
  const results = matches(
    lines,
    /^ *\d+\/\d+ Test +#\d+: (.+?) \.*(?: +|\*\*\*)(Passed|Failed|Exception|Timeout|Not Run(?! \(Disabled))\b/,
  );
  const named = (passed: boolean) =>
    results.filter(([, result]) => (result === 'Passed') === passed).map(([name = '']) => name);
  const counted = total(lines, /^\d+% tests passed, (\d+) tests? failed out of/);
  const said = counted !== undefined || results.length > 0 || lines.includes('No tests were found!!!');
  const failures = named(false);
  return {
    failures,
    passes: named(true),
    ran: said ? results.length : undefined,
    incomplete: (counted ?? 0) > failures.length,
  };
};

export const cmake: Ecosystem = {
  name: 'cmake',
  manifests: /^CMakeLists\.txt$/,
  sources: new RegExp(`${SOURCES.source}|\\.cmake$|(^|/)CMakeLists\\.txt$`),
  compiles: true,
  detect,
  readers: [readCTest],
  async probe({ check, machine, folder }) {
    if (!check.command.startsWith(`cmake -S . -B ${TEMPORARY}`)) return undefined;
    return {
      command: check.command.replaceAll(TEMPORARY, () => machine.quote([folder])),
      read: async () => ({}),
    };
  },
  async fixers(project) {
    const isSetUp = lineage(project).some((folder) => folder.has('.clang-format'));
    return isSetUp && findProgram('clang-format') ? [{ command: 'clang-format -i', files: SOURCES }] : [];
  },
};
