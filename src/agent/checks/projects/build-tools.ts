import path from 'node:path';
import { type Detector, lineage, type Machine, type ProjectFolder } from './project';

const GRADLE_FILES = ['build.gradle', 'build.gradle.kts', 'settings.gradle', 'settings.gradle.kts'];
const MAKEFILES = ['GNUmakefile', 'makefile', 'Makefile'];

export const BUILD_MANIFESTS = ['go.mod', 'Cargo.toml', 'pom.xml', ...GRADLE_FILES, ...MAKEFILES];

export const detectBuildToolChecks: Detector = async (project, machine) => {
  const commands = [
    project.has('go.mod') && 'go test ./...',
    project.has('Cargo.toml') && (await cargoCommand(project)),
    project.has('pom.xml') && mavenCommand(project, machine),
    GRADLE_FILES.some(project.has) && `${wrapper(project, machine, 'gradlew', '.bat') ?? 'gradle'} test`,
  ];
  return commands.flatMap((command) => (command ? [{ kind: 'test' as const, command }] : []));
};

export const detectMakeChecks: Detector = async (project) => {
  const makefile = await project.read(MAKEFILES.find(project.has) ?? 'Makefile');
  const target = ['test', 'tests', 'check'].find((name) =>
    new RegExp(`^${name} *:(?!=)`, 'm').test(makefile),
  );
  return target ? [{ kind: 'test', command: `make ${target}` }] : [];
};

async function cargoCommand(project: ProjectFolder): Promise<string> {
  const manifest = await project.read('Cargo.toml');
  const testsOnlyItself = /^\[package\]/m.test(manifest) && /^members\b/m.test(manifest);
  return testsOnlyItself ? 'cargo test --workspace' : 'cargo test';
}

/** A module cannot resolve its siblings on its own, so the outermost project tests it. */
function mavenCommand(project: ProjectFolder, machine: Machine): string | undefined {
  const isModule = project.parent && lineage(project.parent).some((folder) => folder.has('pom.xml'));
  return isModule ? undefined : `${wrapper(project, machine, 'mvnw', '.cmd') ?? 'mvn'} test`;
}

function wrapper(project: ProjectFolder, machine: Machine, name: string, windowsEnding: string) {
  const file = machine.windows ? name + windowsEnding : name;
  const depth = lineage(project).findIndex((folder) => folder.has(file));
  if (depth < 0) return undefined;
  return `${'../'.repeat(depth) || './'}${file}`.replaceAll('/', path.sep);
}
