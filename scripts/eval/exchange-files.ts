import fs from 'node:fs';
import path from 'node:path';

export const FINISHED = 'finished';

export const promptFile = (folder: string, number: number) => path.join(folder, `${number}.prompt.txt`);
export const replyFile = (folder: string, number: number) => path.join(folder, `${number}.reply.txt`);

/** The folder itself, or its task folders if it holds any. */
function taskFolders(folder: string): string[] {
  const inner = fs.readdirSync(folder, { withFileTypes: true }).filter((entry) => entry.isDirectory());
  return inner.length > 0 ? inner.map((entry) => path.join(folder, entry.name)) : [folder];
}

/** The prompts that wait for a reply. Undefined once every task is finished. */
export function unanswered(folders: string[]): { prompt: string; reply: string }[] | undefined {
  const open = folders.flatMap(taskFolders).filter((folder) => !fs.existsSync(path.join(folder, FINISHED)));
  if (open.length === 0) return undefined;
  return open.flatMap((folder) => {
    let number = 1;
    while (fs.statSync(replyFile(folder, number), { throwIfNoEntry: false })?.size) number++;
    const prompt = promptFile(folder, number);
    return fs.existsSync(prompt) ? [{ prompt, reply: replyFile(folder, number) }] : [];
  });
}
