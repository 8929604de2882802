/** Comments and literals, whose brackets do not count, and the signs that end an item. */
const TOKEN =
  /\/\/.*|\/\*[\s\S]*?\*\/|\b[bc]?r(#*)"[\s\S]*?"\1|"(?:\\[\s\S]|[^"\\])*"|'(?:\\.[^']*|[^'\\])'|[{}[\]();]/gu;
const TEST_ITEM = /^(?:\s|\/\/.*\n|#!?\[.*\])*?#\[(cfg\((all\()?test\b|(\w+::)?(rs)?test\b)/;

/** The file cut after each item at its top level. */
function itemsOf(text: string): string[] {
  const items: string[] = [];
  let [start, depth] = [0, 0];
  for (const { 0: token, index } of text.matchAll(TOKEN)) {
    if (/^[{[(]$/.test(token)) depth++;
    if (/^[}\])]$/.test(token)) depth--;
    const endsInBrace = token === '}' && !/^\s*;/.test(text.slice(index + 1, index + 20));
    if (depth > 0 || !(endsInBrace || token === ';')) continue;
    items.push(text.slice(start, index + 1));
    start = index + 1;
  }
  return [...items, text.slice(start)];
}

export function withNewTests(path: string, before: string, after: string): string | undefined {
  if (!path.endsWith('.rs')) return undefined;
  const isTest = (item: string) => TEST_ITEM.test(item);
  const [oldItems, newTests] = [itemsOf(before), itemsOf(after).filter(isTest)];
  const spelling = (tests: string[]) => tests.map((test) => test.trim()).join('\n');
  if (spelling(oldItems.filter(isTest)) === spelling(newTests)) return undefined;
  return `${oldItems
    .filter((item) => !isTest(item))
    .join('')
    .trimEnd()}\n${newTests.join('')}\n`;
}
