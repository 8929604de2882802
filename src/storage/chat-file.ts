import path from 'node:path';
import type { ChatItem } from '../domain/chat';
import { appendPrivateFile, readIfPresent } from '../platform/private-files';
import { isFromNewerVersion, newerVersionError, toStoredJson } from '../platform/stored-json';
import { explainWriteFailure } from './database';

const chatFile = (taskFolder: string) => path.join(taskFolder, 'chat.jsonl');

function parseLine(line: string): (ChatItem & { version: number })[] {
  try {
    return [JSON.parse(line)];
  } catch {
    return []; // Torn by a crash.
  }
}

export async function readChat(taskFolder: string): Promise<ChatItem[]> {
  const file = chatFile(taskFolder);
  const lines = (await readIfPresent(file))?.toString().split('\n') ?? [];
  const stored = lines.filter(Boolean).flatMap(parseLine);
  if (stored.some((line) => isFromNewerVersion(line))) throw newerVersionError(file);
  const latest = new Map(stored.map(({ version: _, ...item }) => [item.id, item]));
  return [...latest.values()];
}

export async function appendChat(taskFolder: string, item: ChatItem): Promise<void> {
  const file = chatFile(taskFolder);
  // The line break comes first, so that a torn line cannot swallow the next.
  await appendPrivateFile(file, `\n${toStoredJson(item)}`).catch((error: unknown) => {
    throw explainWriteFailure(file, error);
  });
}
