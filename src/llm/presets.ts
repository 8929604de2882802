import type { ProviderKind } from '../domain/providers';

/** What is known about a service before it has answered. Settings override all of it. */
export interface Preset {
  label: string;
  endpoint?: string;
  model?: string;
  keyVariable?: string;
  /** Present where a key is required. */
  keyUrl?: string;
  /** The free allowance in a few words, for first run. */
  allowance?: string;
  promptTokens?: number;
  replyTokens?: number;
  cooldownSeconds?: number;
  timeoutSeconds?: number;
  /** How many requests may be under way at once. One when absent. */
  concurrency?: number;
  requestsPerMinute?: number;
  tokensPerMinute?: number;
  /** Shown but not enforced: reports differ, and a wrong figure would lock the user out for a day. */
  usualRequestsPerDay?: number;
  /** The time zone whose midnight renews the quota. The last 24 hours count when absent. */
  dayZone?: string;
  limitsPerModel?: boolean;
  /** The limits hold for these models alone, and the others cost money. */
  freeModels?: RegExp;
  costsMoney?: boolean;
  requestHeadersCountDays?: boolean;
  outputLimitField?: string;
  /** Request fields that the service is known or feared to refuse. */
  omit?: ('response_format' | 'stream_options')[];
  emptyMeansTooLarge?: boolean;
}

const LOCAL = { promptTokens: 12_000, timeoutSeconds: 600 };
const HOSTED = { concurrency: 4 };

export const KIND_PRESETS: Record<ProviderKind, Preset> = {
  apifreellm: {
    label: 'ApiFreeLLM',
    endpoint: 'https://apifreellm.com/api/v1/chat',
    model: 'apifreellm',
    keyVariable: 'APIFREELLM_API_KEY',
    keyUrl: 'https://apifreellm.com/en/api-access',
    allowance: 'one request every 20-25 s, about 50 a day',
    cooldownSeconds: 25,
    usualRequestsPerDay: 50,
  },
  openai: { label: 'OpenAI-compatible service', ...HOSTED },
  ollama: { label: 'Ollama', endpoint: 'http://127.0.0.1:11434', ...LOCAL },
  'vscode-lm': { label: "The editor's models", ...HOSTED },
  flat: { label: 'One-string endpoint', model: 'default' },
  paste: { label: 'Copy and paste', model: 'paste', timeoutSeconds: Infinity, concurrency: Infinity },
};

/** For the `openai` kind. */
export const PRESETS = new Map<string, Preset>(
  Object.entries<Preset>({
    openrouter: {
      label: 'OpenRouter',
      endpoint: 'https://openrouter.ai/api/v1',
      keyVariable: 'OPENROUTER_API_KEY',
      keyUrl: 'https://openrouter.ai/keys',
      allowance: '50 requests a day on its :free models',
      requestsPerMinute: 20,
      usualRequestsPerDay: 50,
      dayZone: 'UTC',
      freeModels: /[:/]free$/,
      ...HOSTED,
    },
    groq: {
      label: 'Groq',
      endpoint: 'https://api.groq.com/openai/v1',
      model: 'openai/gpt-oss-120b',
      keyVariable: 'GROQ_API_KEY',
      keyUrl: 'https://console.groq.com/keys',
      allowance: '1,000 requests a day, with short prompts',
      replyTokens: 2_000,
      requestsPerMinute: 30,
      tokensPerMinute: 8_000,
      usualRequestsPerDay: 1_000,
      limitsPerModel: true,
      requestHeadersCountDays: true,
      outputLimitField: 'max_completion_tokens',
      ...HOSTED,
    },
    gemini: {
      label: 'Gemini',
      endpoint: 'https://generativelanguage.googleapis.com/v1beta/openai',
      keyVariable: 'GEMINI_API_KEY',
      keyUrl: 'https://aistudio.google.com/apikey',
      allowance: '20 to 500 requests a day, by model',
      requestsPerMinute: 5,
      usualRequestsPerDay: 20,
      dayZone: 'America/Los_Angeles',
      limitsPerModel: true,
      omit: ['response_format'],
      ...HOSTED,
    },
    mistral: {
      label: 'Mistral',
      endpoint: 'https://api.mistral.ai/v1',
      keyVariable: 'MISTRAL_API_KEY',
      keyUrl: 'https://console.mistral.ai/api-keys',
      allowance: 'a monthly credit',
      cooldownSeconds: 1,
      costsMoney: true,
      omit: ['stream_options'],
    },
    llamacpp: { label: 'llama.cpp', endpoint: 'http://127.0.0.1:8080/v1', model: 'default', ...LOCAL },
    lmstudio: {
      label: 'LM Studio',
      endpoint: 'http://127.0.0.1:1234/v1',
      emptyMeansTooLarge: true,
      ...LOCAL,
    },
  }),
);
