export function listOf(names: string[], most = 12): string {
  const rest = names.length - most;
  return names.slice(0, most).join(', ') + (rest > 0 ? ` and ${rest} more` : '');
}

export const plural = (count: number, noun: string) => `${count} ${noun}${count === 1 ? '' : 's'}`;

/** A file, folder or symbol as a message mentions it. */
export const mention = (name: string) => (/[\s,;()]/.test(name) ? `@"${name}"` : `@${name}`);

/** Adds none to a text that ends a sentence already. */
export const withFullStop = (text: string) => text.replace(/(?<![.?!…])$/, '.');

/** The policy's reason for a command against which nothing speaks but that nobody has allowed it. */
export const needsApproval = (command: string) => `${command} needs your approval.`;

/** A file's name cannot start a line of its own in the prompt. */
export const printable = (path: string) => (/[\r\n]/.test(path) ? JSON.stringify(path) : path);
