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
