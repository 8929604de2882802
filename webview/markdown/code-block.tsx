import bash from 'highlight.js/lib/languages/bash';
import c from 'highlight.js/lib/languages/c';
import csharp from 'highlight.js/lib/languages/csharp';
import diff from 'highlight.js/lib/languages/diff';
import go from 'highlight.js/lib/languages/go';
import ini from 'highlight.js/lib/languages/ini';
import java from 'highlight.js/lib/languages/java';
import json from 'highlight.js/lib/languages/json';
import python from 'highlight.js/lib/languages/python';
import ruby from 'highlight.js/lib/languages/ruby';
import rust from 'highlight.js/lib/languages/rust';
import typescript from 'highlight.js/lib/languages/typescript';
import xml from 'highlight.js/lib/languages/xml';
import yaml from 'highlight.js/lib/languages/yaml';
import { createLowlight } from 'lowlight';
import type { ComponentChildren } from 'preact';
import { useMemo } from 'preact/hooks';
import { CopyButton } from '../controls/basics';

const MAX_HIGHLIGHTED = 10_000;

const lowlight = createLowlight({
  bash,
  c,
  csharp,
  diff,
  go,
  ini,
  java,
  json,
  python,
  ruby,
  rust,
  typescript,
  xml,
  yaml,
});
lowlight.registerAlias({
  typescript: ['javascript', 'js', 'jsx', 'mjs', 'cjs'],
  c: ['cpp', 'c++'],
  bash: ['shell'],
});

type Highlighted = ReturnType<typeof lowlight.highlight>['children'][number];

function toNodes(node: Highlighted): ComponentChildren {
  if (node.type === 'text') return node.value;
  if (node.type !== 'element') return null;
  return <span class={[node.properties.className].flat().join(' ')}>{node.children.map(toNodes)}</span>;
}

export function CodeBlock({ code, language }: { code: string; language: string }) {
  const nodes = useMemo(
    () =>
      code.length <= MAX_HIGHLIGHTED && lowlight.registered(language)
        ? lowlight.highlight(language, code).children.map(toNodes)
        : code,
    [code, language],
  );
  return (
    <div class="code-block">
      <div class="line code-head">
        <span class="grow clip">{language}</span>
        <CopyButton text={code} label="Copy code" />
      </div>
      <Scroller>
        <pre>{nodes}</pre>
      </Scroller>
    </div>
  );
}

/** Scrolls sideways, by keyboard too. */
export function Scroller({ children }: { children: ComponentChildren }) {
  return (
    // biome-ignore lint/a11y/noNoninteractiveTabindex: a region that scrolls must take the focus
    <div class="scroller" tabIndex={0}>
      {children}
    </div>
  );
}
