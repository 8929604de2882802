/** What can be told of a reply that is still coming in. It is only shown: the host reads the whole reply. */
export interface Sketch {
  /** Markdown. */
  message: string;
  /** Such as "Edit src/a.ts". */
  steps: string[];
}

const VERBS = new Map(
  Object.entries({
    edit: 'Edit',
    create: 'Create',
    append: 'Add to',
    delete: 'Delete',
    move: 'Move',
    rename: 'Rename in',
    replace: 'Replace',
    read: 'Read',
    search: 'Search for',
    command: 'Run',
    run: 'Run',
    tool: 'Use',
  }),
);
const TARGET_KEYS = ['file', 'command', 'query', 'name'];

const JSON_START = /(?:^|```(?:json)?\s*)\{\s*(?:$|"(?:\w*$|(?:actions|status|message|plan)"))/m;
/** An opening brace, or a string that may lack its end, with the colon that makes it a key. */
const JSON_TOKEN = /\{|"([^"\\]*(?:\\.[^"\\]*)*)"?(\s*:)?/gs;
const BLOCK_HEAD =
  /^(EDIT|CREATE|APPEND|DELETE|MOVE|RENAME|REPLACE|READ|SEARCH|RUN|TOOL|STATUS|MESSAGE): ?(.*)/gm;
const BLOCK_BODY = /^<{7,} .*?(?:^>{7,} [^\n]*|(?!.))/gms;
const BLOCK_MESSAGE = /^MESSAGE: ?(.*?)(?:^(?:STATUS|PLAN|FACT|SUMMARY):|(?!.))/ms;

function stepOf(type = '', target = ''): string[] {
  const verb = VERBS.get(type.toLowerCase());
  return verb ? [`${verb} ${target}`.trim()] : [];
}

function unescaped(text: string): string {
  try {
    return JSON.parse(`"${text.replace(/\\u[\da-f]{0,3}$/i, '').replaceAll('\n', '\\n')}"`);
  } catch {
    return text;
  }
}

function sketchJson(json: string): Sketch {
  const objects: Map<string, string>[] = [];
  let message = '';
  let key = '';
  for (const [, text, colon] of json.matchAll(JSON_TOKEN)) {
    if (text === undefined) objects.push(new Map());
    else if (key === 'message' && !colon) message = unescaped(text);
    else if (!colon) objects.at(-1)?.set(key, text);
    key = (colon && text) || '';
  }
  const steps = objects.flatMap((fields) =>
    stepOf(fields.get('type'), unescaped(TARGET_KEYS.map((name) => fields.get(name)).find(Boolean) ?? '')),
  );
  return { message, steps };
}

function sketchBlocks(blocks: string): Sketch {
  const text = blocks.replace(BLOCK_BODY, '');
  const steps = [...text.matchAll(BLOCK_HEAD)].flatMap(([, type, target]) => stepOf(type, target));
  return { message: BLOCK_MESSAGE.exec(text)?.[1] ?? '', steps };
}

export function sketchOf(text: string): Sketch {
  const starts = [
    { at: text.search(JSON_START), sketch: sketchJson },
    { at: text.search(BLOCK_HEAD), sketch: sketchBlocks },
  ];
  const [first] = starts.filter(({ at }) => at >= 0).sort((a, b) => a.at - b.at);
  if (!first) return { message: text, steps: [] };
  const { message, steps } = first.sketch(text.slice(first.at));
  return { message: message || text.slice(0, first.at), steps };
}
