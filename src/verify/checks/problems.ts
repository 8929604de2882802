import { brokenCode } from './failure-names';

/** Each captures a file and a message, and leaves out the line, which any edit above it would shift. */
const ONE_LINE_PROBLEMS = [
  /^(\S.*?)(?:\(\d+,\d+\):|:\d+:\d+ -) error ((?:TS|CS|FS|BC)\d+: .*)/,
  /^e: (\S+\.kts?):(?:\d+:\d+| \(\d+, \d+\):) (.*)/,
  /^\[ERROR\] (\S+\.java):\[\d+,\d+\] (.*)/,
  /^(\S+\.\w+):\d+(?::\d+)?: (?:fatal )?error:? (.*)/,
  /^(?:vet: )?(\S+\.(?:go|pyi?)):\d+:\d+: (.*)/,
  /^(\S+\.\w+):\d+:\d+ (lint\/\S+|parse|assist\/\S+)/,
  /^(\S+\.\w+) (format) ━/,
];

/** The errors of compilers, type checkers and linters. */
export function readProblems(lines: string[]): string[] {
  let heading = '';
  const seen = new Set<string>();
  return lines.flatMap((line, index) => {
    for (const pattern of ONE_LINE_PROBLEMS) {
      const [, file, message] = pattern.exec(line) ?? [];
      if (!file) continue;
      // A file that is compiled twice, or a build's summary, repeats an error.
      const isRepeat = seen.has(line);
      seen.add(line);
      return isRepeat ? [] : brokenCode(file, message);
    }
    // rustc and ruff put the place under the message.
    const pointed = /^ *--> (.+?):\d+:\d+$/.exec(line)?.[1];
    const above = lines[index - 1] ?? '';
    if (pointed && /^(error|[A-Z]+\d+ )/.test(above)) return brokenCode(pointed, above);
    // Deno puts it below the quoted code.
    const typeError = /^(TS\d+) \[ERROR\](: .*)/.exec(line)?.slice(1).join('');
    const place = typeError && lines.slice(index, index + 12).find((later) => later.startsWith('    at '));
    if (typeError) return brokenCode(place?.slice('    at '.length) ?? '', typeError);
    const unlinked = /: (undefined reference to .*)/.exec(line)?.[1];
    if (unlinked) return brokenCode('', unlinked);
    // ESLint lists a file's problems under its name.
    if (/^\S/.test(line)) heading = line;
    const listed = /^ +\d+:\d+ +error +(.*)/.exec(line)?.[1];
    return listed ? brokenCode(heading, listed.replace(/ +/g, ' ')) : [];
  });
}
