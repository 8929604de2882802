import which from 'which';
import { lineage, type Machine, type ProjectFolder } from '../../checks/project-folder';
import type { Fixer } from '../ecosystem';
import { pythonEnvironment } from './environment';

const SETTINGS = [
  'pyproject.toml',
  'setup.cfg',
  'tox.ini',
  '.pre-commit-config.yaml',
  'ruff.toml',
  '.ruff.toml',
  '.isort.cfg',
];

export async function fixers(project: ProjectFolder, machine: Machine): Promise<Fixer[]> {
  const present = lineage(project).flatMap((folder) =>
    SETTINGS.filter(folder.has).map((name) => ({ folder, name })),
  );
  const texts = await Promise.all(
    present.map(async ({ folder, name }) => `file: ${name}\n${await folder.read(name)}`),
  );
  const says = (pattern: RegExp) => texts.some((text) => pattern.test(text));
  const usesBlack = says(/^\[tool\.black\]|\bid: black\b/m);
  // A project that only lints with Ruff may well be laid out in another style.
  const formatsWithRuff =
    !usesBlack && says(/^\[(tool\.ruff\.)?format\]|\bid: ruff-format\b|\bruff format\b/m);
  const commands = [
    says(/^(\[tool\.ruff\b|file: \.?ruff\.toml)|\bid: ruff(-check)?\s/m) &&
      'ruff check --fix-only --no-unsafe-fixes --force-exclude --no-cache',
    says(/^(\[(tool[.:])?isort\]|file: \.isort\.cfg)|\bid: isort\b/m) && 'isort --filter-files --quiet',
    formatsWithRuff && 'ruff format --force-exclude --no-cache',
    usesBlack && 'black --quiet',
  ].filter((command) => command !== false);
  if (commands.length === 0) return [];
  const env = await pythonEnvironment(project, machine);
  const found: Fixer[] = [];
  for (const command of commands)
    if (await which(command.replace(/ .*/, ''), { path: env.PATH, nothrow: true }))
      found.push({ command, files: /\.pyi?$/, env });
  return found;
}
