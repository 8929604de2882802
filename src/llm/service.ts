import type { ProviderFailure, ProviderSettings } from '../domain/providers';
import type { Environment } from '../domain/runtime';
import { KIND_PRESETS, PRESETS, type Preset } from './presets';

const DEFAULT_PROMPT_TOKENS = 26_000;
const DEFAULT_TIMEOUT_SECONDS = 180;
const OLLAMA_PORT = 11434;

/** A provider's settings with every gap filled from its preset. */
export interface Service {
  id: string;
  settings: ProviderSettings;
  preset: Preset;
  /** Absent for kinds that do not speak HTTP, and when the setting is not a URL. */
  endpoint?: URL;
  model: string;
  keyVariable?: string;
  needsKey: boolean;
  promptTokens: number;
  replyTokens?: number;
  cooldownSeconds: number;
  timeoutSeconds: number;
  costsMoney: boolean;
  /** Requests on one endpoint and key share their limits when this is equal too. */
  limitScope: string;
  /** Why nothing can be sent with these settings. */
  problem?: Pick<ProviderFailure, 'kind' | 'message'>;
}

const speaksHttp = ({ kind }: ProviderSettings) => kind !== 'paste' && kind !== 'vscode-lm';
const isLoopback = (url: URL) => /^(localhost|127(\.\d+){3}|\[::1\])$/.test(url.hostname);

function parseEndpoint(text = ''): URL | undefined {
  const url = URL.canParse(text) ? new URL(text) : undefined;
  return url && /^https?:$/.test(url.protocol) ? url : undefined;
}

/** As Ollama's own client reads it: scheme and port are optional, and 0.0.0.0 means this machine. */
function ollamaHost(env: Environment): string | undefined {
  const host = env.OLLAMA_HOST?.trim().replace(/^:/, '127.0.0.1:');
  if (!host) return undefined;
  const url = host.includes('://')
    ? host
    : `http://${/:\d+\/?$/.test(host) ? host : `${host}:${OLLAMA_PORT}`}`;
  return url.replace('//0.0.0.0', '//127.0.0.1');
}

function findPreset({ kind, preset, endpoint }: ProviderSettings): Preset | undefined {
  if (preset !== undefined) {
    const name = preset.toLowerCase().replace(/[^a-z]/g, '');
    if (name === kind) return KIND_PRESETS[kind];
    return kind === 'openai' ? PRESETS.get(name) : undefined;
  }
  const origin = kind === 'openai' ? parseEndpoint(endpoint)?.origin : undefined;
  const hosted = [...PRESETS.values()].filter((known) => known.keyUrl);
  return hosted.find((known) => parseEndpoint(known.endpoint)?.origin === origin) ?? KIND_PRESETS[kind];
}

function withoutFreeLimits(preset: Preset): Preset {
  return { ...preset, requestsPerMinute: undefined, usualRequestsPerDay: undefined, costsMoney: true };
}

function findProblem(
  settings: ProviderSettings,
  endpoint: URL | undefined,
  model: string,
): Service['problem'] {
  const problem = (kind: ProviderFailure['kind'], text: string) => ({
    kind,
    message: `Provider "${settings.id}" ${text}`,
  });
  if (!findPreset(settings)) {
    const known = [...PRESETS.keys()].join(', ');
    return problem(
      'no-provider',
      `has the unknown preset "${settings.preset}". Presets need kind = "openai" and are: ${known}.`,
    );
  }
  if (speaksHttp(settings) && !endpoint) {
    const or = settings.kind === 'openai' ? ', or name a preset' : '';
    return problem('no-provider', `has no usable endpoint. Set endpoint to an http:// or https:// URL${or}.`);
  }
  if (model) return undefined;
  const lister =
    settings.kind === 'vscode-lm' ? 'it works only in VS Code, where /models' : '`freecode models`';
  return problem('model', `has no model. Set model in its settings; ${lister} lists them.`);
}

/** A preset's key goes to that service, or to a proxy on this machine, and nowhere else. */
function presetVariable(preset: Preset, endpoint: URL | undefined): string | undefined {
  const own =
    endpoint && (isLoopback(endpoint) || endpoint.origin === parseEndpoint(preset.endpoint)?.origin);
  return own ? preset.keyVariable : undefined;
}

export function resolveService(settings: ProviderSettings, env: Environment = {}): Service {
  const found = findPreset(settings) ?? KIND_PRESETS[settings.kind];
  const model = settings.model?.trim() || found.model || '';
  const paid = found.freeModels?.test(model) === false;
  const preset = paid ? withoutFreeLimits(found) : found;
  const address = settings.endpoint ?? (settings.kind === 'ollama' ? ollamaHost(env) : undefined);
  const endpoint = speaksHttp(settings) ? parseEndpoint(address ?? preset.endpoint) : undefined;
  const unknownHost = preset === KIND_PRESETS.openai && endpoint !== undefined && !isLoopback(endpoint);
  const price = settings.inputPrice ?? settings.outputPrice;
  return {
    id: settings.id,
    settings,
    preset,
    endpoint,
    model,
    keyVariable: settings.apiKeyEnv ?? presetVariable(preset, endpoint),
    needsKey: speaksHttp(settings) && Boolean(preset.keyUrl ?? settings.apiKeyEnv),
    promptTokens: settings.promptTokens ?? preset.promptTokens ?? DEFAULT_PROMPT_TOKENS,
    replyTokens: settings.replyTokens ?? preset.replyTokens,
    cooldownSeconds:
      settings.kind === 'paste' ? 0 : (settings.cooldownSeconds ?? preset.cooldownSeconds ?? 0),
    timeoutSeconds:
      (settings.kind === 'paste' ? undefined : settings.timeoutSeconds) ??
      preset.timeoutSeconds ??
      DEFAULT_TIMEOUT_SECONDS,
    costsMoney:
      price === undefined ? (preset.costsMoney ?? unknownHost) : Boolean(price || settings.outputPrice),
    limitScope: endpoint ? (preset.limitsPerModel ? model : String(paid)) : settings.id,
    problem: findProblem(settings, endpoint, model),
  };
}
