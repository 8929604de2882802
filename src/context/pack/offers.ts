import { CHARS_PER_TOKEN } from '../budget/tokens';
import type { Piece } from '../rank/pieces';
import type { Ranking } from '../rank/rank';
import type { RankedFile } from '../rank/ranked-file';

/** A part of a file, and the chance that the task needs it for each token that it takes. */
export interface Offer extends Pick<Piece, 'from' | 'to' | 'chars'> {
  file: RankedFile;
  worth: number;
}

const MOST_FILES = 40;
/** A file this short is shown whole or not at all. */
const SHORT_FILE_CHARS = 4000;
/** What each piece costs beside its text: a header, and the reader's attention. */
const HEADER_TOKENS = 50;
/** Below this, a piece is noise, even if there is room for it. */
const LEAST_WORTH = 5e-7;
const POINTED_AT_CHANCE = 0.15;

/** The pieces of the ranked files, the most worthwhile first. */
export function makeOffers(ranking: Ranking, textOf: (path: string) => string | undefined): Offer[] {
  const files = ranking.files.filter((file, at) => at < MOST_FILES || file.pointedAt);
  const odds = files.map(({ score }) => Math.exp(score - (files[0]?.score ?? 0)));
  const total = odds.reduce((sum, value) => sum + value, 0);
  return files
    .flatMap((file, at) => {
      const text = textOf(file.path);
      if (text === undefined) return [];
      const chance = Math.max((odds[at] ?? 0) / total, file.pointedAt ? POINTED_AT_CHANCE : 0);
      const pieces = ranking.piecesOf(file.path, text);
      const whole = { from: 0, to: pieces.at(-1)?.to ?? 0, chars: text.length, share: 1 };
      return (text.length <= SHORT_FILE_CHARS ? [whole] : pieces).map((piece) => ({
        ...piece,
        file,
        worth: (chance * piece.share) / estimate(piece),
      }));
    })
    .filter((offer) => offer.worth >= LEAST_WORTH)
    .sort((a, b) => b.worth - a.worth);
}

const estimate = ({ chars }: { chars: number }) => chars / CHARS_PER_TOKEN + HEADER_TOKENS;

/** The files that would get into `tokens`, by a generous guess. Only these are worth reading and masking. */
export function shortlist(offers: Offer[], tokens: number): Set<RankedFile> {
  const files = new Set<RankedFile>();
  let left = 1.1 * tokens;
  for (const offer of offers) {
    if (left <= 0) break;
    if (estimate(offer) > tokens) continue;
    files.add(offer.file);
    left -= estimate(offer);
  }
  return files;
}
