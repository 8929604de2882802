import type { ReplyFormat } from '../../domain/reply';

// Every example value is a <placeholder> that placeholders.ts knows, so an echo of this text runs nothing.
const DESCRIPTIONS: Record<ReplyFormat, string> = {
  json: `Reply with one JSON object, actions first. Use only the actions and fields you need.
{"actions":[
{"type":"edit","file":"<path>","old":"<exact old text>","new":"<new text>"},
{"type":"create","file":"<path>","content":"<whole file>"},
{"type":"delete","file":"<path>"},
{"type":"move","file":"<path>","to":"<new path>"},
{"type":"rename","file":"<declaring file>","symbol":"<name>","to":"<new name>"},
{"type":"replace","old":"<text in all files>","new":"<new text>"},
{"type":"read","file":"<path>"},
{"type":"search","query":"<text>"},
{"type":"command","command":"<command>","reason":"<why>"},
{"type":"tool","name":"<name>","arguments":{}}],
"status":"continue|done|needs_input",
"message":"<for the user>",
"plan":[{"step":"<step>","state":"todo|doing|done"}],
"context_update":{"facts":["<fact>"],"summary":"<summary>"}}
Optional: create "append":true; read "lines":[from,to] or "symbol"; search and replace "glob"; command "background":true, "timeoutSeconds".`,
  blocks: `Reply in these plain-text forms, actions first. Use only those you need. Escape nothing.
EDIT: <path>
<<<<<<< SEARCH
<exact old lines>
=======
<new lines>
>>>>>>> REPLACE
CREATE: <path>
<<<<<<< CONTENT
<whole file>
>>>>>>> END
DELETE: <path>
MOVE: <path>
TO: <new path>
RENAME: <declaring file>
SYMBOL: <name>
TO: <new name>
REPLACE: <text in all files>
WITH: <new text>
READ: <path>
SEARCH: <text>
RUN: <command>
TOOL: <name> <JSON arguments>
STATUS: continue|done|needs_input
MESSAGE: <for the user>
PLAN: [todo|doing|done] <step>
FACT: <fact>
SUMMARY: <summary>
Always give STATUS after the actions. To add to a file, write APPEND for CREATE. Optional next lines: LINES: from-to or SYMBOL: after READ; GLOB: after SEARCH or REPLACE; REASON:, BACKGROUND: yes or TIMEOUT: seconds after RUN. If the text in a block has marker lines itself, make that block's markers 10 characters long.`,
};

/** How the prompt states the reply format. */
export function describeFormat(format: ReplyFormat): string {
  return DESCRIPTIONS[format];
}
