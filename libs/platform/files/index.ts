/** Paths and files on this machine. Apart from `#platform`, so that the CLI can load it without the database. */
export { reasonOf } from './errors.js';
export { account, expandHome, folderFrom } from './home.js';
export { isFile, isFolder, statsOf } from './kinds.js';
export { followLinks } from './links.js';
export { replaceFile } from './replace.js';
