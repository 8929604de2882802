import { brokenCode } from '../checks/failure-names';
import type { ProjectFolder } from '../checks/project-folder';
import { names, type Reader, tally } from '../checks/report';
import type { Ecosystem } from './ecosystem';

async function cargoCommand(project: ProjectFolder): Promise<string> {
  const manifest = await project.read('Cargo.toml');
  const testsOnlyItself = /^\[package\]/m.test(manifest) && /^members\b/m.test(manifest);
  return testsOnlyItself ? 'cargo test --workspace' : 'cargo test';
}

const readCargo: Reader = (lines) => {
  const named = (result: string) =>
    names(lines, new RegExp(`^test (.+) \\.\\.\\. ${result}$`)).map((name) =>
      name.replace(/ \(line \d+\)/, ''),
    );
  const quiet = names(lines, /^(\S+) --- FAILED$/);
  const crashes = names(lines, /^ +process didn't exit successfully: .*\((signal: .*)\)$/);
  return {
    failures: [...named('FAILED'), ...quiet, ...crashes.map((signal) => brokenCode(signal))],
    passes: named('ok'),
    ran: tally(lines, /^test result: /),
  };
};

export const cargo: Ecosystem = {
  name: 'cargo',
  manifests: /^Cargo\.toml$/,
  sources: /\.rs$|(^|\/)Cargo\.(toml|lock)$/,
  compiles: true,
  detect: async (project) =>
    project.has('Cargo.toml') ? [{ kind: 'test', command: await cargoCommand(project) }] : [],
  readers: [readCargo],
};
