import type { ToolInfo } from '../domain/tools';

/** Such as `git_log(path?, count?: number)`. Required arguments come first, and strings carry no type. */
export function signatureOf({ name, inputSchema }: ToolInfo): string {
  const required = new Set(inputSchema.required);
  const parameters = Object.entries(inputSchema.properties ?? {})
    .sort(([a], [b]) => Number(required.has(b)) - Number(required.has(a)))
    .map(([key, schema]) => {
      const type = typeOf(schema, 0);
      return `${key}${required.has(key) ? '' : '?'}${type === 'string' ? '' : `: ${type}`}`;
    });
  return `${name}(${parameters.join(', ')})`;
}

function typeOf(schema: unknown, depth: number): string {
  if (typeof schema !== 'object' || schema === null || depth > 2) return 'any';
  const { type, enum: choices, items, properties, anyOf } = schema as Record<string, unknown>;
  if (Array.isArray(choices)) return choices.map((choice) => JSON.stringify(choice)).join('|');
  if (Array.isArray(anyOf)) return anyOf.map((option) => typeOf(option, depth + 1)).join('|');
  if (type === 'array') return `${typeOf(items, depth + 1)}[]`;
  if (properties) return `{${Object.keys(properties).join(', ')}}`;
  return type === 'integer' ? 'number' : String(type ?? 'any');
}
