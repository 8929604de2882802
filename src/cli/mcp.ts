import { once } from 'node:events';
import { toolingFor } from '../app/tasks/tooling';
import { newTask } from '../domain/task';
import { newId } from '../platform/hash';
import { serveHttp } from '../tools/serve/http';
import { serveStdio } from '../tools/serve/stdio';
import { EXIT } from './exit-codes';
import { type CommonOptions, withSession } from './open';
import { warn } from './output';

interface McpOptions extends CommonOptions {
  http?: number | true;
}

const ended = () => Promise.race(['SIGINT', 'SIGTERM', 'SIGHUP'].map((signal) => once(process, signal)));

export function mcp(options: McpOptions): Promise<number> {
  return withSession(options, async ({ parts: { core } }) => {
    const writable = options.yes === true;
    const caller = { ...newTask(newId(), core.folder, core.host.clock.now()), title: 'MCP client' };
    // Stored as a task, so that `freecode undo` finds what the client wrote.
    if (writable) await core.tasks.save(caller);
    const { guard, services } = toolingFor(core, core.bench, caller);
    const unattended = { ...services, interactive: false };
    await guard.session('SessionStart');
    if (options.http === undefined) await Promise.race([serveStdio(unattended, { writable }), ended()]);
    else {
      const port = options.http === true ? 0 : options.http;
      const server = await serveHttp(unattended, { writable, port, token: process.env.FREECODE_MCP_TOKEN });
      warn(
        `Serving ${writable ? 'all tools' : 'read-only tools'} at ${server.url}\nAuthorization: Bearer ${server.token}`,
      );
      await ended();
      await server.dispose();
    }
    await guard.session('SessionEnd');
    return EXIT.done;
  });
}
