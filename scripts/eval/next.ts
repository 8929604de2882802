// For whoever answers an evaluation's prompts: waits until there is one, or until all tasks are finished.
import fs from 'node:fs';
import { setTimeout } from 'node:timers/promises';
import { unanswered } from './exchange-files';

const PATIENCE_MILLISECONDS = 180_000;

async function next(folders: string[]): Promise<string> {
  for (const end = Date.now() + PATIENCE_MILLISECONDS; Date.now() < end; await setTimeout(500)) {
    const waiting = unanswered(folders);
    if (!waiting) return 'FINISHED';
    if (waiting.length > 0)
      return waiting.map(({ prompt, reply }) => `ANSWER ${prompt} IN ${reply}`).join('\n');
  }
  return 'WAITING: no prompt yet. Run this again.';
}

const folders = process.argv.slice(2);
const missing = folders.find((folder) => !fs.existsSync(folder));
if (folders.length === 0 || missing) {
  console.error(missing ? `There is no folder ${missing}.` : 'Usage: tsx scripts/eval/next.ts FOLDER...');
  process.exitCode = 2;
} else void next(folders).then(console.log);
