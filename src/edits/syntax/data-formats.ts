import { type ParseError, parse, printParseErrorCode } from 'jsonc-parser';
import { lineNumberAt } from '../lines';
import type { SyntaxFault } from './syntax-fault';

/** Files whose readers take neither comments nor trailing commas. */
const STRICT_JSON = /(^|\/)(package(-lock)?|composer)\.json$|\.ipynb$/;
const JSON_WITH_COMMENTS =
  /\.(jsonc|code-\w+)$|(^|\/)(\.[^/]+|[jt]sconfig[^/]*|(deno|biome|turbo|nx|bun|wrangler|rush|typedoc|tsdoc|tslint|cspell|renovate|api-extractor|pyrightconfig|devcontainer|launchSettings|language-configuration|appsettings[^/]*|[^/]*color-theme)\.json)$|(^|\/)(\.(vscode|devcontainer|zed)|tsconfigs?)\//i;

const inWords = (name: string) => name.replace(/(?<=.)[A-Z]/g, (letter) => ` ${letter.toLowerCase()}`);

export async function jsonFaults(text: string, path: string): Promise<SyntaxFault[]> {
  const strict = STRICT_JSON.test(path);
  const errorsIn = (json: string) => {
    const errors: ParseError[] = [];
    // Whatever reads a file that has comments is no strict reader.
    const allowTrailingComma = !strict && (JSON_WITH_COMMENTS.test(path) || /^\s*\/[/*]/m.test(json));
    parse(json, errors, { allowTrailingComma, disallowComments: strict, allowEmptyContent: !strict });
    return errors;
  };
  const [first] = errorsIn(text);
  if (!first) return [];
  const isRecord = (line: string) => /^([[{].*)?$/.test(line.trimEnd()) && errorsIn(line).length === 0;
  if (!strict && text.trimEnd().split('\n').every(isRecord)) return [];
  return [{ line: lineNumberAt(text, first.offset), reason: inWords(printParseErrorCode(first.error)) }];
}

/** Every document of the text. What carries a tag of its own, such as `!Ref`, is given as `{ tag, value }`. */
export async function parseYaml(text: string): Promise<unknown[]> {
  const { CORE_SCHEMA, loadAll, Type } = await import('js-yaml');
  const anyTag = (['scalar', 'sequence', 'mapping'] as const).map(
    (kind) => new Type('', { kind, multi: true, construct: (value, tag) => ({ tag, value }) }),
  );
  const merge = new Type('tag:yaml.org,2002:merge', { kind: 'scalar', resolve: (key) => key === '<<' });
  return loadAll(text, null, { schema: CORE_SCHEMA.extend({ implicit: [merge], explicit: anyTag }) });
}

export async function yamlFaults(text: string): Promise<SyntaxFault[]> {
  const { YAMLException } = await import('js-yaml');
  try {
    await parseYaml(text);
    return [];
  } catch (error) {
    return error instanceof YAMLException
      ? [{ line: (error.mark?.line ?? 0) + 1, reason: error.reason }]
      : [];
  }
}

export async function tomlFaults(text: string): Promise<SyntaxFault[]> {
  const { parse, TomlError } = await import('smol-toml');
  try {
    parse(text, { integersAsBigInt: true });
    return [];
  } catch (error) {
    if (!(error instanceof TomlError)) return [];
    return [{ line: error.line, reason: error.message.replace(/^Invalid TOML document: |\n.*/gs, '') }];
  }
}

export async function xmlFaults(text: string): Promise<SyntaxFault[]> {
  const { parseXml, XmlError } = await import('@rgrove/parse-xml');
  if (text.trim() === '') return [];
  try {
    // A DTD, which is not read, may define any entity.
    parseXml(text, { ignoreUndefinedEntities: true });
    return [];
  } catch (error) {
    if (!(error instanceof XmlError)) return [];
    return [{ line: error.line, reason: error.message.replace(/ \(line \d+, column \d+\).*/s, '') }];
  }
}
