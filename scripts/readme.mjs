const LOCAL_IMAGE = /!\[[^\]]*\]\((?!https:)[^)]*\)\s*/g;
const LOCAL_LINK = /\[([^\]]*)\]\((?![a-z]+:|#)([^)#]*)[^)]*\)/g;

/** An extension's page shows only images and links on the web, so a link to a file becomes its path. */
export function readmeForVsix(readme) {
  const text = readme.replace(LOCAL_IMAGE, '').replace(LOCAL_LINK, '$1 (`$2`)');
  return `${text.trimEnd()}\n\nThe \`docs\` folder comes with FreeCode's source.\n`;
}
