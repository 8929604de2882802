export interface Finding {
  start: number;
  secret: string;
}

/** Where the group of that name matched. The pattern needs the `d` flag. */
export function foundIn(match: RegExpMatchArray, group = 'value'): Finding {
  return { start: match.indices?.groups?.[group]?.[0] ?? 0, secret: match.groups?.[group] ?? '' };
}

export function occurrences(text: string, secrets: Iterable<string>): Finding[] {
  const findings: Finding[] = [];
  for (const secret of new Set(secrets)) {
    for (let start = text.indexOf(secret); start >= 0; start = text.indexOf(secret, start + secret.length)) {
      findings.push({ start, secret });
    }
  }
  return findings;
}
