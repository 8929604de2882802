import { existsSync } from 'node:fs';
import { readdir, readFile } from 'node:fs/promises';
import path from 'node:path';

const PACKAGE_FOLDER = /^.*node_modules\/((?:@[^/]+\/)?[^/]+)/;
/** Upstream's texts, for what comes without one. A `+` in a file's name stands for the `/` of a scope. */
const KEPT_TEXTS = path.join(import.meta.dirname, 'licenses');

const readOrEmpty = async (file) => (existsSync(file) ? (await readFile(file, 'utf8')).trim() : '');

async function keptText(name) {
  const file = path.join(KEPT_TEXTS, `${name.replace('/', '+')}.txt`);
  const text = await readOrEmpty(file);
  if (!text) throw new Error(`${name} is bundled without a licence text. Put upstream's in ${file}.`);
  return text;
}

async function noticeOf(folder) {
  const { name, version, license } = JSON.parse(await readFile(path.join(folder, 'package.json'), 'utf8'));
  const files = (await readdir(folder)).filter((file) =>
    /^(licen[cs]e|notice|thirdpartynotices)/i.test(file),
  );
  const texts = await Promise.all(files.map((file) => readOrEmpty(path.join(folder, file))));
  return `${name} ${version} (${license})\n\n${texts.join('\n\n').trim() || (await keptText(name))}`;
}

/** What a package's own build put into this file, by its bundler's comments and its source map. */
async function inlinedIn(file) {
  if (/\/tree-sitter[\w-]*\.wasm$/.test(file)) return [path.basename(file, '.wasm')];
  const comments = (await readOrEmpty(file)).match(/^\/\/ ?(#region )?\S*node_modules\/\S+$/gm) ?? [];
  const { sources = [] } = JSON.parse((await readOrEmpty(`${file}.map`)) || '{}');
  return [...comments, ...sources].flatMap((source) => PACKAGE_FOLDER.exec(source)?.[1] ?? []);
}

async function noticesOf(folder, files) {
  const inlined = new Set((await Promise.all(files.map(inlinedIn))).flat());
  const inner = [...inlined].sort().map(async (name) => {
    const installed = path.join(folder, 'node_modules', name);
    if (existsSync(installed)) return noticeOf(installed);
    return `${name} (part of ${PACKAGE_FOLDER.exec(folder)[1]})\n\n${await keptText(name)}`;
  });
  return Promise.all([noticeOf(folder), ...inner]);
}

/** The licence of every package that one of these files belongs to or holds. Throws if one has no text. */
export async function thirdPartyNotices(files) {
  const folderOf = (file) => PACKAGE_FOLDER.exec(file)?.[0];
  const folders = [...new Set(files.flatMap((file) => folderOf(file) ?? []))].sort();
  const notices = [];
  for (const folder of folders) {
    const own = new Set(files.filter((file) => folderOf(file) === folder));
    notices.push(...(await noticesOf(folder, [...own])));
  }
  return ['FreeCode includes the following software.', ...new Set(notices)].join(`\n\n${'-'.repeat(72)}\n\n`);
}
