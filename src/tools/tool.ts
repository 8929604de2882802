import { z } from 'zod';
import type { TaskChanges } from '../domain/changes';
import type { Commands } from '../domain/commands';
import type { CodeIndex } from '../domain/context';
import { FreeCodeError } from '../domain/errors';
import type { Memory } from '../domain/memory';
import type { AppAccess } from '../domain/page';
import type { Guard, Operation, Redactor } from '../domain/policy';
import type { Sandbox } from '../domain/sandbox';
import type { Settings } from '../domain/settings';
import type { Adopting, ExternalServers, Outputs, ToolInfo, ToolResult } from '../domain/tools';
import type { Workspace } from '../domain/workspace';
import { signatureOf } from './signature';

export interface ToolServices {
  taskId: string;
  /** It neither lists nor searches what is `excluded`. */
  workspace: Workspace;
  excluded(): string[];
  changes: Pick<TaskChanges, 'stage' | 'apply' | 'watch' | 'recorded' | 'noteCommitted'>;
  guard: Guard;
  commands: Commands;
  /** The folder that holds the project's own Python, if it has one, for a command in `folder`. */
  pythonPrograms(folder?: string): Promise<string | undefined>;
  pages: AppAccess;
  index: CodeIndex;
  memory: Memory;
  outputs: Outputs;
  redactor: Redactor;
  settings: () => Settings;
  external: ExternalServers;
  /** Whether somebody is there to answer, or to type into a command. */
  interactive: boolean;
  sandbox?: Pick<Sandbox, 'env' | 'ready'>;
  /** Stand-ins for the system's resolver and the default search engine. */
  network?: { resolve?: (hostname: string) => Promise<string[]>; duckDuckGoUrl?: string };
}

export interface RunContext extends ToolServices {
  stepId: string;
  signal: AbortSignal;
  adopting: Adopting;
}

type Arguments = Record<string, unknown>;

export interface Plan<A = Arguments> {
  title: string;
  /** All that the policy must allow. */
  operations: [Operation, ...Operation[]];
  /** The arguments to run with, where planning settled something. */
  arguments?: A;
}

export interface Tool extends ToolInfo {
  /** `read` stays on this machine and changes nothing; `fetch` changes nothing. */
  access: 'read' | 'fetch' | 'write';
  maxChars?: number;
  /** Changes nothing. Throws, with a reason that the model can act on, for a call that cannot work. */
  plan(args: Arguments, services: ToolServices): Promise<Required<Plan>>;
  run(args: Arguments, context: RunContext): Promise<ToolResult>;
}

interface ToolDefinition<A> extends Pick<Tool, 'name' | 'description' | 'access' | 'maxChars'> {
  input: z.ZodType<A>;
  /** What is listed, where that is less than `input`. */
  advertised?: z.ZodType;
  plan(args: A, services: ToolServices): Plan<A> | Promise<Plan<A>>;
  run(args: A, context: RunContext): Promise<ToolResult | string>;
}

/** Most characters of one result: about 2,000 tokens. */
export const RESULT_CHARS = 8_000;
/** Leaves room for a heading and for a note on how to get the rest. */
export const PAGE_CHARS = RESULT_CHARS - 1_000;

export const positiveInteger = z.coerce.number().int().min(1);

export function defineTool<A extends Arguments>(definition: ToolDefinition<A>): Tool {
  const { input, advertised = input, plan, run, ...facts } = definition;
  const tool: Tool = {
    ...facts,
    get inputSchema() {
      return jsonSchemaOf(advertised);
    },
    async plan(args, services) {
      const parsed = parseArguments(tool, input, args);
      return { arguments: parsed, ...(await plan(parsed, services)) };
    },
    async run(args, context) {
      const result = await run(parseArguments(tool, input, args), context);
      return typeof result === 'string' ? { ok: true, text: result } : result;
    },
  };
  return tool;
}

export function jsonSchemaOf(input: z.ZodType): ToolInfo['inputSchema'] {
  const { properties, required } = z.toJSONSchema(input, { io: 'input' });
  return { type: 'object', properties: properties as Record<string, object>, required };
}

/** Models write null for "not given". */
export function parseArguments<A>(tool: ToolInfo, input: z.ZodType<A>, args: Arguments): A {
  const parsed = input.safeParse(Object.fromEntries(Object.entries(args).filter(([, v]) => v !== null)));
  if (parsed.success) return parsed.data;
  const problems = parsed.error.issues.map((issue) => `${issue.path.join('.')}: ${issue.message}`);
  throw badArguments(tool, problems.slice(0, 5).join('; '));
}

export function badArguments(tool: ToolInfo, problem: string): FreeCodeError {
  return new FreeCodeError('usage', `Wrong arguments (${problem}). Use ${signatureOf(tool)}.`);
}

/** The plan of a call that only looks, at no file in particular. */
export function looking(title: string): Pick<Plan, 'title' | 'operations'> {
  return { title, operations: [{ class: 'read' }] };
}
