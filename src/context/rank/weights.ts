/** How much each signal counts. Those of files and chunks add up to log-odds: one more is e times as likely. */
export const WEIGHTS = {
  // Of the task's terms, against a plain word in the body of the latest message.
  title: 3,
  joined: 0.4,
  phrase: 0.25,
  // Of a file.
  text: 1.8,
  code: 2.7,
  phrases: 1.3,
  bestChunk: 1.2,
  path: 1.8,
  fileName: 1,
  folder: 0.6,
  placeOfAddition: 0.6,
  declares: 0.4,
  imported: 1,
  importing: 0.8,
  wordLists: 3,
  logic: 0.27,
  role: 1,
  mention: 0.7,
  // Of a chunk within its file.
  chunkText: 2.2,
  chunkName: 0.3,
  sameFunction: 1.3,
  nearby: 0.9,
  header: 0.7,
  branches: 0.7,
  comments: 1.3,
};

export type Weights = typeof WEIGHTS;
