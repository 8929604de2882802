/** How much each signal counts. Those of files and chunks add up to log-odds: one more is e times as likely. */
export const WEIGHTS = {
  // Of the task's words, against a plain word in the body of the latest message.
  title: 3,
  identifier: 1,
  phrase: 0.5,
  // Of a file.
  text: 4,
  bestChunk: 4,
  path: 2,
  fileName: 2,
  declares: 1,
  imported: 1,
  importing: 1,
  size: 0.3,
  role: 1,
  mention: 1,
  situation: 1,
  // Of a chunk within its file.
  chunkText: 4,
  chunkName: 1,
  nearby: 0.4,
  header: 1,
  comments: 0.3,
};

export type Weights = typeof WEIGHTS;
