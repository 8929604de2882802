import { readFile, stat } from 'node:fs/promises';
import { legacyHookDecode } from '@exodus/bytes/encoding-lite.js';
import { parse, TomlError } from 'smol-toml';
import { FreeCodeError, messageOf } from '../domain/errors';
import { unlessMissing } from '../platform/private-files';
import { shown } from './layer';

const MAX_BYTES = 1024 * 1024;

export async function readSettingsText(file: string): Promise<string | undefined> {
  try {
    const found = await unlessMissing(stat(file));
    if (!found) return undefined;
    if (!found.isFile() || found.size > MAX_BYTES) throw new Error('it must be a file of at most 1 MB');
    return legacyHookDecode(await readFile(file));
  } catch (error) {
    throw new FreeCodeError('settings', `${file} cannot be read: ${messageOf(error)}.`);
  }
}

export async function readToml(file: string): Promise<unknown> {
  const text = await readSettingsText(file);
  try {
    return parse(text ?? '');
  } catch (error) {
    if (!(error instanceof TomlError)) throw error;
    // The rest of the message quotes the file, which may hold a key.
    const [cause = ''] = error.message.split('\n');
    const advice = adviceOn(cause, text?.split('\n')[error.line - 1] ?? '');
    throw new FreeCodeError(
      'settings',
      `${file}, line ${error.line}, column ${error.column}: ${shown(cause)}. ${advice}.`,
    );
  }
}

function adviceOn(cause: string, line: string): string {
  if (/escape/.test(cause)) return "Put text with backslashes, such as a Windows path, in 'single quotes'";
  if (/(?! )[\p{Zs}\p{Cf}]/u.test(line))
    return 'Retype that line: it holds a no-break space or an invisible character';
  if (line.startsWith('```')) return 'Remove the Markdown fence';
  return 'Correct that line; text needs "straight quotes"';
}
