import type * as vscode from 'vscode';
import type { Disposable } from '../../domain/lifecycle';
import type { KeyStore } from '../../domain/providers';

const nameOf = (origin: string) => `key:${origin}`;

/**
 * The scheduler asks for keys all through a cooldown. A window that is reloading refuses such a call, which would
 * pause the task, so each is read once, and again when any window has changed one.
 */
export function openKeyStore(secrets: vscode.SecretStorage): KeyStore & Disposable {
  let known = new Map<string, string | undefined>();
  const forget = () => (known = new Map());
  const following = secrets.onDidChange(forget);
  return {
    async get(origin) {
      const keys = known;
      if (!keys.has(origin)) keys.set(origin, await secrets.get(nameOf(origin)));
      return keys.get(origin);
    },
    async set(origin, key) {
      await secrets.store(nameOf(origin), key);
      forget();
    },
    dispose: () => following.dispose(),
  };
}
