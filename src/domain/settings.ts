import type { Mode, ToolClass } from './policy';
import type { ProviderSettings } from './providers';

export const HOOK_EVENTS = ['SessionStart', 'PreToolUse', 'PostToolUse', 'SessionEnd'] as const;

export interface HookSettings {
  event: (typeof HOOK_EVENTS)[number];
  command: string;
  /** Tool names. All tools when absent. */
  tools?: string[];
  timeoutSeconds: number;
}

export interface ApprovalSettings {
  mode: Mode;
  allowCommands: string[];
  allowHosts: string[];
  tighten: Partial<Record<ToolClass, 'ask' | 'deny'>>;
}

export interface CheckSettings {
  /** Detected when absent. */
  commands?: string[];
  timeoutSeconds: number;
  budgetSeconds: number;
  knownFailures: string[];
}

/** How to ask for the value of an `${input:ID}`. */
export interface McpInput {
  description?: string;
  password?: boolean;
  default?: string;
  options?: string[];
}

export interface PageSettings {
  enabled: boolean;
  browser?: string;
  command?: string;
  url?: string;
  routes: string[];
}

export interface McpServerSettings {
  command?: string;
  args: string[];
  env: Record<string, string>;
  cwd?: string;
  envFile?: string;
  inputs?: Record<string, McpInput>;
  url?: string;
  headers: Record<string, string>;
  timeoutSeconds: number;
}

/** For each user message. What is absent depends on the provider. */
export interface CeilingSettings {
  requests?: number;
  tokens?: number;
  dollars: number;
}

/** The ceilings that apply where the settings name none. */
export const DEFAULT_CEILINGS = { requestsUnderQuota: 12, requestsElsewhere: 50, paidTokens: 200_000 };

export interface VoiceSettings {
  whisperModel?: string;
  serverUrl?: string;
  serverModel: string;
  language?: string;
  recorder: string[];
  readAloud: boolean;
}

export interface Settings {
  providers: ProviderSettings[];
  pool: { strategy: 'preferred' | 'first-ready' };
  ceilings: CeilingSettings;
  approval: ApprovalSettings;
  checks: CheckSettings;
  page: PageSettings;
  commands: { timeoutSeconds: number };
  hooks: HookSettings[];
  mcpServers: Record<string, McpServerSettings>;
  web: { searxngUrl?: string; allowPrivateHosts: string[] };
  memory: { share: boolean };
  voice: VoiceSettings;
  tracing: { file?: string; endpoint?: string; includePrompts: boolean };
  github: { apiUrl: string };
}

/** Settings from a project's own files that count only once the user agrees to this exact content. */
export interface TrustRequest {
  digest: string;
  /** The project's files that hold such settings, with one line for each value. */
  files: { name: string; lines: string[] }[];
}
