import { buffer } from 'node:stream/consumers';
import { legacyHookDecode } from '@exodus/bytes/encoding-lite.js';
import { FreeCodeError } from '../domain/errors';

/** The task as typed, or from standard input for `-`. */
export async function readTaskText(words: string[]): Promise<string> {
  const fromInput = words.length === 1 && words[0] === '-';
  const text = fromInput ? legacyHookDecode(await buffer(process.stdin)) : words.join(' ');
  if (!text.trim()) throw new FreeCodeError('usage', 'The task is empty. Say what you want done.');
  return text.replaceAll('\r\n', '\n').trim();
}
