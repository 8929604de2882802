import { Lexer, type MarkedToken, type Token, Tokenizer, type Tokens } from 'marked';
import { type ComponentChildren, h } from 'preact';
import { useMemo } from 'preact/hooks';
import { Icon } from '../controls/basics';
import { CodeBlock, Scroller } from './code-block';
import { linkTo, withFileLinks } from './links';

/** The lexer is slow on long runs of punctuation and recurses on nesting, so such a text is shown plain. */
const MAX_LENGTH = 40_000;
const MAX_INLINE_MARKS = 3000;
const TOO_DEEP = /^(?:[ \t]*(?:>|[-+*] |\d{1,9}[.)] )){20}/m;
const ENTITIES: Record<string, string> = {
  amp: '&',
  lt: '<',
  gt: '>',
  quot: '"',
  '#39': "'",
  nbsp: '\u00a0',
};

/** `__init__.py` is a name, not bold text. */
class CodeAwareTokenizer extends Tokenizer {
  override emStrong(source: string, masked: string, before?: string) {
    return /^_\w{1,80}__/.test(source) ? undefined : super.emStrong(source, masked, before);
  }
}

const decode = (text: string) =>
  text.replace(/&(amp|lt|gt|quot|#39|nbsp);/g, (whole, name: string) => ENTITIES[name] ?? whole);

const nodes = (tokens: Token[], inLink = false): ComponentChildren =>
  tokens.map((token) => node(token as MarkedToken, inLink));

function table({ header, rows }: Tokens.Table) {
  const cells = (tag: string, row: Tokens.TableCell[]) =>
    h('tr', null, ...row.map((cell) => h(tag, { class: cell.align }, nodes(cell.tokens))));
  return (
    <Scroller>
      <table>
        <thead>{cells('th', header)}</thead>
        <tbody>{rows.map((row) => cells('td', row))}</tbody>
      </table>
    </Scroller>
  );
}

function node(token: MarkedToken, inLink: boolean): ComponentChildren {
  switch (token.type) {
    case 'space':
    case 'def':
      return null;
    case 'paragraph':
      return <p>{nodes(token.tokens)}</p>;
    case 'heading':
      return <h3>{nodes(token.tokens)}</h3>;
    case 'blockquote':
    case 'strong':
    case 'em':
    case 'del':
      return h(token.type, null, nodes(token.tokens, inLink));
    case 'br':
    case 'hr':
      return h(token.type, null);
    case 'list':
      return token.ordered ? (
        <ol start={token.start || 1}>{nodes(token.items)}</ol>
      ) : (
        <ul>{nodes(token.items)}</ul>
      );
    case 'list_item':
      return <li class={token.task ? 'task' : undefined}>{nodes(token.tokens)}</li>;
    case 'checkbox':
      return token.checked ? <Icon name="pass" label="Done" /> : <Icon name="circle-large" label="To do" />;
    case 'table':
      return table(token);
    case 'code':
      return <CodeBlock code={token.text} language={token.lang?.split(/\s/)[0] ?? ''} />;
    case 'codespan': {
      const code = <code>{token.text}</code>;
      // Without a folder or a line, `date.getTime` cannot be told from a file's name.
      return !inLink && /[/:]/.test(token.text) ? linkTo(token.text, code) : code;
    }
    case 'link':
      return inLink ? token.text : linkTo(token.href, nodes(token.tokens, true));
    case 'image':
      return inLink ? token.text : linkTo(token.href, token.text || 'image');
    case 'text':
      if (token.tokens) return nodes(token.tokens, inLink);
      return inLink ? decode(token.text) : withFileLinks(decode(token.text));
    case 'escape':
      return token.text;
    case 'html':
      return token.block ? <p class="verbatim">{token.text.trimEnd()}</p> : token.text;
  }
}

function parse(text: string): ComponentChildren {
  const readable =
    text.length <= MAX_LENGTH &&
    (text.match(/[*_[~<]/g)?.length ?? 0) <= MAX_INLINE_MARKS &&
    !TOO_DEEP.test(text);
  return readable ? (
    nodes(new Lexer({ gfm: true, breaks: true, tokenizer: new CodeAwareTokenizer() }).lex(text))
  ) : (
    <p class="verbatim">{text}</p>
  );
}

/** Tokens become elements directly, so nothing in `text` is ever read as HTML. */
export function Markdown({ text }: { text: string }) {
  return <div class="markdown">{useMemo(() => parse(text), [text])}</div>;
}
