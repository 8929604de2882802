import { type Grammar, type SyntaxNode, withSyntaxTree } from '../../platform/syntax';

/** One use of a name as code: not in a string or a comment, and not part of a longer name. */
export interface Identifier {
  offset: number;
  /** A `member` is a property, method or key; a `shorthand` is both, as in JavaScript's `{ name }`. */
  role: 'plain' | 'member' | 'shorthand';
  declares: boolean;
  /** Inside a function. */
  local: boolean;
  /** The module of the import that it stands in, or that it is reached through. */
  module?: string;
  /** Part of what a CommonJS module exports. */
  exported: boolean;
}

const NAME_TYPE = /identifier|^(name|constant|variable_name|word)/;
const DECLARATION =
  /declarat|definition|_item$|_spec$|signature|parameter|^(method|class|module|assignment|function_expression)$/;
const FUNCTION = /function|method|lambda/;

export function findIdentifiers(grammar: Grammar, text: string, name: string): Promise<Identifier[]> {
  return withSyntaxTree(grammar, text, (root) => {
    const found: Identifier[] = [];
    for (let offset = text.indexOf(name); offset >= 0; offset = text.indexOf(name, offset + 1)) {
      const node = root.namedDescendantForIndex(offset, offset + name.length);
      if (!node || node.endIndex - node.startIndex !== name.length || !NAME_TYPE.test(node.type)) continue;
      if (node.type !== 'word' || /command_name|function_definition/.test(node.parent?.type ?? '')) {
        found.push(describe(node, text));
      }
    }
    return found;
  });
}

function describe(node: SyntaxNode, text: string): Identifier {
  const ancestors: SyntaxNode[] = [];
  for (let above = node.parent; above; above = above.parent) ancestors.push(above);
  const [parent] = ancestors;
  const is = (...fields: string[]) =>
    fields.some((field) => parent?.childForFieldName(field)?.id === node.id);
  const declares =
    DECLARATION.test(parent?.type ?? '') &&
    (is('name', 'left', 'pattern', 'declarator', 'property') || /parameters$/.test(parent?.type ?? ''));
  const scope = ancestors
    .slice(1)
    .find((above) => FUNCTION.test(above.type) || above.type === 'class_definition');
  const isMember =
    node.type === 'property_identifier' ||
    is('attribute') ||
    (parent?.type === 'keyword_argument' && is('name')) ||
    (declares && scope?.type === 'class_definition');
  const owner = isMember ? parent?.childForFieldName('object')?.text : undefined;
  const assigned = ancestors[1]?.type === 'pair' || parent?.type === 'pair' ? ancestors[2] : ancestors[1];
  return {
    offset: node.startIndex,
    role: node.type.startsWith('shorthand') ? 'shorthand' : isMember ? 'member' : 'plain',
    declares,
    local: scope !== undefined && scope.type !== 'class_definition',
    module: owner === undefined ? importedFrom(ancestors) : moduleBoundTo(owner, text),
    exported: /^(module\.)?exports$/.test(owner ?? assigned?.childForFieldName('left')?.text ?? ''),
  };
}

function importedFrom(ancestors: SyntaxNode[]): string | undefined {
  for (const above of ancestors.slice(0, 4)) {
    const source = above.childForFieldName('source') ?? above.childForFieldName('module_name');
    if (source) return source.text.replace(/['"]/g, '');
    if (above.type === 'variable_declarator') return requiredBy(above.childForFieldName('value')?.text ?? '');
  }
  return undefined;
}

function requiredBy(code: string): string | undefined {
  return /^(?:require|await import)\(['"]([^'"]+)['"]\)(\.\w+)?$/.exec(code)?.[1];
}

/** The module that `owner` stands for in `owner.name`. */
function moduleBoundTo(owner: string, text: string): string | undefined {
  if (!/^[\w.]+$/.test(owner)) return requiredBy(owner);
  const name = owner.replaceAll('.', '\\.');
  const forms = [
    `import (?:\\* as )?${name} from ['"]([^'"]+)`,
    `\\b${name} = (?:require|await import)\\(['"]([^'"]+)`,
    `\\b([\\w.]+) as ${name}\\b`,
    `^[ \\t]*(?:from [\\w.]+ )?import (?:[\\w.]+, )*(${name})[ \\t]*(?:,|#|\\r?$)`,
  ];
  return forms.map((form) => new RegExp(form, 'm').exec(text)?.[1]).find(Boolean);
}
