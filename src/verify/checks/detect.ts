import type { Check } from '../../domain/checks';
import { isCodePath } from '../../domain/code-paths';
import type { Shell } from '../../domain/commands';
import type { CheckSettings } from '../../domain/settings';
import { isTestPath } from '../../domain/test-paths';
import type { Workspace } from '../../domain/workspace';
import { quoteFor } from '../../platform/commands/quoting';
import { ECOSYSTEMS } from '../ecosystems/all';
import type { Fixer } from '../ecosystems/ecosystem';
import { programsFolder, pythonEnvironment } from '../ecosystems/python/environment';
import type { CheckSources } from '../ports';
import { kindOf } from './commands';
import { folderOf, isInside, nameIn, pathIn } from './paths';
import type { Machine, ProjectFolder } from './project-folder';

export interface DetectOptions {
  workspace: Workspace;
  settings: Pick<CheckSettings, 'commands'>;
  /** The files that were or will be changed. */
  changed: string[];
  shell: Shell;
  pythonPath?: string;
}

const MAX_UNAFFECTED_PROJECTS = 8;
const MAX_DEPENDENTS = 8;
const UNATTENDED = { CI: 'true', NO_COLOR: '1', npm_config_update_notifier: 'false' };

const isManifest = (file: string) =>
  ECOSYSTEMS.some(({ manifests }) => manifests.test(file.slice(file.lastIndexOf('/') + 1)));
const depthOf = (folder: string) => (folder ? folder.split('/').length : 0);
const unattended = (check: Check): Check => ({ ...check, env: { ...UNATTENDED, ...check.env } });

/** Where the changed code is all of one kind, the checks of another have nothing to say about it. */
function aboutChanges(checks: Check[], changed: string[]): Check[] {
  const code = changed.filter(isCodePath);
  const isAbout = (check: Check, paths: string[]) => {
    const ecosystem = ECOSYSTEMS.find(({ name }) => name === check.ecosystem);
    return !ecosystem || paths.some((path) => ecosystem.sources.test(path));
  };
  const isCovered = checks.some((check) => check.kind === 'test' && isAbout(check, code));
  return isCovered ? checks.filter((check) => isAbout(check, changed)) : checks;
}

/** The folders of a workspace that hold a project, as the files stood when it was read. */
export class Projects {
  /** The deepest first. */
  private readonly folders: string[];
  private readonly tops: string[];
  private readonly opened = new Map<string, Promise<ProjectFolder>>();

  private constructor(
    private readonly workspace: Workspace,
    readonly files: string[],
    readonly machine: Machine,
  ) {
    const { roots } = workspace;
    this.tops = roots.length > 1 ? roots.map(({ name }) => name) : [''];
    // A manifest among the tests belongs to a fixture.
    const below = files.filter((file) => isManifest(file) && !isTestPath(nameIn(this.topOf(file), file)));
    this.folders = [...new Set([...this.tops, ...below.map(folderOf)])].sort(
      (a, b) => depthOf(b) - depthOf(a),
    );
  }

  static async read({
    workspace,
    shell,
    pythonPath,
  }: Omit<DetectOptions, 'settings' | 'changed'>): Promise<Projects> {
    const quote = (words: string[]) => quoteFor(shell, words);
    return new Projects(workspace, await workspace.listFiles(), {
      windows: shell.kind !== 'posix',
      pythonPath,
      quote,
    });
  }

  /** In the order to run them: those of the changed packages, of the packages that need these, and of those around. */
  async checks(changed: string[], commands?: string[]): Promise<Check[]> {
    const checks: Check[] = [];
    for (const top of this.tops) {
      const affected = changed.filter((file) => isInside(top, file));
      if (changed.length > 0 && affected.length === 0) continue;
      checks.push(...(await (commands ? this.named(top, commands) : this.detect(top, affected))));
    }
    return checks.map(unattended);
  }

  /** For each changed file, those of the nearest project that has any for it. */
  async fixers(changed: string[]): Promise<{ check: Check; paths: string[] }[]> {
    const found: { check: Check; paths: string[] }[] = [];
    let left = changed;
    for (const folder of this.folders.filter((each) => changed.some((file) => isInside(each, file)))) {
      const project = await this.open(folder);
      const fixers: Fixer[] = [];
      for (const ecosystem of ECOSYSTEMS)
        fixers.push(...((await ecosystem.fixers?.(project, this.machine)) ?? []));
      for (const { command, files, env } of fixers) {
        const paths = left.filter((file) => isInside(folder, file) && files.test(file));
        if (paths.length > 0)
          found.push({ check: unattended({ kind: 'fixer', command, folder, env }), paths });
      }
      left = left.filter((file) => !found.some(({ paths }) => paths.includes(file)));
    }
    return found;
  }

