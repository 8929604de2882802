import { once } from 'node:events';
import { setImmediate } from 'node:timers/promises';
import { createMcpServer } from '../mcp';
import type { ToolServices } from '../tool';
import { publish, type ServeOptions } from './published';

/** Serves on standard input and output. Resolves when the client has gone. */
export async function serveStdio(services: ToolServices, options: ServeOptions): Promise<void> {
  const { StdioServerTransport } = await import('@modelcontextprotocol/sdk/server/stdio.js');
  const tools = await publish(services, options);
  const calls = new Set<Promise<unknown>>();
  const server = await createMcpServer({
    list: tools.list,
    call(...request) {
      const answer = tools.call(...request);
      calls.add(answer);
      return answer.finally(() => calls.delete(answer));
    },
  });
  const inputEnded = once(process.stdin, 'end');
  await server.connect(new StdioServerTransport());
  await inputEnded;
  // Requests that were piped in just before the end still get their answers.
  await setImmediate();
  await Promise.allSettled(calls);
  await setImmediate();
  await server.close();
  await tools.dispose();
}
