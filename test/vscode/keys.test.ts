import { expect, test } from 'vitest';
import { Emitter } from '../../src/domain/lifecycle';
import { openKeyStore } from '../../src/vscode/adapters/keys';

test('a key is still known while the window closes, and follows a change from any window', async () => {
  const changes = new Emitter();
  const stored = new Map([['key:origin', 'first']]);
  let closing = false;
  const keys = openKeyStore({
    get: async (name) => (closing ? Promise.reject(new Error('Canceled')) : stored.get(name)),
    store: async (name, key) => stored.set(name, key),
    onDidChange: changes.subscribe,
  });
  const seen = [await keys.get('origin')];
  await keys.set('origin', 'typed here');
  seen.push(await keys.get('origin'));
  stored.set('key:origin', 'typed elsewhere');
  changes.emit();
  seen.push(await keys.get('origin'));
  closing = true;
  seen.push(await keys.get('origin'));
  expect(seen).toEqual(['first', 'typed here', 'typed elsewhere', 'typed elsewhere']);
});
