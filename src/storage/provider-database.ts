import path from 'node:path';
import type { ProviderSettings } from '../domain/providers';
import { createTable, sharedTable } from './database';

/** What the user picked in the panel or the terminal, as opposed to what settings files say. */
export interface ProviderChoice {
  added: ProviderSettings[];
  preferredId?: string;
  models: { providerId: string; model: string }[];
}

const MIGRATIONS = [['slots', 'choices'].map(createTable).join('')];

export function openProviderDatabase(home: string, onDamage?: (message: string) => void) {
  const spec = { file: path.join(home, 'providers.db'), migrations: MIGRATIONS, onDamage };
  return {
    slots: sharedTable<unknown>(spec, 'slots'),
    choices: sharedTable<ProviderChoice>(spec, 'choices'),
  };
}
