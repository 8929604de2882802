import type { Server } from '@modelcontextprotocol/sdk/server/index.js';
import type { CallToolResult } from '@modelcontextprotocol/sdk/types.js';
import { name, version } from '../../package.json';
import type { ToolCall } from '../domain/policy';
import type { ToolInfo } from '../domain/tools';

export const IDENTITY = { name, version };

export interface ToolHandlers {
  list(): Promise<(ToolInfo & { annotations?: { readOnlyHint: boolean } })[]>;
  call(
    call: ToolCall,
    request: { meta: Record<string, unknown>; signal: AbortSignal },
  ): Promise<{ ok: boolean; text: string; data?: Record<string, unknown> }>;
}

export async function createMcpServer(handlers: ToolHandlers): Promise<Server> {
  const { Server } = await import('@modelcontextprotocol/sdk/server/index.js');
  const { CallToolRequestSchema, ListToolsRequestSchema } = await import(
    '@modelcontextprotocol/sdk/types.js'
  );
  const server = new Server(IDENTITY, { capabilities: { tools: {} } });
  server.setRequestHandler(ListToolsRequestSchema, async () => ({
    tools: (await handlers.list()).map(({ name, description, inputSchema, annotations }) => ({
      name,
      description,
      inputSchema,
      annotations,
    })),
  }));
  server.setRequestHandler(CallToolRequestSchema, async ({ params }, { signal }) => {
    const call = { name: params.name, arguments: params.arguments ?? {} };
    const { ok, text, data } = await handlers.call(call, { meta: params._meta ?? {}, signal });
    return { isError: !ok, content: [{ type: 'text', text }], structuredContent: data };
  });
  return server;
}

/** A result for a model that reads only text. */
export function textOf(result: Record<string, unknown>): string {
  const { content = [], structuredContent } = result as Partial<CallToolResult>;
  const parts = content.map((part) => {
    if (part.type === 'text') return part.text;
    if (part.type === 'resource_link') return `[link to ${part.name}: ${part.uri}]`;
    if (part.type !== 'resource') return `[${part.type}, ${part.mimeType}: cannot be shown]`;
    return 'text' in part.resource ? part.resource.text : `[${part.resource.uri}: binary, cannot be shown]`;
  });
  if (parts.length > 0) return parts.join('\n');
  return structuredContent ? JSON.stringify(structuredContent) : 'The tool gave no output.';
}
