import path from 'node:path';
import { settingsSchema } from '../../src/config/schema';
import { ContextEngine } from '../../src/context/engine';
import { createMemory } from '../../src/context/memory/memory';
import { DisposableStore } from '../../src/domain/lifecycle';
import { createEdits } from '../../src/edits/edits';
import { systemClock as clock } from '../../src/platform/clock';
import { createCommands } from '../../src/platform/commands/runner';
import { openNodeWorkspace } from '../../src/platform/workspace/node-workspace';
import { createGuard } from '../../src/policy/guard';
import { createRedactor } from '../../src/policy/redactor';
import { openProjectDatabase } from '../../src/storage/project-database';
import { TaskStore } from '../../src/storage/task-store';
import { Credentials } from '../../src/tools/external/credentials';
import { createExternalServers } from '../../src/tools/external/servers';
import { admitByPolicy } from '../../src/tools/page/other-hosts';
import { Pages } from '../../src/verify/page/pages';
import { silentLog as log } from '../support/log';

/** The real parts behind a toolbox. Every host name leads to 127.0.0.1. */
export async function realServices(folder, home, overrides = {}) {
  const owned = new DisposableStore();
  const credentials = new Credentials(folder);
  const current = settingsSchema.parse(overrides);
  const taskId = 'task1';
  const env = () => process.env;
  const workspace = await openNodeWorkspace([folder]);
  const redactor = createRedactor({
    workspace,
    projectFolders: [folder],
    extraSecrets: () => credentials.secrets(),
  });
  const commands = owned.add(createCommands({ env, clock }));
  const database = openProjectDatabase(home);
  const auditFile = path.join(home, 'audit.jsonl');
  const common = { taskId, workspace, redactor, clock, log, settings: () => current };
  const permissions = async () => ({ mode: current.approval.mode, grants: [], sandboxed: false });
  let engine: ContextEngine;
  const index = () => {
    engine ??= owned.add(new ContextEngine({ workspace, cacheFolder: home, mask: redactor.mask, log }));
    return engine;
  };
  const services = {
    ...common,
    auditFile,
    commands,
    changes: owned.add(createEdits({ ...common, folder: path.join(home, 'edits') })).of(taskId),
    guard: createGuard({ ...common, permissions, home, shell: commands.shell, env: env(), auditFile }),
    excluded: () => [],
    index: {
      symbols: (query) => index().symbols(query),
      relevantCode: (...args) => index().relevantCode(...args),
    },
    memory: createMemory({ ...common, records: database.facts, shared: () => false }),
    outputs: new TaskStore(path.join(home, 'tasks'), database.tasks).outputs(taskId),
    external: owned.add(
      createExternalServers({
        settings: () => current.mcpServers,
        env,
        cwd: folder,
        log,
        credentials,
        mask: (text) => redactor.mask(text),
      }),
    ),
    interactive: false,
    pythonPrograms: async () => undefined,
    network: { resolve: async () => ['127.0.0.1'], duckDuckGoUrl: 'http://unset.test/' },
    dispose: () => owned.dispose(),
  };
  const pages = new Pages({ ...services, shell: commands.shell, env, admit: admitByPolicy(services) });
  return { ...services, pages };
}
