import { homedir } from 'node:os';
import path from 'node:path';
import type { ParseError } from 'jsonc-parser';
import { messageOf } from '../domain/errors';
import { readSettingsText } from './files';
import { explain, isTable, type Layer, shown, valueAt } from './layer';
import { mcpServerSchema } from './schema';

/** The file belongs to VS Code, so what FreeCode cannot use is a warning and never an error. */
export async function readMcpJson(projectFolder: string): Promise<Layer> {
  const source = path.join(projectFolder, '.vscode', 'mcp.json');
  const layer: Layer = { source, entries: [], warnings: [] };
  const servers = await readServers(source).catch((error: unknown) => {
    layer.warnings.push(`${messageOf(error)} Its servers are left out.`);
  });
  for (const [name, server] of Object.entries(isTable(servers) ? servers : {})) {
    try {
      layer.entries.push({ path: ['mcpServers', name], value: convert(name, server, projectFolder) });
    } catch (error) {
      layer.warnings.push(`${source}: the server ${shown(name)} is left out: ${messageOf(error)}`);
    }
  }
  return layer;
}

async function readServers(file: string): Promise<unknown> {
  const text = await readSettingsText(file);
  if (text === undefined) return undefined;
  const { parse, printParseErrorCode } = await import('jsonc-parser');
  const errors: ParseError[] = [];
  const document: unknown = parse(text, errors, { allowTrailingComma: true, allowEmptyContent: true });
  const [first] = errors;
  if (!first) return valueAt(document, ['servers']);
  const line = text.slice(0, first.offset).split('\n').length;
  throw new Error(`${file}, line ${line}: not valid JSON (${printParseErrorCode(first.error)}).`);
}

function convert(name: string, server: unknown, projectFolder: string) {
  if (name === '__proto__') throw new Error('give it another name.');
  if (valueAt(server, ['type']) === 'sse') throw new Error('only stdio and Streamable HTTP are supported.');
  const variables = new Map([
    ['workspaceFolder', projectFolder],
    ['workspaceFolderBasename', path.basename(projectFolder)],
    ['userHome', homedir()],
    ['pathSeparator', path.sep],
  ]);
  const expand = (_key: string, value: unknown) => {
    if (typeof value !== 'string') return value;
    if (value.includes('${input:')) throw new Error(`it asks for input. Write \${env:NAME} instead.`);
    return value.replace(/\$\{(\w+)\}/g, (whole, variable) => variables.get(variable) ?? whole);
  };
  const result = mcpServerSchema.safeParse(JSON.parse(JSON.stringify(server), expand));
  if (!result.success) throw new Error(explain(result.error));
  return result.data;
}
