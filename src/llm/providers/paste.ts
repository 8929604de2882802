import { mkdir, readdir, rm, rmdir, stat, writeFile } from 'node:fs/promises';
import path from 'node:path';
import { hasCode, messageOf } from '../../domain/errors';
import { readIfPresent, unlessMissing } from '../../platform/private-files';
import { writeAtomically } from '../../platform/safe-writes';
import { decodeText } from '../../platform/workspace/encoding';
import type { ProviderAccess } from '../connection';
import { parseJson } from './json-fields';
import { type Call, type Provider, Refusal } from './provider';

const POLL_MILLISECONDS = 150;
/** A reply counts once it has stood still: briefly if it is whole JSON, longer if it may be half written. */
const STILL_POLLS = { whole: 1, other: 8, unfinished: 20 };
const MAX_FILE_BYTES = 8 * 1024 * 1024;

/** Marks an exchange whose reply has not been read, and names its task, so that a restart picks it up. */
const markerOf = (folder: string, number: number) => path.join(folder, `.${number}.pending`);

const withLf = (text: string) => text.replace(/\r\n?/g, '\n');

const numbersIn = (names: string[], pattern: RegExp) =>
  names.flatMap((name) => pattern.exec(name)?.[1] ?? []).map(Number);

async function claimNumber(folder: string, taskId: string): Promise<number> {
  const names = await readdir(folder);
  const pending = numbersIn(names, /^\.(\d{1,9})\.pending$/);
  for (const number of pending) {
    if ((await readIfPresent(markerOf(folder, number)))?.toString() === taskId) return number;
  }
  for (let number = Math.max(0, ...numbersIn(names, /^(\d{1,9})\.prompt\.txt$/)) + 1; ; number++) {
    try {
      await writeFile(markerOf(folder, number), taskId, { flag: 'wx' });
      return number;
    } catch (error) {
      if (!hasCode(error, 'EEXIST')) throw error;
    }
  }
}

async function readText(file: string): Promise<string> {
  const size = (await unlessMissing(stat(file)))?.size;
  if (!size) return '';
  if (size > MAX_FILE_BYTES) throw new Error(`${path.basename(file)} is over 8 MB`);
  // Windows locks a file while it is being saved.
  const bytes = await readIfPresent(file).catch((error: unknown) => {
    if (!hasCode(error, 'EBUSY')) throw error;
  });
  return bytes ? withLf(decodeText(bytes)) : '';
}

function pollsToWait(text: string): number {
  if (!/^\s*[{[]/.test(text)) return STILL_POLLS.other;
  return parseJson(text) === undefined ? STILL_POLLS.unfinished : STILL_POLLS.whole;
}

async function awaitReply(file: string, { clock, signal }: Call): Promise<string> {
  for (let last = '', still = 0; ; await clock.sleep(POLL_MILLISECONDS, signal)) {
    const text = await readText(file);
    still = text === last ? still + 1 : 0;
    last = text;
    if (text.trim() && still >= pollsToWait(text)) return text;
  }
}

/** Prompts hold the project's code: they must not be committed, or ranked into the next prompt. */
async function makeIgnoredFolder(folder: string): Promise<void> {
  if (!(await mkdir(folder, { recursive: true }))) return;
  await writeAtomically(path.join(folder, '.gitignore'), '*\n').catch(async (error: unknown) => {
    // Next time it would pass for a folder that the user made.
    await rmdir(folder);
    throw error;
  });
}

async function exchangeFiles(folder: string, call: Call, access: ProviderAccess): Promise<string> {
  await makeIgnoredFolder(folder);
  const number = await claimNumber(folder, call.taskId);
  const promptFile = path.join(folder, `${number}.prompt.txt`);
  const replyFile = path.join(folder, `${number}.reply.txt`);
  const asked = await readText(promptFile);
  if (asked !== withLf(call.prompt)) {
    // A reply to an earlier prompt knows nothing of what has been said or changed since.
    if (asked && (await readText(replyFile)).trim()) {
      await rm(markerOf(folder, number), { force: true });
      access.guide?.(`The prompt has changed, so the reply in ${replyFile} is set aside.`);
      return exchangeFiles(folder, call, access);
    }
    await writeAtomically(promptFile, call.prompt);
  }
  access.guide?.(`The prompt is in ${promptFile}\nWaiting for the reply in ${replyFile}`);
  const reply = await awaitReply(replyFile, call);
  await rm(markerOf(folder, number), { force: true });
  return reply;
}

export const paste: Provider = {
  async send({ id, settings, access }, call) {
    if (settings.folder) {
      const folder = path.resolve(access.cwd, settings.folder);
      const text = await exchangeFiles(folder, call, access).catch((error: unknown) => {
        throw new Refusal(
          'rejected',
          `Provider "${id}" cannot use the folder ${folder}: ${messageOf(error)}.`,
        );
      });
      return { text, cutOff: false };
    }
    if (!access.paste) {
      throw new Refusal(
        'no-provider',
        `Provider "${id}" needs a folder outside the editor. Set folder = "exchange".`,
      );
    }
    return { text: await access.paste(call.taskId, call.prompt, call.signal), cutOff: false };
  },
};
