const BROKEN = 'error: ';
const UNNAMED = 'exit ';

/** Names code that did not compile or load, as opposed to a test that ran and failed. */
export const brokenCode = (where: string, message = '') =>
  BROKEN + [where, message.trim().slice(0, 200)].filter(Boolean).join(': ');

/** Names the failure of a runner that names none. */
export const unnamedFailure = (exitCode: number, message: string, fingerprint: string) =>
  `${UNNAMED}${exitCode}: ${message.trim().slice(0, 120)} [${fingerprint}]`;

export const isBrokenCode = (name: string) => name.startsWith(BROKEN);

export const isTestName = (name: string) => !isBrokenCode(name) && !name.startsWith(UNNAMED);
