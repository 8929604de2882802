import type { Check } from '../../domain/checks';
import type { Shell } from '../../domain/commands';
import type { CheckSettings } from '../../domain/settings';
import { isTestPath } from '../../domain/test-paths';
import type { Workspace } from '../../domain/workspace';
import { ECOSYSTEMS } from '../ecosystems/all';
import { pythonEnvironment } from '../ecosystems/python';
import type { CheckSources } from '../ports';
import type { FoundCheck, Machine, ProjectFolder } from './project-folder';

export interface DetectOptions {
  workspace: Workspace;
  settings: CheckSettings;
  /** The files that were or will be changed. */
  changed: string[];
  shell: Shell;
  pythonPath?: string;
}

const MANIFESTS = new Set(ECOSYSTEMS.flatMap(({ manifests }) => manifests));
const MAX_UNAFFECTED_PROJECTS = 8;
const UNATTENDED = { CI: 'true', NO_COLOR: '1', npm_config_update_notifier: 'false' };

export async function findChecks(sources: CheckSources, changed: string[]): Promise<Check[]> {
  const { workspace, shell, editor } = sources;
  return detectChecks({
    workspace,
    shell,
    changed,
    settings: sources.settings().checks,
    pythonPath: await editor?.pythonPath(),
  });
}

/** The project's checks in the order to run them: those of the changed packages, then those around them. */
export async function detectChecks(options: DetectOptions): Promise<Check[]> {
  const { workspace, settings, changed, shell, pythonPath } = options;
  const machine = { windows: shell.kind !== 'posix', pythonPath };
  const files = await workspace.listFiles();
  const checks: Check[] = [];
  for (const root of workspace.roots) {
    const top = workspace.roots.length > 1 ? root.name : '';
    const affected = changed.filter((file) => isInside(top, file));
    if (changed.length > 0 && affected.length === 0) continue;
    const tree = new ProjectTree(workspace, files, top, machine);
    checks.push(...(await (settings.commands ? tree.configured(settings.commands) : tree.detect(affected))));
  }
  return checks.map((check) => ({ ...check, env: { ...UNATTENDED, ...check.env } }));
}

/** Whether `command` is another spelling of the check's own. */
export function sameCommand(check: Check, command: string): boolean {
  return spelling(check.command) === spelling(command);
}

function spelling(command: string): string {
  return command
    .trim()
    .replace(/\s+/g, ' ')
    .replace(/^(npm|pnpm|yarn) run(-script)? /, '$1 ')
    .replace(/^npm t$/, 'npm test')
    .replace(/^(python3?|py) /, 'python ')
    .replace(/^python -m pytest/, 'pytest')
    .replace(/ (2>&1|-q|--quiet|-v|--verbose|--silent|--noinput|discover$)(?= |$)/g, '');
}

const isInside = (folder: string, file: string) => folder === '' || file.startsWith(`${folder}/`);
const parentOf = (file: string) => file.slice(0, Math.max(0, file.lastIndexOf('/')));
const join = (folder: string, name: string) => (folder ? `${folder}/${name}` : name);
const depthOf = (folder: string) => (folder ? folder.split('/').length : 0);

function kindOf(command: string): Check['kind'] {
  if (/test|spec\b/.test(command.replace(/test:(types|lint)/, '$1'))) return 'test';
  if (/\b(tsc|type-?check|types|mypy|pyright|cargo (check|build)|go build|run build)\b/.test(command))
    return 'types';
  return /lint|\b(biome|ruff|flake8|clippy|vet|prettier)\b/.test(command) ? 'lint' : 'test';
}

/** The projects of one workspace root. */
class ProjectTree {
  private readonly folders: string[];

  constructor(
    private readonly workspace: Workspace,
    private readonly files: string[],
    private readonly top: string,
    private readonly machine: Machine,
  ) {
    const manifests = files.filter(
      (file) => isInside(top, file) && MANIFESTS.has(file.slice(file.lastIndexOf('/') + 1)),
    );
    // A manifest among the tests belongs to a fixture.
    const below = manifests.filter((file) => !isTestPath(file.slice(top.length))).map(parentOf);
    this.folders = [...new Set([top, ...below])].sort((a, b) => depthOf(b) - depthOf(a));
  }

  async configured(commands: string[]): Promise<Check[]> {
    const env = await pythonEnvironment(await this.open(this.top), this.machine);
    return commands.map((command) => ({ kind: kindOf(command), command, folder: this.top, env }));
  }

  async detect(changed: string[]): Promise<Check[]> {
    const affected = this.folders.filter(
      (folder) => folder === this.top || changed.some((file) => isInside(folder, file)),
    );
    const checks = await this.checksIn(affected);
    if (checks.some((check) => check.kind === 'test')) return checks;
    const others = this.folders.filter((folder) => !affected.includes(folder)).reverse();
    return [...checks, ...(await this.checksIn(others.slice(0, MAX_UNAFFECTED_PROJECTS)))];
  }

  private async checksIn(folders: string[]): Promise<Check[]> {
    const checks: Check[] = [];
    for (const folder of folders) {
      const project = await this.open(folder);
      const found: FoundCheck[] = [];
      for (const { detect, lastResort } of ECOSYSTEMS) {
        if (!lastResort) found.push(...(await detect(project, this.machine)));
        else if (!found.some((check) => check.kind === 'test'))
          found.unshift(...(await detect(project, this.machine)));
      }
      checks.push(...found.map((check) => ({ ...check, folder })));
    }
    return checks;
  }

  private async open(folder: string): Promise<ProjectFolder> {
    const inner = this.folders.filter((other) => other !== folder && isInside(folder, other));
    const files = this.files
      .filter((file) => isInside(folder, file) && !inner.some((other) => isInside(other, file)))
      .map((file) => file.slice(join(folder, '').length));
    const names = new Set(files);
    return {
      absolute: (await this.workspace.locate(folder || '.')).absolute,
      files,
      parent: folder === this.top ? undefined : await this.open(parentOf(folder)),
      has: (name) => names.has(name),
      read: async (name) =>
        (await this.workspace.readText(join(folder, name)).catch(() => undefined))?.text ?? '',
    };
  }
}