  /** Where the interpreter is that the checks of the project around `folder` get. */
  async pythonPrograms(folder: string): Promise<string | undefined> {
    const around = this.folders.find((each) => each === folder || isInside(each, folder));
    return programsFolder(await this.open(around ?? this.tops[0] ?? ''), this.machine);
  }

  open(folder: string): Promise<ProjectFolder> {
    const project = this.opened.get(folder) ?? this.read(folder);
    this.opened.set(folder, project);
    return project;
  }

  private topOf(file: string): string {
    return this.tops.find((top) => isInside(top, file)) ?? '';
  }

  private async named(top: string, commands: string[]): Promise<Check[]> {
    const env = await pythonEnvironment(await this.open(top), this.machine);
    return commands.map((command) => ({ kind: kindOf(command), command, folder: top, env }));
  }

  private async detect(top: string, changed: string[]): Promise<Check[]> {
    const inner = this.folders.filter((folder) => folder !== top && isInside(top, folder));
    const holding = inner.filter((folder) => changed.some((file) => isInside(folder, file)));
    const others = inner.filter((folder) => !holding.includes(folder)).reverse();
    const dependents = await this.dependentsOf(
      holding.length > 0 ? holding : changed.length > 0 ? [top] : [],
      others,
    );
    const checks = [
      ...(await this.checksIn(holding)),
      ...(await this.checksIn(dependents)).filter(({ kind }) => kind === 'test' || kind === 'types'),
      ...(await this.checksIn([top])),
    ];
    if (!checks.some(({ kind }) => kind === 'test'))
      checks.push(
        ...(await this.checksIn(
          others.filter((each) => !dependents.includes(each)).slice(0, MAX_UNAFFECTED_PROJECTS),
        )),
      );
    return aboutChanges(checks, changed);
  }

  /** Those of `others` that need one of `folders`, directly or through another, the nearest first. */
  private async dependentsOf(folders: string[], others: string[]): Promise<string[]> {
    if (folders.length === 0 || others.length === 0) return [];
    const links: { folder: string; name: string; needs: string[] }[] = [];
    for (const folder of [...folders, ...others])
      for (const ecosystem of ECOSYSTEMS) {
        const link = await ecosystem.links?.(await this.open(folder));
        if (link) links.push({ folder, ...link });
      }
    const reached = new Set(links.filter(({ folder }) => folders.includes(folder)));
    for (const { name } of reached)
      for (const link of links) if (link.needs.includes(name)) reached.add(link);
    return [...new Set([...reached].map(({ folder }) => folder))]
      .filter((folder) => others.includes(folder))
      .slice(0, MAX_DEPENDENTS);
  }

  private async checksIn(folders: string[]): Promise<Check[]> {
    const checks: Check[] = [];
    for (const folder of folders) {
      const project = await this.open(folder);
      const found: Check[] = [];
      for (const { name, detect, lastResort } of ECOSYSTEMS) {
        if (lastResort && found.some(({ kind }) => kind === 'test')) continue;
        const own = (await detect(project, this.machine)).map((check) => ({
          ...(!lastResort && { ecosystem: name }),
          ...check,
          folder,
        }));
        found.splice(lastResort ? 0 : found.length, 0, ...own);
      }
      checks.push(...found);
    }
    return checks;
  }

  private async read(folder: string): Promise<ProjectFolder> {
    const inner = this.folders.filter((other) => other !== folder && isInside(folder, other));
    const below = this.files.filter((file) => isInside(folder, file));
    const innerFolders = new Set(inner);
    const isInner = (file: string): boolean =>
      file.length > folder.length && (innerFolders.has(file) || isInner(folderOf(file)));
    const files = below.filter((file) => !isInner(file)).map((file) => nameIn(folder, file));
    const names = new Set(files);
    return {
      absolute: (await this.workspace.locate(folder || '.')).absolute,
      files,
      inner: below.filter(isInner).map((file) => nameIn(folder, file)),
      parent: this.tops.includes(folder) ? undefined : await this.open(folderOf(folder)),
      has: (name) => names.has(name),
      read: async (name) =>
        (await this.workspace.readText(pathIn(folder, name)).catch(() => undefined))?.text ?? '',
    };
  }
}

export async function readProjects({
  workspace,
  shell,
  editor,
}: Omit<CheckSources, 'settings'>): Promise<Projects> {
  return Projects.read({ workspace, shell, pythonPath: await editor?.pythonPath() });
}

export async function findChecks(sources: CheckSources, changed: string[]): Promise<Check[]> {
  return (await readProjects(sources)).checks(changed, sources.settings().checks.commands);
}

export async function detectChecks(options: DetectOptions): Promise<Check[]> {
  return (await Projects.read(options)).checks(options.changed, options.settings.commands);
}
