import path from 'node:path';
import type { OpenSession } from '../app/open-session';
import { messageOf } from '../domain/errors';
import type { ProviderOffer, ProviderSettings } from '../domain/providers';
import { diagnoseProvider } from '../llm/diagnosis';
import { listModels } from '../llm/models';
import { offerProviders } from '../llm/offers';
import { plain } from './render';
import type { Terminal } from './terminal';

async function pick<T>(terminal: Terminal, question: string, choices: T[], label: (choice: T) => string) {
  terminal.print(plain(choices.map((choice, index) => `${index + 1}. ${label(choice)}`).join('\n')));
  return choices[Number(await terminal.ask(`${question} (Enter to skip): `)) - 1];
}

/** The terminal has no secret store and no panel: keys come from the environment, and pasting goes through a folder. */
function forTerminal(settings: ProviderSettings, home: string): ProviderSettings {
  return settings.kind === 'paste' ? { ...settings, folder: path.join(home, 'exchange') } : settings;
}

export async function chooseProvider(session: OpenSession, terminal: Terminal): Promise<void> {
  const { providers, access, folders } = session;
  const offers = await offerProviders(access);
  const offer = await pick<ProviderOffer>(
    terminal,
    'Provider',
    offers,
    ({ label, detail }) => `${label}: ${detail}`,
  );
  if (!offer) return;
  const settings = forTerminal(offer.settings, folders.home);
  try {
    const model = offer.picksModel
      ? await pick(terminal, 'Model', await listModels(settings, access), String)
      : settings.model;
    await providers.add({ ...settings, model: model ?? settings.model });
    await session.reload();
    terminal.print(plain((await diagnoseProvider(providers.find(settings.id), access)).text));
  } catch (error) {
    terminal.print(plain(messageOf(error)));
  }
}
