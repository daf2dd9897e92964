/** Which host folders a container may be given. */
import type { Sourced } from '../../policy-spec.js';
import type { Hit } from '../../rule.js';
import { protectionsOf } from '../paths/classify.js';
import { foldPath, fromHome, isAbsolute, normalisePath } from '../paths/path.js';
import { rules } from '../rules.js';

/** Letter case counts, except on a Windows drive: a list that allows must be narrow. */
const comparable = (path: string): string => (path[1] === ':' ? path.toLowerCase() : path);

export function isAllowedMount(normalised: string, allowed: readonly string[]): boolean {
  const path = `${comparable(normalised)}/`;
  return allowed.some((folder) => path.startsWith(`${comparable(normalisePath(folder.trim()))}/`));
}

/** A path that is not `known` holds a variable or a wildcard, and could be anywhere. */
export function judgeMount(path: string, known: boolean, allowed: Sourced<readonly string[]>): Hit[] {
  if (known && isAllowedMount(path, allowed.value)) return [];
  const reason =
    known && isAbsolute(path)
      ? `Mounts ${path}, which is outside the folders that the policy lets containers have.`
      : `Mounts ${path}, which cannot be shown to lie in a folder that the policy lets containers have.`;
  return [{ rule: rules.mount, reason, text: path, source: allowed.source }];
}

const systemTree =
  /^(?:\/(?:etc|boot|bin|sbin|lib|lib32|lib64|dev|proc|sys|run|system|library)|\/usr\/(?:s?bin|lib\w*)|\/var\/(?:run|spool|lib\/(?:docker|containerd|kubelet))|[a-z]:\/(?:windows|program files[^/]*|programdata))(?:\/|$)/;
const systemFolder = /^(?:\/|\/(?:usr|usr\/local|var|var\/lib|var\/log|home|users|private)|[a-z]:\/(?:users)?)$/;

/** Why the folder may not be listed in `allowed_mounts`, if it may not. */
export function checkMount(written: string): string | undefined {
  const path = normalisePath(written.trim());
  const folded = foldPath(path);
  const remedy = 'list only the project folders that agents need';
  if (!isAbsolute(path)) return `"${written}" is not an absolute path; start it with / or ~/`;
  if (/[*?]/.test(path)) return `"${written}" has a wildcard; name the folder, which covers all that is under it`;
  if (/[:,]/.test(path.slice(2))) return `"${written}" holds ":" or ","; name only the folder on the host`;
  if (systemTree.test(folded) || systemFolder.test(folded)) {
    return `"${written}" is a system folder, and mounting it would undo the container; ${remedy}`;
  }
  if (fromHome(folded) === '~') return `"${written}" is a whole home folder, with its keys and tokens; ${remedy}`;
  if (
    folded.endsWith('/docker.sock') ||
    protectionsOf(path, false, { recursive: true }).some(({ ruleset }) => !ruleset)
  ) {
    return `"${written}" gives access to credentials or to the host; ${remedy}`;
  }
  return undefined;
}
