import type { Client } from '@modelcontextprotocol/sdk/client/index.js';
import type { Transport } from '@modelcontextprotocol/sdk/shared/transport.js';
import { FreeCodeError, hasCode, messageOf } from '../../domain/errors';
import type { ToolCall } from '../../domain/policy';
import type { Environment, Log } from '../../domain/runtime';
import type { McpServerSettings } from '../../domain/settings';
import type { McpServerStatus, ToolInfo } from '../../domain/tools';
import { killTree } from '../../platform/commands/process';
import { IDENTITY, textOf } from '../mcp';
import { oneLine } from '../text';
import { openTransport } from './transport';

const MAX_TOOL_PAGES = 100;

export interface ConnectionOptions {
  env: () => Environment;
  cwd: string;
  /** What a server's start has to wait for. */
  ready?(): Promise<void>;
  log: Log;
  changed(): void;
}

interface Session {
  client: Client;
  tools: ToolInfo[];
  /** The server said that its list has changed. */
  stale: boolean;
}

/** One external server. It starts at first use, and again at the next use after it has failed. */
export class Connection {
  status: McpServerStatus;
  private session: Promise<Session> | undefined;
  private transport: Transport | undefined;
  private lastWords = '';
  private disposed = false;

  constructor(
    private readonly name: string,
    readonly settings: McpServerSettings,
    private readonly options: ConnectionOptions,
  ) {
    this.status = { name, state: 'idle', tools: 0 };
  }

  async tools(): Promise<ToolInfo[]> {
    const session = await this.open();
    if (session.stale) await this.refresh(session);
    return session.tools;
  }

  async call(call: ToolCall, signal: AbortSignal): Promise<{ ok: boolean; text: string }> {
    const { client } = await this.open();
    try {
      const result = await client.callTool({ ...call }, undefined, { signal, timeout: this.timeout });
      return { ok: !result.isError, text: textOf(result) };
    } catch (error) {
      signal.throwIfAborted();
      const reason = this.explain(error);
      // Anything but the protocol's own error means that the link is broken, as when an HTTP session expires.
      if (!(error instanceof Error && error.name === 'McpError')) await this.fail(reason);
      return { ok: false, text: `The MCP server ${this.name} failed: ${reason}` };
    }
  }

  async dispose(): Promise<void> {
    this.disposed = true;
    await this.close();
  }

  private get timeout(): number {
    return Math.min(this.settings.timeoutSeconds * 1_000, 2 ** 31 - 1);
  }

  private open(): Promise<Session> {
    this.session ??= this.start().catch(async (error: unknown) => {
      const reason = this.explain(error);
      await this.fail(reason);
      throw new FreeCodeError('unavailable', `The MCP server ${this.name} did not start: ${reason}`);
    });
    return this.session;
  }

  private async start(): Promise<Session> {
    await this.options.ready?.();
    this.lastWords = '';
    this.report({ state: 'starting', tools: 0 });
    const { Client } = await import('@modelcontextprotocol/sdk/client/index.js');
    const { ToolListChangedNotificationSchema } = await import('@modelcontextprotocol/sdk/types.js');
    const transport = await openTransport(this.settings, this.options.env(), this.options.cwd, (text) => {
      this.lastWords = (this.lastWords + text).slice(-400);
    });
    if (this.disposed) throw new Error('it was shut down');
    this.transport = transport;
    const session: Session = { client: new Client(IDENTITY), tools: [], stale: false };
    session.client.setNotificationHandler(ToolListChangedNotificationSchema, () => {
      session.stale = true;
    });
    await session.client.connect(transport, { timeout: this.timeout });
    await this.refresh(session);
    session.client.onclose = () => {
      if (this.transport === transport) void this.fail(this.explain('it ended'));
    };
    return session;
  }

  private async refresh(session: Session): Promise<void> {
    session.stale = false;
    const tools = new Map<string, ToolInfo>();
    let cursor: string | undefined;
    for (let page = 0; session.client.getServerCapabilities()?.tools && page < MAX_TOOL_PAGES; page++) {
      const listed = await session.client.listTools({ cursor }, { timeout: this.timeout });
      for (const { name, description = '', inputSchema } of listed.tools) {
        tools.set(name, { name, description, inputSchema });
      }
      cursor = listed.nextCursor;
      if (!cursor) break;
    }
    session.tools = [...tools.values()];
    this.report({ state: 'ready', tools: tools.size });
  }

  private explain(error: unknown): string {
    const message = messageOf(error);
    if (message.includes('Request timed out')) return `no answer within ${this.settings.timeoutSeconds} s`;
    if (hasCode(error, 'ENOENT')) {
      return `the program "${this.settings.command}" was not found. "command" names only the program; the rest goes in "args"`;
    }
    const cause = error instanceof Error && error.cause ? ` (${messageOf(error.cause)})` : '';
    const ended = /Connection closed|it ended/.test(message) && this.lastWords;
    return oneLine(`${message}${cause}${ended ? `. Its last output: ${this.lastWords}` : ''}`, 600);
  }

  private async fail(error: string): Promise<void> {
    if (this.disposed) return;
    this.options.log.warn(`MCP server ${this.name}: ${error}`);
    const closing = this.close();
    this.report({ state: 'failed', tools: 0, error });
    await closing;
  }

  private async close(): Promise<void> {
    const { transport } = this;
    this.transport = this.session = undefined;
    // The SDK ends only the process that it started, which is often just `npx`.
    if (transport && 'pid' in transport && typeof transport.pid === 'number')
      await killTree({ pid: transport.pid });
    await transport?.close().catch(() => {});
  }

  private report(status: Omit<McpServerStatus, 'name'>): void {
    this.status = { name: this.name, ...status };
    if (!this.disposed) this.options.changed();
  }
}
