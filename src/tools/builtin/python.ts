import path from 'node:path';
import { analyseCommand } from '../../policy/commands/analysis';
import type { ToolServices } from '../tool';

/** None of them runs unasked, as `ls` does, so a project's own programs get no new way to run. */
const PYTHON_TOOL =
  /^(python[\d.]*|pip[\d.]*|pytest|coverage|tox|nox|mypy|pyright|ruff|black|isort|flake8|pylint|django-admin|flask|uvicorn|alembic)$/;

/** A command that starts Python gets the interpreter that the checks get. With another, every import would fail. */
export async function pythonOnPath(
  command: string,
  folder: string | undefined,
  { commands, pythonPrograms, sandbox }: Pick<ToolServices, 'commands' | 'pythonPrograms' | 'sandbox'>,
): Promise<Record<string, string>> {
  const { executions } = await analyseCommand(command, commands.shell.kind);
  const programs =
    executions.some(({ words }) => PYTHON_TOOL.test(words[0] ?? '')) && (await pythonPrograms(folder));
  return programs ? { PATH: [programs, sandbox?.env.PATH ?? process.env.PATH].join(path.delimiter) } : {};
}
