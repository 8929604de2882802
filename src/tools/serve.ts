import { randomBytes, timingSafeEqual } from 'node:crypto';
import { once } from 'node:events';
import { createServer, type IncomingMessage, type ServerResponse } from 'node:http';
import type { AddressInfo } from 'node:net';
import { setImmediate } from 'node:timers/promises';
import { FreeCodeError, messageOf } from '../domain/errors';
import type { Disposable } from '../domain/lifecycle';
import { hashOf } from '../platform/hash';
import { fileTools } from './builtin/files';
import { projectTools } from './catalog';
import { decisionsOf } from './decisions';
import { createMcpServer, type ToolHandlers } from './mcp';
import type { ToolServices } from './tool';
import { createToolbox } from './toolbox';

export interface ServeOptions {
  /** Serves every tool, and approves whatever the policy does not deny. Otherwise only reads. */
  writable: boolean;
}

const LOOPBACK = /^(127\.0\.0\.1|localhost|\[::1\])(:\d+)?$/i;

/** External servers are not passed on: a client can use them directly, and one of them may be this server. */
async function publish(
  services: ToolServices,
  { writable }: ServeOptions,
): Promise<ToolHandlers & Disposable> {
  const toolbox = await createToolbox({ ...services, interactive: false });
  const all = [...projectTools, ...fileTools.map((tool) => ({ ...tool, access: 'write' }))];
  const served = all.filter(({ access }) => writable || access === 'read');
  const refusal = (text: string) => ({ ok: false, text });
  return {
    dispose: () => toolbox.dispose(),
    list: async () =>
      served.map((tool) => ({ ...tool, annotations: { readOnlyHint: tool.access !== 'write' } })),
    async call(call, { signal }) {
      const needsYes = refusal(`This server is read-only: ${call.name} needs \`freecode mcp --yes\`.`);
      const isServed = (name: string) => served.some((tool) => tool.name === name);
      if (!all.some(({ name }) => name === call.name)) return refusal(`There is no tool ${call.name}.`);
      if (!isServed(call.name)) return needsYes;
      const [step] = await toolbox.prepare([{ type: 'tool', ...call }], new Set());
      if (!step) return refusal('There was nothing to do.');
      // A hook may have turned the call into another.
      const onlyReads = step.kind === 'call' && isServed(step.call.name);
      if (!writable && (!onlyReads || decisionsOf(step).some(({ verdict }) => verdict === 'ask')))
        return needsYes;
      const { ok, text } = await toolbox.run(step, signal);
      return { ok, text };
    },
  };
}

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

/** Serves Streamable HTTP on loopback. Port 0 takes a free one; without a token, one is made. */
export async function serveHttp(
  services: ToolServices,
  options: ServeOptions & { port: number; token?: string },
): Promise<{ url: string; token: string } & Disposable> {
  const token = options.token || randomBytes(24).toString('base64url');
  const tools = await publish(services, options);
  const http = createServer((request, response) => {
    const refusal = refusalOf(request, token);
    if (refusal) refuse(response, ...refusal);
    else answer(request, response, tools).catch((error: unknown) => refuse(response, 500, messageOf(error)));
  });
  await once(http.listen(options.port, '127.0.0.1'), 'listening').catch((error: unknown) => {
    throw new FreeCodeError('usage', `Port ${options.port} cannot be used: ${messageOf(error)}`);
  });
  return {
    url: `http://127.0.0.1:${(http.address() as AddressInfo).port}/mcp`,
    token,
    async dispose() {
      const closed = new Promise((resolve) => http.close(resolve));
      http.closeAllConnections();
      await Promise.all([closed, tools.dispose()]);
    },
  };
}

/** The Host and Origin checks keep out web pages, also those whose name has been pointed at loopback. */
function refusalOf({ headers, method, url }: IncomingMessage, token: string): [number, string] | undefined {
  if (!LOOPBACK.test(headers.host ?? '')) return [403, 'The Host must be a loopback address.'];
  if (headers.origin !== undefined && !LOOPBACK.test(headers.origin.replace(/^https?:\/\//, ''))) {
    return [403, 'The Origin must be a loopback address.'];
  }
  const given = /^Bearer +(.+)$/i.exec(headers.authorization ?? '')?.[1] ?? '';
  if (!timingSafeEqual(Buffer.from(hashOf(given)), Buffer.from(hashOf(token)))) {
    return [401, 'Send the token as "Authorization: Bearer TOKEN".'];
  }
  if (url?.split('?')[0] !== '/mcp') return [404, 'The server is at /mcp.'];
  return method === 'POST' ? undefined : [405, 'Only POST is served.'];
}

function refuse(response: ServerResponse, status: number, message: string): void {
  if (!response.headersSent) {
    response.writeHead(status, {
      'content-type': 'application/json',
      allow: 'POST',
      'www-authenticate': 'Bearer',
    });
  }
  response.end(JSON.stringify({ jsonrpc: '2.0', id: null, error: { code: -32000, message } }));
}

/** No sessions: each request gets a server of its own, and a dropped connection stops its call. */
async function answer(
  request: IncomingMessage,
  response: ServerResponse,
  tools: ToolHandlers,
): Promise<void> {
  const { StreamableHTTPServerTransport } = await import(
    '@modelcontextprotocol/sdk/server/streamableHttp.js'
  );
  const server = await createMcpServer(tools);
  const transport = new StreamableHTTPServerTransport({ sessionIdGenerator: undefined });
  response.on('close', () => void server.close());
  await server.connect(transport);
  await transport.handleRequest(request, response);
}
