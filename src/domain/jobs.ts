// What kind of job the user's words ask for, as far as that decides what a prompt shows. They are read as English.

/** A job is asked for at the start. Further down, a report quotes and tells. */
const OPENING_CHARS = 400;
const BRIEF_CHARS = 700;

export const openingOf = (goal: string): string =>
  goal.replace(/```[\s\S]*?(?:```|$)/g, ' ').slice(0, OPENING_CHARS);

export const isBrief = (goal: string): boolean => goal.length <= BRIEF_CHARS;

/** What a request names is all that it is about. A report, which shows code of its own, may name anything. */
export const isRequest = (goal: string): boolean => isBrief(goal) && !goal.includes('```');

const anyOf = (...patterns: string[]) => new RegExp(patterns.join('|'), 'i');
const says = (pattern: RegExp) => (goal: string) => pattern.test(openingOf(goal));

const LOOKS =
  '(?:code.)?review|look (?:over|at|through)|go (?:over|through)|(?:double.|sanity.)?check|audit|critique|proofread|inspect|summari[sz]e|explain|describe|(?:feedback|thoughts|opinions?|comments) (?:on|about)|think (?:of|about)|(?:wrong|bugs?|problems?|issues?|mistakes?|risky) (?:with|in)';
/** Not "the diff view" or "the branch logic". */
const WORK = String.raw`(?:diff|changes|edits|branch|pr|pull request|commits?|patch|work(?:ing tree)?)(?= *(?:$|[^\w\s-]|\n)| (?:i|we|so|before|for|and|in|on|to|against|since|that|please|from|of|with|made|look|ok|vs)\b)`;
/** A sentence or a clause that begins with an order to change something. */
const ORDERS_EDITS =
  /(?:^|[.,;:!?]\s|\b(?:and|then|please|you) )(?:fix|correct|repair|apply|improve|clean|make|address|update|rewrite|add|change|remove|delete|write|create|implement|rename|move|refactor|revert|undo|commit)\b(?! [\da-f]{7})/i;

export const asksForReview = says(
  anyOf(
    String.raw`\b(?:${LOOKS}) (?:(?:all|of|my|our|the|these|this) )+(?:[\w/.-]+ ){0,2}${WORK}`,
    String.raw`\b(?:${LOOKS}) (?:(?:uncommitted|staged|unstaged|local|pending|recent|last|latest) )*${WORK}`,
    String.raw`\breview (?:staged|unstaged|uncommitted|branch|commit)\b`,
    String.raw`\b(?:my|our|this|these|the|a|some) (?:\w+ )?(?:diff|changes|edits|branch|pr|pull request|commits?|patch)\b[\s\S]{0,160}\b(?:review (?:it|them|this|these)|look (?:it|them) over)\b`,
    String.raw`\bwhat (?:did i|have i|i(?:.ve| have)?) (?:just )?(?:change|stage|edit)`,
    String.raw`\b(?:before i|ready to|ok(?:ay)? to|safe to|good to) (?:commit|push|merge)\b`,
    String.raw`^\W*(?:please )?(?:do a )?(?:code )?review(?: please)?\W*$`,
  ),
);

/** "Review the parser" may be about what has changed in it, and "test my changes" needs to know them. */
export const mayAskForReview = says(
  anyOf(
    String.raw`^\W*(?:please |can you |could you )?(?:code.)?review\b`,
    String.raw`\b(?:my|our|these|the (?:current|uncommitted|staged)) (?:\w+ )?${WORK}`,
    String.raw`\b(?:did i|have i|i(?:.ve| have| just)+) (?:br[eo]|change|edit|miss|mess)`,
  ),
);

/** A review whose answer is its findings, and no edit. */
export const asksOnlyForReview = (goal: string): boolean =>
  isBrief(goal) && (asksForReview(goal) || /^\W*review\b/i.test(goal)) && !ORDERS_EDITS.test(goal);

export const asksAboutConflicts = says(/\b(?:conflict|merg|rebas|cherry.?pick|resolv|unmerged|stash)/i);

const USES = 'callers?|call[ -]?sites?|calls?|usages?|uses?|users|references?|occurrences?|places?';

export const asksForEveryUse = says(
  anyOf(
    String.raw`\b(?:every|all|each|update|fix|adjust|adapt|migrate|find|list) (?:(?:of|the|its|their|existing|other) )*(?:\S+ )?(?:${USES})\b`,
    String.raw`\b(?:callers|call[ -]?sites|everywhere|wherever|throughout)\b`,
    String.raw`\b(?:who|what) (?:calls|uses)\b|\bwhere (?:is|are|do we) .{1,60}\b(?:used?|called|call)\b`,
    String.raw`\b(?:change|update) (?:the )?signature\b|\bacross the (?:whole )?(?:code|project|repo)`,
    String.raw`\b(?:add|remove|drop|swap|reorder)\b.{0,40}\b(?:required|first|second|last|positional) (?:\S+ )?(?:param|arg)`,
  ),
);

export const asksForLikeness = says(
  anyOf(
    String.raw`\b(?:like|as|with|to|match(?:ing|es)?|follow(?:ing)?|mirror(?:ing)?) (?:all )?(?:the |our )?(?:others?|existing|rest)\b`,
    String.raw`\b(?:same|similar) (?:way|style|pattern|shape|structure|conventions?)\b`,
    String.raw`\b(?:add|create|write|implement|make|need|want)\b.{0,120}\b(?:similar to|analogous to|modell?ed (?:on|after)|based on|(?<!would |.d )like|alongside|next to)\b`,
    String.raw`\b(?:add|create|write|implement) (?:another|one more|a new)\b`,
  ),
);

const QUESTION =
  /(?:^\W*|[.!] (?=[^.]*\?))(?:(?:please|can you|could you) )?(?:what|where|which|who|why|how|is|are|does|do(?= (?:we|i|you)\b)|explain|describe|summari[sz]e|tell me|show me|walk me|give me an? (?:\w+ )?(?:overview|tour|summary))\b/i;
const WANTS_WORK = /\b(?:fix|fail\w*|crash\w*|broken?|wrong|bugs?|should|instead|expected)\b(?! i\b)/i;

/** The answer is prose. "Why does it crash?" is not such a question: a fix may follow. */
export const asksQuestion = (goal: string): boolean =>
  isBrief(goal) && QUESTION.test(goal) && !WANTS_WORK.test(goal) && !ORDERS_EDITS.test(goal);

export const asksAboutProject = says(
  anyOf(
    String.raw`\b(?:this|the) (?:whole )?(?:project|repo|repository|code ?base|app|application|package|library|tool|crate)\b`,
    String.raw`\b(?:architecture|overview|tour|entry ?points?|get(?:ting)? started|organi[sz]ed|structured|laid out)\b`,
    String.raw`\bhow (?:do|can) i (?:run|build|install|start|test)\b|\bwhere (?:do|should) i (?:start|begin)\b`,
  ),
);
