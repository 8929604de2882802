const STRING = /"((?:\\.|[^"\\\n])*)"|'([^'\n]*)'/g;

const stringsIn = (text: string) =>
  [...text.matchAll(STRING)].map(([, double, single]) => double?.replaceAll('\\\\', '\\') ?? single ?? '');

/**
 * The literal values of a key in a configuration of any kind: JSON, JavaScript, YAML, TOML or INI. Nothing is run
 * to find them, so one that is computed is missed.
 */
export function settingIn(text: string, key: string): string[] {
  const uncommented = text.replaceAll('\r', '').replace(/^[ \t]*(#|\/\/|;).*\n?/gm, '');
  const start = new RegExp(`(?:^|[{,])([ \\t]*)["']?${key}["']?[ \\t]*[:=][ \\t]*`, 'gm');
  return [...uncommented.matchAll(start)].flatMap((match) => {
    const rest = uncommented.slice(match.index + match[0].length);
    const [list] = /^\[(?:"[^"\n]*"|'[^'\n]*'|[^\]"'])*\]/.exec(rest) ?? [];
    if (list) return /["']/.test(list) ? stringsIn(list) : (list.match(/[^\s,[\]]+/g) ?? []);
    if (/^["']/.test(rest)) return stringsIn(rest.split('\n', 1)[0] ?? '').slice(0, 1);
    const [block = ''] = new RegExp(`^.*(\\n(${match[1]}[ \\t]+|[ \\t]*- ).*)*`).exec(rest) ?? [];
    return block.split(/\s+/).flatMap((word) => (/^-?$/.test(word) ? [] : word.replace(/^["']|["']$/g, '')));
  });
}

/** The lines of each INI or TOML section whose name matches. */
export function sectionsIn(text: string, name: RegExp): string {
  const sections = text.replaceAll('\r', '').split(/^(?=\[)/m);
  return sections.filter((section) => name.test(/^\[+([^\]]*)\]/.exec(section)?.[1] ?? '')).join('');
}
