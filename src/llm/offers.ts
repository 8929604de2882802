import type { ProviderOffer, ProviderSettings } from '../domain/providers';
import { APIFREELLM } from './catalog';
import { connect, type ProviderAccess } from './connection';
import { modelsOf } from './models';
import { KIND_PRESETS, PRESETS, type Preset } from './presets';

const PROBE_MILLISECONDS = 1_500;

async function offerIfPresent(settings: ProviderSettings, access: ProviderAccess, detail: string) {
  const models = await modelsOf(await connect(settings, access), PROBE_MILLISECONDS).catch(() => []);
  const model = models.find((name) => !/embed/.test(name));
  const { label } = KIND_PRESETS[settings.kind];
  return model ? [{ label, detail, settings: { ...settings, model }, picksModel: true }] : [];
}

function keyOffer({ label, allowance, keyUrl }: Preset, settings: ProviderSettings): ProviderOffer {
  return {
    label,
    detail: `A free key: ${allowance}`,
    settings,
    keyUrl,
    picksModel: settings.kind === 'openai',
  };
}

/** What first run can offer: what is already here, then free keys, then paste. Contacts only Ollama. */
export async function offerProviders(access: ProviderAccess): Promise<ProviderOffer[]> {
  const present = await Promise.all([
    offerIfPresent({ id: 'ollama', kind: 'ollama' }, access, 'Already running: no key and no limits'),
    offerIfPresent({ id: 'editor', kind: 'vscode-lm' }, access, 'The models that VS Code already has'),
  ]);
  const hosted = [...PRESETS].filter(([, preset]) => preset.keyUrl);
  return [
    ...present.flat(),
    keyOffer(KIND_PRESETS.apifreellm, APIFREELLM),
    ...hosted.map(([name, preset]) => keyOffer(preset, { id: name, kind: 'openai', preset: name })),
    {
      label: KIND_PRESETS.paste.label,
      detail: 'No key: carry each prompt to any web chat, and its reply back',
      settings: { id: 'paste', kind: 'paste', ...(!access.paste && { folder: 'exchange' }) },
      picksModel: false,
    },
  ];
}
