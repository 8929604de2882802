import { access, constants } from 'node:fs/promises';
import { arch, release } from 'node:os';
import path from 'node:path';
import which from 'which';
import { version } from '../../../package.json';
import { messageOf } from '../../domain/errors';
import { diagnoseProvider } from '../../llm/diagnosis';
import { makePrivateFolder, writePrivateFile } from '../../platform/private-files';
import { detectChecks } from '../../verify/checks/detect';
import { NO_PROVIDER } from '../intents/send';
import type { ProjectServices } from './project';

export interface Finding {
  level: 'ok' | 'note' | 'problem';
  text: string;
}

const ok = (text: string): Finding => ({ level: 'ok', text });
const note = (text: string): Finding => ({ level: 'note', text });
const problem = (text: string): Finding => ({ level: 'problem', text });

function examineSettings({ settings, home }: ProjectServices): Finding[] {
  return [
    settings.error ? problem(settings.error) : ok(`Settings: ${path.join(home, 'config.toml')}`),
    ...settings.warnings.map(note),
    ...(settings.trust ? [note("The project's own settings are ignored until you trust them.")] : []),
  ];
}

async function examineProviders({ providers, access }: ProjectServices): Promise<Finding[]> {
  if (providers.all().length === 0) return [problem(NO_PROVIDER)];
  const diagnoses = await Promise.all(providers.all().map((provider) => diagnoseProvider(provider, access)));
  return diagnoses.map((diagnosis) => (diagnosis.ok ? ok : problem)(diagnosis.text));
}

async function examineStorage({ home, taskStore }: ProjectServices): Promise<Finding[]> {
  await makePrivateFolder(home);
  await access(home, constants.W_OK);
  return [ok(`Storage: ${home}, with ${(await taskStore.all()).length} tasks for this folder`)];
}

async function examinePrograms({ commands }: ProjectServices): Promise<Finding[]> {
  const find = async (program: string, missing: Finding) => {
    const found = await which(program, { nothrow: true });
    return found ? ok(`${program}: ${found}`) : missing;
  };
  return Promise.all([
    ok(`Shell: ${commands.shell.label}`),
    find('git', note('git is not on PATH. Install it for sandboxes, commits and pull requests.')),
    find('rg', note('ripgrep is not on PATH, so the CLI uses its slower built-in search.')),
  ]);
}

async function examineServers({ settings, external }: ProjectServices): Promise<Finding[]> {
  await Promise.allSettled(Object.keys(settings.current.mcpServers).map((name) => external.tools(name)));
  return external
    .status()
    .map(({ name, state, tools, error }) =>
      state === 'ready'
        ? ok(`MCP server ${name}: ${tools} tools`)
        : problem(`MCP server ${name}: ${error ?? state}`),
    );
}

async function examineProject({ workingCopy, settings, commands }: ProjectServices): Promise<Finding[]> {
  const { workspace, compiler } = workingCopy;
  const checks = await detectChecks({
    workspace,
    settings: settings.current.checks,
    changed: [],
    shell: commands.shell,
  });
  const { files, languages } = await compiler.facts();
  const { limit } = compiler.status();
  return [
    limit ? note(limit) : ok(`Index: ${[`${files} files`, ...languages].join(', ')}`),
    checks.length > 0
      ? ok(`Checks: ${checks.map(({ command }) => command).join('; ')}`)
      : note('No checks were found, so no result can be verified. Name them in [checks] commands.'),
  ];
}

/** Examines the set-up, at no request, and writes what it found to a local file with secrets masked. */
export async function writeDiagnostics(
  project: ProjectServices,
): Promise<{ file: string; findings: Finding[]; text: string }> {
  const examinations = [examineProviders, examineStorage, examinePrograms, examineServers, examineProject];
  const examined = await Promise.all(
    examinations.map((examine) => examine(project).catch((error) => [problem(messageOf(error))])),
  );
  const findings = [...examineSettings(project), ...examined.flat()];
  const heading = `FreeCode ${version}, Node ${process.versions.node}, ${process.platform} ${release()} ${arch()}`;
  const lines = findings.map(({ level, text }) => `${level.padEnd(8)}${text}`);
  const text = await project.redactor.mask([heading, ...lines].join('\n'));
  const file = path.join(project.home, 'diagnostics.txt');
  await writePrivateFile(file, `${text}\n`);
  return { file, findings, text };
}
