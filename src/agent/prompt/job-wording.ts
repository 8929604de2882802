// What a prompt says about the material of a job.

export const JOBS = {
  diff: (title: string, files: string) =>
    `The diff of ${title}, in ${files}. "+12|" is added line 12, "-|" is a removed line, and "12|" is unchanged.`,
  noDiff: (title: string) => `There is nothing in ${title || 'that range'}.`,
  review:
    'In a review, report real faults first: wrong behaviour, security, lost data, missing tests. Begin each finding with its path:line. If you find none, say so. Change nothing unless you are asked to.',
  diffLeftOut: (paths: string) =>
    `There was no room for the changes to ${paths}. Ask for them with git_diff and a path, or say that you did not see them.`,
  sides: (operation: string, ours: string, theirs: string) =>
    `A ${operation} is in progress. Ours is HEAD (${ours}), and theirs is ${theirs}.`,
  resolve: 'Replace each marked block in the code with lines that keep what both sides meant.',
  finish: (operation: string) =>
    `Stage and continue only if the task asks you to finish the ${operation}: then end with the commands git add FILES and git ${operation} --continue.`,
  example: (output: string) => `The user's example was run before any change, and gave:\n${output}`,
  problems: (count: string, later: number) =>
    later > 0
      ? `${count}. Fix these now; the other ${later} come in the next round.`
      : `${count}. This is all of them.`,
};
