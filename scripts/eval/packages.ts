import fs from 'node:fs';
import path from 'node:path';
import { hashOf } from '../../src/platform/hash';
import { mustRun } from './shell';
import type { Published } from './task';

export const CACHE = path.resolve(__dirname, '../../.cache/eval');

async function unpackArchive(folder: string): Promise<string> {
  const archive = fs.readdirSync(folder).find((name) => /\.t(ar\.)?gz$/.test(name));
  fs.mkdirSync(path.join(folder, 'source'));
  await mustRun(`tar xzf ${archive} -C source --strip-components 1`, folder);
  return path.join(folder, 'source');
}

/** Each uses the registry's own client in an empty folder, and says where the files are. */
const FETCHERS: Record<Published['registry'], (it: Published, folder: string) => Promise<string>> = {
  async npm({ name, version }, folder) {
    await mustRun(`npm pack ${name}@${version}`, folder);
    return unpackArchive(folder);
  },
  async 'pypi-source'({ name, version }, folder) {
    await mustRun(`python3 -m pip download --no-deps --no-binary ${name} ${name}==${version}`, folder);
    return unpackArchive(folder);
  },
  async 'pypi-wheel'({ name, version }, folder) {
    await mustRun(
      `python3 -m pip install --no-deps --no-compile --target source ${name}==${version}`,
      folder,
    );
    return path.join(folder, 'source');
  },
  async go({ name, version }, folder) {
    const output = await mustRun(`go mod download -json ${name}@${version}`, folder);
    return JSON.parse(output.slice(output.indexOf('{'))).Dir;
  },
  async crates({ name, version }, folder) {
    await mustRun(
      `cargo init --vcs none --name fetch && cargo add ${name}@=${version} && cargo vendor`,
      folder,
    );
    return path.join(folder, 'vendor', name);
  },
};

const fetches = new Map<string, Promise<string>>();

/** The folder that holds a release. Each is fetched once. */
export function fetchPackage(published: Published): Promise<string> {
  const folder = path.join(CACHE, 'packages', hashOf(JSON.stringify(published)).slice(0, 12));
  const note = `${folder}.path`;
  const fetch = async () => {
    const known = fs.existsSync(note) && fs.readFileSync(note, 'utf8');
    if (known && fs.existsSync(known)) return known;
    fs.rmSync(folder, { recursive: true, force: true });
    fs.mkdirSync(folder, { recursive: true });
    // Without a manifest of its own, npm would take the folder for a part of this repository.
    fs.writeFileSync(path.join(folder, 'package.json'), '{}');
    const result = await FETCHERS[published.registry](published, folder);
    fs.writeFileSync(note, result);
    return result;
  };
  const pending = fetches.get(folder) ?? fetch();
  fetches.set(folder, pending);
  return pending;
}
