import { stat } from 'node:fs/promises';
import path from 'node:path';
import type { Host } from '../app/host';
import type { OpenSession } from '../app/open-session';
import { openSession } from '../app/session';
import { FreeCodeError } from '../domain/errors';
import { systemClock } from '../platform/clock';
import { unlessMissing } from '../platform/private-files';
import { openNodeWorkspace } from '../platform/workspace/node-workspace';
import { atTerminal, warn } from './output';

export interface CommonOptions {
  cwd?: string;
  trustProject?: boolean;
  provider?: string;
  model?: string;
  yes?: boolean;
  dryRun?: boolean;
  maxRequests?: number;
  verbose?: boolean;
}

type SessionOptions = CommonOptions &
  Pick<Host, 'report' | 'mcpPrompter' | 'indexOnDemand' | 'skipsSessionHooks'> & {
    toleratesBadSettings?: boolean;
  };

export async function hostFor(options: SessionOptions): Promise<Host> {
  const folder = path.resolve(options.cwd ?? '.');
  if (!(await unlessMissing(stat(folder)))?.isDirectory())
    throw new FreeCodeError('usage', `${folder} is not a folder.`);
  const user = {
    ...(options.yes && { approval: { mode: 'auto' } }),
    ...(options.maxRequests && { ceilings: { requests: options.maxRequests } }),
  };
  const log = options.verbose ? warn : () => {};
  return {
    env: process.env,
    workspace: await openNodeWorkspace([folder]),
    clock: systemClock,
    log: { info: log, warn: log, error: log },
    overrides: () => ({ user }),
    trustProject: options.trustProject,
    dryRun: options.dryRun,
    only: { providerId: options.provider, model: options.model },
    attendance: atTerminal() ? 'terminal' : 'nobody',
    githubToken: async () => process.env.GITHUB_TOKEN,
    indexOnDemand: options.indexOnDemand,
    skipsSessionHooks: options.skipsSessionHooks,
    report: options.report,
    mcpPrompter: options.mcpPrompter,
  };
}

/** Runs `use` with a session on the chosen folder, and closes it whatever happens. */
export async function withSession<T>(
  options: SessionOptions,
  use: (session: OpenSession) => Promise<T>,
): Promise<T> {
  const session = await openSession(await hostFor(options));
  try {
    if (!options.toleratesBadSettings) session.settings.assertValid();
    await session.flushed();
    for (const item of session.chat()) if (item.kind === 'notice') warn(item.text);
    const { trust } = session.settings;
    const ignored = trust?.files.flatMap(({ name, lines }) => lines.map((line) => `\n  ${name}: ${line}`));
    if (ignored)
      warn(`These settings of the project are ignored without --trust-project:${ignored.join('')}`);
    return await use(session);
  } finally {
    await session.dispose();
  }
}
