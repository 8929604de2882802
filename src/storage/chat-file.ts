import path from 'node:path';
import type { ChatItem } from '../domain/chat';
import { appendPrivateFile, readIfPresent } from '../platform/private-files';
import { explainWriteFailure } from './database';

const chatFile = (taskFolder: string) => path.join(taskFolder, 'chat.jsonl');

function parseLine(line: string): ChatItem[] {
  try {
    return [JSON.parse(line)];
  } catch {
    return []; // Torn by a crash.
  }
}

export async function readChat(taskFolder: string): Promise<ChatItem[]> {
  const lines = (await readIfPresent(chatFile(taskFolder)))?.toString().split('\n') ?? [];
  const latest = new Map(
    lines
      .filter(Boolean)
      .flatMap(parseLine)
      .map((item) => [item.id, item]),
  );
  return [...latest.values()];
}

export async function appendChat(taskFolder: string, item: ChatItem): Promise<void> {
  const file = chatFile(taskFolder);
  // The line break comes first, so that a torn line cannot swallow the next.
  await appendPrivateFile(file, `\n${JSON.stringify(item)}`).catch((error: unknown) => {
    throw explainWriteFailure(file, error);
  });
}
