const DECLARED =
  /^(?:[a-z]+(?:\([a-z]+\))? ){0,4}(?:class|interface|struct|enum|trait|def|fn|func|function\*?|const|let|var|type|module) (?:\([^)]{1,60}\) )?([\w$]{1,40})/;
const IMPLEMENTED = /^impl\b.{0,200}? ([\w]{1,40})(?:<[^{]{0,100})? \{/;
const OUTERMOST = /^[A-Za-z_$]/;

/** The name of the top-level declaration that a line is inside of, judged by indentation. */
export function ownerOf(lines: string[], line: number): string | undefined {
  const first = lines.slice(line, line + 5).find((text) => text.trim() !== '');
  if (!first || !/^(\t| {2})/.test(first)) return undefined;
  for (let at = line - 1; at >= 0; at--) {
    const text = lines[at] ?? '';
    if (OUTERMOST.test(text)) return (DECLARED.exec(text) ?? IMPLEMENTED.exec(text))?.[1];
    if (/^\};?$/.test(text)) break;
  }
  return undefined;
}
