/** Gathers the text that a write replaces, so that an approver sees a diff. */
import { dirname } from 'node:path';
import type { Action, FileAction } from '#contract';
import { followLinks } from '#files';
import { bytesOf, onDisk, targetAt, upFrom } from './disk.js';
import { blobId } from './git/blob.js';
import type { Gathered, Inquiry } from './inquiry.js';
import { isAbsent, mostHashed, stateOf } from './own-work/file-state.js';
import type { CallStart, Expected } from './own-work/journal.js';
import type { Place } from './place.js';
import { holdsCredentials, roomBeside, sendableFile } from './sendable-file.js';

const blobsOf = (...texts: string[]): string[] => [...new Set(texts)].map((text) => blobId(Buffer.from(text)));

function expectedOf(content: string, replaces: string | undefined, path: string): Expected {
  // A patch that adds a file ends its last line.
  if (replaces === undefined) return { blobs: blobsOf(content, `${content}\n`), isWhole: true };
  const bytes = bytesOf(path, mostHashed) ?? Buffer.alloc(0);
  const text = bytes.toString();
  // A notebook's text is not its cells', and a host fits an edit to the file's line ends.
  const isLiteral = !path.endsWith('.ipynb') && !text.includes('\r\n');
  const parts = replaces ? text.split(replaces) : [text];
  const mayReplaceAll = parts.length > 1 && parts.length * content.length <= mostHashed;
  return {
    blobs: blobsOf(
      text.replace(replaces, () => content),
      ...(mayReplaceAll ? [parts.join(content)] : []),
    ),
    isWhole: false,
    size: isLiteral ? bytes.length + Buffer.byteLength(content) - Buffer.byteLength(replaces) : undefined,
  };
}

function startOf({ content, replaces }: FileAction, path: string): CallStart {
  if (content === undefined) return {};
  const state = stateOf(path);
  const expected = expectedOf(content, replaces, path);
  // A patch that moves a file edits one that is not there yet, and what it brings may be anybody's.
  return { named: { [path]: state }, expected: { [path]: state ? expected : { ...expected, isWhole: true } } };
}

/** A file in a folder that a variable has moved is known for credentials only by another of its call's actions. */
const namesCredentials = (actions: readonly Action[]): boolean =>
  actions.some((other) => other.kind === 'file' && other.path.startsWith('~') && holdsCredentials(other.path));

/** The outermost of the folders that a file tool would make on its way. */
function createdFolder(path: string, place: Place): string | undefined {
  return isAbsent(dirname(path)) && targetAt(place.folder) ? upFrom(dirname(path)).findLast(isAbsent) : undefined;
}

export function gather({ place, sendsFiles, until }: Inquiry, action: FileAction, all: readonly Action[]): Gathered {
  const path = onDisk(action.real_path ?? action.path, place.folder);
  if (!path) return {};
  const isWanted =
    sendsFiles &&
    action.content !== undefined &&
    Date.now() < until &&
    !holdsCredentials(action.path) &&
    !namesCredentials(all);
  const content = isWanted ? sendableFile(path, roomBeside(action))?.content : undefined;
  // Without its text, the approver still learns that there is a file to lose.
  const present = content === undefined || content.includes('\0') ? targetAt(path)?.isFile() && {} : { content };
  const created = createdFolder(path, place);
  return {
    files: present && sendsFiles ? { [action.path]: present } : undefined,
    context: created ? { absent: [created] } : undefined,
    start: async () => startOf(action, followLinks(path)),
  };
}
