export const FROZEN = [];
