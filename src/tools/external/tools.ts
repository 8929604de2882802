import type { ExternalCatalog, ExternalServers, ToolInfo } from '../../domain/tools';
import { oneLine } from '../text';
import { badArguments, type Tool } from '../tool';

/** An external tool always counts as one that writes, whatever its server says about it. */
function adapt(server: string, info: ToolInfo): Tool {
  const tool: Tool = {
    ...info,
    name: `${server}.${info.name}`,
    access: 'write',
    async plan(args, { sandbox, settings }) {
      const missing = info.inputSchema.required?.filter((name) => !Object.hasOwn(args, name)) ?? [];
      if (missing.length > 0) throw badArguments(tool, `missing ${missing.join(', ')}`);
      const outside =
        sandbox && settings().mcpServers[server]?.url
          ? ' (outside the sandbox: it may act on the real folder)'
          : '';
      return {
        title: `${tool.name} ${oneLine(JSON.stringify(args), 200)}${outside}`,
        operations: [{ class: 'mcp', server, tool: info.name }],
        arguments: args,
      };
    },
    run: (args, { external, signal }) => external.call(server, { name: info.name, arguments: args }, signal),
  };
  return tool;
}

export function toolsOf(catalogs: ExternalCatalog[]): Tool[] {
  return catalogs.flatMap(({ server, tools }) => tools.map((info) => adapt(server, info)));
}

const looseName = (name: string) =>
  name
    .toLowerCase()
    .replace(/[^\p{L}\d]+/gu, '_')
    .replace(/^mcp_/, '');

/** Takes `server.tool`, the spellings of other agents such as `mcp__server__tool`, or a bare name that is unique. */
export async function findExternalTool(name: string, external: ExternalServers): Promise<Tool | undefined> {
  const servers = external.status().map((status) => status.name);
  for (const server of servers.filter((each) => name.startsWith(`${each}.`))) {
    const info = (await external.tools(server)).find((each) => `${server}.${each.name}` === name);
    if (info) return adapt(server, info);
  }
  const wanted = looseName(name);
  const matches = (await external.catalogs()).flatMap(({ server, tools }) =>
    tools
      .filter((info) => [info.name, `${server}.${info.name}`].map(looseName).includes(wanted))
      .map((info) => adapt(server, info)),
  );
  return matches.length === 1 ? matches[0] : undefined;
}
