const BROKEN = 'error: ';
const UNNAMED = 'exit ';
const ABSOLUTE_FOLDER =
  /(?<=^|[\s'"`([=])(?:file:\/\/\/?)?(?:[a-z]:)?[\\/](?:[^\\/'"`():\n]*[^\\/'"`():\s][\\/]+)+/gi;

/** The same words in the project and in a copy of it, whatever lines have shifted. */
const withoutPlaces = (text: string) =>
  text.replace(ABSOLUTE_FOLDER, '').replace(/(?<=\.\w+):\d+(:\d+)?| ?\(\d+[:,]\d+\)|,? (on )?line \d+/g, '');

/** Names code that did not compile or load, as opposed to a test that ran and failed. */
export const brokenCode = (where: string, message = '') =>
  BROKEN + [withoutPlaces(where), withoutPlaces(message.trim()).slice(0, 200)].filter(Boolean).join(': ');

/** Names the failure of a runner that names none. */
export const unnamedFailure = (exitCode: number, message: string, fingerprint: string) =>
  `${UNNAMED}${exitCode}: ${message.trim().slice(0, 120)} [${fingerprint}]`;

export const isBrokenCode = (name: string) => name.startsWith(BROKEN);

export const isUnnamed = (name: string) => name.startsWith(UNNAMED);

/** For a sentence. The fingerprint only tells one unnamed failure from another. */
export const spoken = (name: string) => (isUnnamed(name) ? name.replace(/ \[\w+\]$/, '') : name);

export const isTestName = (name: string) => !isBrokenCode(name) && !isUnnamed(name);

/** A test's name without its file, its suites and its parameters. */
export function ownName(name: string): string {
  const plain = name.replace(/\[.*\]$| \([\w.]+\).*$/, '').replace(/^\S+\/\S+ (?=Test)/, '');
  return plain.split(/::| [>›] |#/).at(-1) ?? plain;
}
