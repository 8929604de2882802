import path from 'node:path';
import { lineage, type Machine, type ProjectFolder } from '../checks/project-folder';
import { matches, names, type Reader } from '../checks/report';
import type { Ecosystem } from './ecosystem';

const GRADLE_FILES = ['build.gradle', 'build.gradle.kts', 'settings.gradle', 'settings.gradle.kts'];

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

const readSurefire: Reader = (lines) => {
  const summaries = matches(
    lines,
    /^(?:\[\w+\] )?Tests run: (\d+), Failures: \d+, Errors: \d+, Skipped: (\d+)$/,
  );
  const counted = summaries.reduce((sum, [all, skipped]) => sum + Number(all) - Number(skipped), 0);
  const said =
    summaries.length > 0 || lines.some((line) => /^\[INFO\] (No tests to run|Tests are skipped)/.test(line));
  return {
    failures: names(
      lines,
      /^(?:\[ERROR\] )?(?!Tests run)(\S.*?)(?: --| ) Time elapsed: .*<<< (?:FAILURE|ERROR)!/,
    ),
    passes: [],
    ran: said ? counted : undefined,
  };
};

const readGradle: Reader = (lines) => {
  const tasks = lines.filter((line) => /^> Task \S*:test( |$)/.test(line));
  const noTests = tasks.length > 0 && tasks.every((line) => /(NO-SOURCE|SKIPPED)$/.test(line));
  return {
    failures: names(lines, /^(\w\S* > .+) FAILED$/),
    passes: [],
    ran: noTests ? 0 : undefined,
  };
};

export const jvm: Ecosystem = {
  name: 'jvm',
  manifests: /^(pom\.xml|(build|settings)\.gradle(\.kts)?)$/,
  sources: /\.(java|kts?|scala|groovy|gradle)$|(^|\/)pom\.xml$/,
  compiles: true,
  async detect(project, machine) {
    const commands = [
      project.has('pom.xml') && mavenCommand(project, machine),
      GRADLE_FILES.some(project.has) && `${wrapper(project, machine, 'gradlew', '.bat') ?? 'gradle'} test`,
    ];
    return commands.flatMap((command) => (command ? [{ kind: 'test' as const, command }] : []));
  },
  readers: [readSurefire, readGradle],
};
