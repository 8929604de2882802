import { FreeCodeError } from '../domain/errors';
import type { Redactor } from '../domain/policy';
import type { Environment } from '../domain/runtime';
import { PLACEHOLDER } from '../domain/secret-files';
import type { Workspace } from '../domain/workspace';
import { hashOf } from '../platform/hash';
import { readSecretFiles } from './secrets/credential-files';
import { type Finding, occurrences } from './secrets/finding';
import { isDistinct, spellings, valuesOfEnvironment, valuesOfFile } from './secrets/known-values';
import { createNamer, joinOverlaps, substitute } from './secrets/placeholders';
import { loadScanner, type Scanner } from './secrets/scanner';
import { looksRandom } from './secrets/values';

export interface RedactorOptions {
  /** Lets `restore` work on a file that this process has not masked. */
  workspace?: Workspace;
  projectFolders: string[];
  /** The user's own environment. */
  env?: Environment;
  /** Provider keys, and passwords typed at a command's prompt. */
  extraSecrets(): string[];
}

export interface ProjectRedactor extends Redactor {
  /** Reads the project's env files again. */
  refresh(): Promise<void>;
  /** Whether masked text still holds a value that has been recognised elsewhere since. */
  holdsLearned(text: string): boolean;
}

const MAX_LEARNED = 1_000;
const MIN_LEARNED_LENGTH = 12;

export function createRedactor(options: RedactorOptions): ProjectRedactor {
  const nameOf = createNamer();
  /** Only grows: a key that was just rotated may still be in a diff or an old output. */
  const known = new Set(valuesOfEnvironment(options.env ?? {}).flatMap(spellings));
  /** Recognised once by their surroundings, and from then on wherever they turn up. */
  const learned = new Set<string>();
  /** The secret files that have been read, by their content. */
  const read = new Set<string>();
  const shownIn = new Map<string, Set<string>>();
  let scanner: Promise<Scanner> | undefined;
  let loaded: Promise<void> | undefined;

  async function scan(text: string, path?: string): Promise<Finding[]> {
    scanner ??= loadScanner();
    const findings = (await scanner)(text, path).filter(({ secret }) => !secret.match(PLACEHOLDER));
    for (const { secret } of findings) {
      const distinct = secret.length >= MIN_LEARNED_LENGTH && looksRandom(secret);
      if (distinct && learned.size < MAX_LEARNED) learned.add(secret);
    }
    return findings;
  }

  async function load(): Promise<void> {
    for (const text of await readSecretFiles(options.projectFolders)) {
      const hash = hashOf(text);
      if (read.has(hash)) continue;
      for (const spelling of valuesOfFile(text).flatMap(spellings)) known.add(spelling);
      await scan(text);
      read.add(hash);
    }
  }

  async function secretsIn(text: string, path?: string): Promise<Finding[]> {
    loaded ??= load();
    const [found] = await Promise.all([scan(text, path), loaded]);
    const extra = options
      .extraSecrets()
      .map((secret) => secret.trim())
      .filter(isDistinct);
    const values = occurrences(text, [...known, ...learned, ...extra]);
    // A value such as 12345678 must not be found again inside a placeholder.
    const fresh = values.filter(
      ({ start }) => !/\[SECRET_\d*$/.test(text.slice(Math.max(0, start - 16), start)),
    );
    return joinOverlaps(text, [...found, ...fresh]);
  }

  return {
    refresh() {
      loaded = load();
      return loaded;
    },
    holdsLearned: (text) => [...learned].some((secret) => text.includes(secret)),
    async mask(text, path) {
      const findings = await secretsIn(text, path);
      if (path !== undefined && findings.length > 0) {
        shownIn.set(path, new Set([...(shownIn.get(path) ?? []), ...findings.map(({ secret }) => secret)]));
      }
      return substitute(text, findings, nameOf);
    },
    async restore(text, path) {
      if (!text.match(PLACEHOLDER)) return text;
      const current = (await options.workspace?.readText(path))?.text ?? '';
      // The model may also have seen the file in a command's output, where its name was not known.
      const readings = await Promise.all([secretsIn(current, path), secretsIn(current)]);
      const inFile = readings.flat().map(({ secret }) => secret);
      const secrets = [...new Set([...inFile, ...(shownIn.get(path) ?? [])])];
      return text.replace(PLACEHOLDER, (placeholder) => {
        const [secret, rival] = secrets.filter((candidate) => nameOf(candidate) === placeholder);
        if (secret !== undefined && rival === undefined) return secret;
        if (current.includes(placeholder)) return placeholder;
        throw new FreeCodeError(
          'conflict',
          `${placeholder} stands for a secret that is not in ${path}, so it cannot be written there. Read the value from the environment instead.`,
        );
      });
    },
  };
}
