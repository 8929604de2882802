import { z } from 'zod';
import { FreeCodeError } from '../../domain/errors';
import type { Environment } from '../../domain/runtime';
import { isSecretFile } from '../../domain/secret-files';
import { changedFiles, commitFiles, stageFiles } from '../../platform/commit';
import { git } from '../../platform/git';
import { defineTool, type Plan, type ToolServices } from '../tool';
import { workingFolder } from './places';

const files = z.array(z.string().min(1)).min(1).max(200);

async function locateAll({ workspace }: ToolServices, paths: string[] = []) {
  const locations = await Promise.all(paths.map((path) => workspace.locate(path)));
  const secret = locations.find(({ path }) => isSecretFile(path));
  if (secret) throw new FreeCodeError('usage', `${secret.path} is a secret file and is never committed.`);
  const folder = locations[0]?.root.folder ?? (await workingFolder(workspace));
  return { folder, paths: locations.map(({ absolute }) => absolute) };
}

/** A folder stands for the changed files in it, apart from secret ones. */
async function changesIn(services: ToolServices, wanted: string[]) {
  const { folder, paths } = await locateAll(services, wanted);
  const changed = (await changedFiles(folder, paths)).filter((file) => !isSecretFile(file));
  if (changed.length === 0) throw new FreeCodeError('usage', 'None of those files has changed.');
  return { folder, files: changed };
}

async function asking(summary: string, paths: string[] | undefined, services: ToolServices) {
  await locateAll(services, paths);
  return { title: summary, operations: [{ class: 'commit', summary }] } satisfies Plan;
}

/** A commit runs the repository's hooks, which must not see the providers' keys. */
function withoutKeys({ settings }: ToolServices): Environment {
  const named = settings().providers.flatMap(({ apiKeyEnv }) => apiKeyEnv ?? []);
  const usual = Object.keys(process.env).filter((name) => name.endsWith('_API_KEY'));
  return Object.fromEntries([...named, ...usual].map((name) => [name, undefined]));
}

export const gitCommitTools = [
  defineTool({
    name: 'git_add',
    description: 'Stages files in git.',
    access: 'write',
    input: z.object({ files }),
    plan: (args, services) => asking(`git add ${args.files.join(' ')}`, args.files, services),
    async run(args, context) {
      const changes = await changesIn(context, args.files);
      await stageFiles(changes.folder, changes.files);
      return `Staged ${changes.files.join(', ')}.`;
    },
  }),
  defineTool({
    name: 'git_commit',
    description: 'Makes a git commit of these files, or of what is staged.',
    access: 'write',
    input: z.object({ message: z.string().trim().min(1), files: files.optional() }),
    plan: (args, services) =>
      asking(`Commit ${args.files?.join(', ') ?? 'what is staged'}: ${args.message}`, args.files, services),
    async run({ message, files: wanted }, context) {
      const options = { env: withoutKeys(context), signal: context.signal };
      if (wanted) {
        const commit = await commitFiles({ ...(await changesIn(context, wanted)), message, ...options });
        return `Committed as ${commit}.`;
      }
      return git(await workingFolder(context.workspace), ['commit', '--file=-'], {
        input: message,
        ...options,
      });
    },
  }),
];
