import { FreeCodeError } from '../domain/errors';
import type { Redactor } from '../domain/policy';
import { PLACEHOLDER } from '../domain/secret-files';
import type { Workspace } from '../domain/workspace';
import { looksRandom, MIN_SECRET_LENGTH, readSecretFiles, secretValues } from './secrets/env-files';
import { createNamer, joinOverlaps, substitute } from './secrets/placeholders';
import { type Finding, loadScanner, occurrences, type Scanner } from './secrets/shapes';

export interface RedactorOptions {
  /** Lets `restore` work on a file that this process has not masked. */
  workspace?: Workspace;
  projectFolders: string[];
  /** Provider keys. */
  extraSecrets(): string[];
}

export interface ProjectRedactor extends Redactor {
  /** Reads the project's env files again. */
  refresh(): Promise<void>;
}

const MAX_CACHED_CHARACTERS = 8_000_000;
/** What an entry costs beside its text, in the same unit. */
const ENTRY_CHARACTERS = 100;
const MAX_LEARNED = 500;
const MIN_LEARNED_LENGTH = 20;

export function createRedactor(options: RedactorOptions): ProjectRedactor {
  const nameOf = createNamer();
  /** Only grows: a key that was just rotated may still be in a diff or an old output. */
  const fromSecretFiles = new Set<string>();
  /** Recognised once by their surroundings, and from then on wherever they turn up. */
  const learned = new Set<string>();
  const shownIn = new Map<string, Set<string>>();
  let scanner: Promise<Scanner> | undefined;
  let loaded: Promise<void> | undefined;

  async function shapesIn(text: string): Promise<Finding[]> {
    scanner ??= loadScanner().then(cached);
    const findings = (await scanner)(text);
    for (const { secret } of findings) {
      const distinct = secret.length >= MIN_LEARNED_LENGTH && looksRandom(secret);
      if (distinct && learned.size < MAX_LEARNED) learned.add(secret);
    }
    return findings;
  }

  async function load(): Promise<void> {
    for (const text of await readSecretFiles(options.projectFolders)) {
      for (const spelling of secretValues(text).flatMap(spellings)) fromSecretFiles.add(spelling);
      await shapesIn(text);
    }
  }

  async function secretsIn(text: string): Promise<Finding[]> {
    loaded ??= load();
    const [shapes] = await Promise.all([shapesIn(text), loaded]);
    const keys = options
      .extraSecrets()
      .map((key) => key.trim())
      .filter((key) => key.length >= MIN_SECRET_LENGTH);
    const values = occurrences(text, [...fromSecretFiles, ...learned, ...keys]);
    // A value such as 12345678 must not be found again inside a placeholder.
    const fresh = values.filter(
      ({ start }) => !text.slice(Math.max(0, start - 8), start).endsWith('[SECRET_'),
    );
    return joinOverlaps(text, [...shapes.filter(({ secret }) => !secret.match(PLACEHOLDER)), ...fresh]);
  }

  return {
    refresh() {
      loaded = load();
      return loaded;
    },
    async mask(text, path) {
      const findings = await secretsIn(text);
      if (path !== undefined && findings.length > 0) {
        shownIn.set(path, new Set([...(shownIn.get(path) ?? []), ...findings.map(({ secret }) => secret)]));
      }
      return substitute(text, findings, nameOf);
    },
    async restore(text, path) {
      if (!text.match(PLACEHOLDER)) return text;
      const current = (await options.workspace?.readText(path))?.text ?? '';
      const inFile = (await secretsIn(current)).map(({ secret }) => secret);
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

/** As it is, inside JSON, and inside a URL. */
function spellings(value: string): string[] {
  return [value, JSON.stringify(value).slice(1, -1), new URLSearchParams({ v: value }).toString().slice(2)];
}

/** Forgets the oldest texts first. */
function cached(scan: Scanner): Scanner {
  const results = new Map<string, Finding[]>();
  let size = 0;
  return (text) => {
    const known = results.get(text);
    if (known) return known;
    const findings = scan(text);
    results.set(text, findings);
    size += text.length + ENTRY_CHARACTERS;
    for (const oldest of results.keys()) {
      if (size <= MAX_CACHED_CHARACTERS) break;
      results.delete(oldest);
      size -= oldest.length + ENTRY_CHARACTERS;
    }
    return findings;
  };
}
