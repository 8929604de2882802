import { once } from 'node:events';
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
  return withSession(options, async ({ mcpCaller }) => {
    const writable = options.yes === true;
    const services = mcpCaller();
    const { guard } = services;
    await guard.session('SessionStart');
    if (options.http === undefined) await Promise.race([serveStdio(services, { writable }), ended()]);
    else {
      const port = options.http === true ? 0 : options.http;
      const server = await serveHttp(services, { writable, port, token: process.env.FREECODE_MCP_TOKEN });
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
