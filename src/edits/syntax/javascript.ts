import type { ParseError, ParserPlugin } from '@babel/parser';
import type { Program } from '@babel/types';
import type { SyntaxFault } from './syntax-fault';

/** Babel reads these, where a tree-sitter grammar lags behind the language and lets much through. */
export const isJavaScript = (path: string): boolean => /\.([cm]?[jt]s|[jt]sx)$/i.test(path);
export const isTypeScript = (path: string): boolean => /\.([cm]?ts|tsx)$/i.test(path);
export const isDeclarationFile = (path: string): boolean => /\.d(\.\w+)?\.[cm]?ts$/i.test(path);
export const isFlow = (text: string, path: string): boolean =>
  !isTypeScript(path) && /^\W*@(no)?flow\b/m.test(text);

const PROPOSALS: ParserPlugin[] = [
  'decorators',
  'decoratorAutoAccessors',
  'deferredImportEvaluation',
  'deprecatedImportAssert',
  'exportDefaultFrom',
  'sourcePhaseImports',
  'v8intrinsic',
];
/** What a compiler or its settings may allow. */
const TOLERATED =
  /^(Strict|UnsupportedParameterDecorator|Decorator|DeclareClassFieldHasInitializer|InitializerNotAllowedInAmbientContext|ConstInitiailizer|ImportOutsideModule)/;

export interface ParsedScript {
  /** Absent where the parser gave up. */
  program?: Program;
  faults: SyntaxFault[];
}

const faultOf = ({ loc, message }: ParseError): SyntaxFault => ({
  line: loc.line,
  reason: message.replace(/ \(\d+:\d+\)$/, ''),
});

function dialectOf(path: string, text: string): ParserPlugin[] {
  if (!isTypeScript(path)) return isFlow(text, path) ? ['jsx', ['flow', { all: true }]] : ['jsx'];
  const typescript: ParserPlugin = ['typescript', { dts: isDeclarationFile(path) }];
  return /x$/i.test(path) ? [typescript, 'jsx'] : [typescript];
}

export async function parseScript(text: string, path: string): Promise<ParsedScript> {
  const { parse } = await import('@babel/parser');
  try {
    const { program, errors } = parse(text, {
      sourceType: 'unambiguous',
      plugins: [...PROPOSALS, ...dialectOf(path, text)],
      errorRecovery: true,
      attachComment: false,
      allowAwaitOutsideFunction: true,
      allowReturnOutsideFunction: true,
      allowNewTargetOutsideFunction: true,
      allowUndeclaredExports: true,
    });
    return {
      program,
      faults: (errors ?? []).filter(({ reasonCode }) => !TOLERATED.test(reasonCode)).map(faultOf),
    };
  } catch (error) {
    if (error instanceof SyntaxError && 'loc' in error) return { faults: [faultOf(error as ParseError)] };
    // The depth of the stack is the parser's limit, and no fault of the file's.
    if (error instanceof RangeError) return { faults: [] };
    throw error;
  }
}

export async function javaScriptFaults(text: string, path: string): Promise<SyntaxFault[]> {
  // Flow's syntax has grown past what Babel reads.
  return isFlow(text, path) ? [] : (await parseScript(text, path)).faults;
}
