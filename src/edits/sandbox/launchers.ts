// The files by which pip starts a package's program. Each names its interpreter by an absolute path.

/** Gives the interpreter to use instead, if the launcher is to change. */
export type Redirect = (python: string) => string | undefined;

export const MAX_LAUNCHER_BYTES = 512 * 1024;

const SHEBANG = /^#!(\/.*\/(?:python|pypy)[\d.]*t?)( -\w+)?$/m;
const SHELL_FORM =
  /^#!\/bin\/sh\n'''exec' ["']?(\/.*?\/(?:python|pypy)[\d.]*t?)["']?( -\w+)? "\$0" "\$@".*\n' '''/;
/** On Windows a launcher is a program, this line, and a zip file. */
const EMBEDDED = /#!"?([^\0\r\n"]+pythonw?\.exe)"?(?=[\r\n]+PK)/;

/** A shebang cannot hold a space or a long path. These lines are both shell and a Python string. */
export function launcherHead(python: string, flags = ''): string {
  return `#!/bin/sh\n'''exec' '${python.replaceAll("'", `'"'"'`)}'${flags} "$0" "$@"\n' '''`;
}

/** Undefined if `bytes` are not a launcher, or its interpreter stays. */
export function redirectLauncher(bytes: Buffer, redirect: Redirect): Buffer | undefined {
  // One character a byte, so that positions in the text are positions in the file.
  const text = bytes.toString('latin1');
  const isProgram = text.startsWith('MZ');
  const match = isProgram ? EMBEDDED.exec(text) : (SHELL_FORM.exec(text) ?? SHEBANG.exec(text));
  if (!match || (!isProgram && match.index > 0)) return undefined;
  const python = redirect(Buffer.from(match[1] ?? '', 'latin1').toString());
  if (!python) return undefined;
  return Buffer.concat([
    bytes.subarray(0, match.index),
    Buffer.from(isProgram ? `#!"${python}"` : launcherHead(python, match[2])),
    bytes.subarray(match.index + match[0].length),
  ]);
}
