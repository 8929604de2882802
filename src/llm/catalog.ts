import type { ProviderProfile, ProviderSettings } from '../domain/providers';
import type { Environment } from '../domain/runtime';
import { KIND_PRESETS, PRESETS } from './presets';
import { budgetOf, readLessons } from './scheduler/lessons';
import { resolveService } from './service';

export const APIFREELLM: ProviderSettings = { id: 'apifreellm', kind: 'apifreellm' };

/** From the settings and the preset alone. The scheduler's profile adds what has been learned. */
export function profileOf(settings: ProviderSettings): ProviderProfile {
  const service = resolveService(settings);
  return budgetOf(service, readLessons(undefined, 0), {
    tokensPerMinute: settings.tokensPerMinute || service.preset.tokensPerMinute,
    requestsPerDay: settings.requestsPerDay,
  }).profile;
}

/** For showing a prompt when no provider is set up. */
export const DEFAULT_PROFILE = profileOf(APIFREELLM);

export function defaultProviders(env: Environment): ProviderSettings[] {
  return env.APIFREELLM_API_KEY?.trim() ? [APIFREELLM] : [];
}

/** The name under which a KeyStore holds this provider's key. Absent if it takes none. */
export function keyOrigin(settings: ProviderSettings): string | undefined {
  const { endpoint, needsKey, preset } = resolveService(settings);
  const mayNeedKey = preset === KIND_PRESETS.openai || preset === KIND_PRESETS.flat;
  return needsKey || mayNeedKey ? endpoint?.origin : undefined;
}

/** The environment variables that may hold a provider's key, whether or not that provider is in use. */
export function keyVariables(providers: ProviderSettings[]): string[] {
  const known = [KIND_PRESETS.apifreellm, ...PRESETS.values()].map(({ keyVariable }) => keyVariable);
  return [
    ...new Set([...known, ...providers.map(({ apiKeyEnv }) => apiKeyEnv)].flatMap((name) => name || [])),
  ];
}
