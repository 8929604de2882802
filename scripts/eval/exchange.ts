import fs from 'node:fs';
import path from 'node:path';
import { setTimeout } from 'node:timers/promises';
import { decode, encode } from 'gpt-tokenizer/encoding/cl100k_base';
import { FINISHED, promptFile, replyFile } from './exchange-files';

const POLL_MILLISECONDS = 400;

const read = (file: string) => (fs.existsSync(file) ? fs.readFileSync(file, 'utf8') : '');

function publish(file: string, text: string): void {
  fs.writeFileSync(`${file}.part`, text);
  fs.renameSync(`${file}.part`, file);
}

/** Without a mark, as a free tier cuts it. */
function cutReply(reply: string, most: number): string {
  const tokens = encode(reply, { disallowedSpecial: new Set() });
  return tokens.length > most ? decode(tokens.slice(0, most)) : reply;
}

/** Makes the folder that an answerer watches. What an interrupted run left there is kept. */
export function openExchange(folder: string): void {
  fs.rmSync(path.join(folder, FINISHED), { force: true });
  fs.mkdirSync(folder, { recursive: true });
}

export const closeExchange = (folder: string) => fs.writeFileSync(path.join(folder, FINISHED), '');

/** A reply from an interrupted run still counts while the prompts are the same as they were. */
function offer(folder: string, number: number, prompt: string): void {
  if (read(promptFile(folder, number)) === prompt) return;
  for (const name of fs.readdirSync(folder)) {
    if (Number.parseInt(name, 10) >= number) fs.rmSync(path.join(folder, name));
  }
  publish(promptFile(folder, number), prompt);
}

/** A file that reads the same twice is no longer being written. */
async function settled(file: string, signal: AbortSignal): Promise<string> {
  for (let last = ''; ; await setTimeout(POLL_MILLISECONDS, undefined, { signal })) {
    const text = read(file);
    if (text.trim() && text === last) return text;
    last = text;
  }
}

interface Relay {
  provider: string;
  answerer: string;
  replyTokens: number;
  /** Wraps each wait for the answerer. */
  idle(waiting: Promise<string>): Promise<string>;
  signal: AbortSignal;
}

/** Carries prompts from the paste provider's folder to the answerer's, and cut replies back, until aborted. */
export async function relay({ provider, answerer, replyTokens, idle, signal }: Relay): Promise<void> {
  try {
    for (let number = 1; ; number++) {
      offer(answerer, number, await settled(promptFile(provider, number), signal));
      const reply = await idle(settled(replyFile(answerer, number), signal));
      publish(replyFile(provider, number), cutReply(reply, replyTokens));
    }
  } catch (error) {
    if (!signal.aborted) throw error;
  }
}
