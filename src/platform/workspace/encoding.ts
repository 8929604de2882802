import { getBOMEncoding, legacyHookDecode } from '@exodus/bytes/encoding-lite.js';

/** UTF-8, or what the BOM says. The BOM is dropped. */
export function decodeText(bytes: Uint8Array): string {
  return legacyHookDecode(bytes);
}

/** In the encoding, and with the BOM, that `like` has. */
export async function encodeText(text: string, like: Uint8Array | undefined): Promise<Uint8Array> {
  const { default: iconv } = await import('iconv-lite');
  const marked = like && getBOMEncoding(like);
  return iconv.encode(text, marked ?? 'utf-8', { addBOM: Boolean(marked) });
}

const endsLinesWithCr = (text: string): boolean => text.includes('\r') && !text.includes('\n');

/** Lines that all end in CR alone are given with LF, so that nothing else has to know a third line end. */
export function fromCrLines(stored: string): string {
  return endsLinesWithCr(stored) ? stored.replaceAll('\r', '\n') : stored;
}

/** Undoes `fromCrLines`, for a file that now holds `stored`. */
export function toCrLines(text: string, stored: string): string {
  return endsLinesWithCr(stored) ? text.replace(/\r?\n/g, '\r') : text;
}
