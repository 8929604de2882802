import { randomBytes, timingSafeEqual } from 'node:crypto';
import { once } from 'node:events';
import { createServer, type IncomingMessage, type ServerResponse } from 'node:http';
import type { AddressInfo } from 'node:net';
import { FreeCodeError, messageOf } from '../../domain/errors';
import type { Disposable } from '../../domain/lifecycle';
import { hashOf } from '../../platform/hash';
import { createMcpServer, type ToolHandlers } from '../mcp';
import type { ToolServices } from '../tool';
import { publish, type ServeOptions } from './published';

const LOOPBACK = /^(127\.0\.0\.1|localhost|\[::1\])(:\d+)?$/i;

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
