/** The script that a host starts in the place of `gatehouse`. It clears the environment before Node can read it. */
import { shellJoin, shellQuote } from '#engine/shell-quote';
import { failureReason } from '../calls/failure.js';
import { hosts } from '../hosts.js';
import { inheritedNames } from './environment.js';
import { certificatesName, pinName, type Platform } from './places.js';

/** Absolute paths, on the machine that runs the hook. */
export interface Programs {
  readonly node: string;
  readonly gatehouse: string;
}

const heading = 'Starts the pinned hook. "gatehouse hook install --managed" writes this file.';
const missing = failureReason('Node or Gatehouse is not where it was when an administrator pinned the hook.');
/** Or else a package that is optional and absent would be looked for in the home folder. */
const nodeOptions = '--no-global-search-paths';

/** With `-p`, bash reads no `BASH_ENV` and takes no functions or options from the environment. */
const forBash = ({ node, gatehouse }: Programs): string => `#!/bin/bash -p
# ${heading}
node=${shellQuote(node)}
gatehouse=${shellQuote(gatehouse)}
here=\${0%/*}
if [[ ! -x $node || ! -r $gatehouse ]]; then
  echo ${shellJoin([missing])} >&2
  exit 2
fi
kept=()
for name in ${inheritedNames(hosts).join(' ')}; do
  [[ \${!name} ]] && kept+=("$name=\${!name}")
done
[[ -e $here/${certificatesName} ]] && kept+=("NODE_EXTRA_CA_CERTS=$here/${certificatesName}")
exec /usr/bin/env -i "\${kept[@]}" "$node" ${nodeOptions} "$gatehouse" "$@" --pin "$here/${pinName}"
`;

/** cmd.exe cannot list variables without starting another shell, so it clears by name those that act as Node starts. */
const readAtStart = `NODE_OPTIONS NODE_PATH NODE_EXTRA_CA_CERTS NODE_TLS_REJECT_UNAUTHORIZED NODE_USE_ENV_PROXY NODE_USE_SYSTEM_CA
  NODE_COMPILE_CACHE NODE_V8_COVERAGE NODE_ICU_DATA NODE_DEBUG NODE_DEBUG_NATIVE NODE_CHANNEL_FD NODE_UNIQUE_ID NODE_PRESERVE_SYMLINKS
  NODE_REDIRECT_WARNINGS OPENSSL_CONF OPENSSL_MODULES OPENSSL_ENGINES SSL_CERT_FILE SSL_CERT_DIR`;

function forCmd(programs: Programs): string {
  const [node, gatehouse] = [programs.node, programs.gatehouse].map((path) => `"${path.replaceAll('%', '%%')}"`);
  return `@echo off
rem ${heading}
setlocal EnableExtensions DisableDelayedExpansion
for %%v in (${readAtStart.replace(/\s+/g, ' ')}) do set "%%v="
set "SystemRoot=C:\\Windows"
set "PATH=C:\\Windows\\System32"
if exist "%~dp0${certificatesName}" set "NODE_EXTRA_CA_CERTS=%~dp0${certificatesName}"
${node} ${nodeOptions} ${gatehouse} %* --pin "%~dp0${pinName}" || exit /b 2
`.replaceAll('\n', '\r\n');
}

export const startScript = (platform: Platform, programs: Programs): string =>
  platform === 'windows' ? forCmd(programs) : forBash(programs);

/** Node and Gatehouse, as a script names them. */
export function programsIn(script: string): string[] {
  const onWindows = new RegExp(`^"(.+)" ${nodeOptions} "(.+?)" `, 'm').exec(script)?.slice(1);
  const assigned = [...script.matchAll(/^(?:node|gatehouse)=('?)(.+)\1$/gm)].map(([, , path = '']) => path);
  return onWindows?.map((path) => path.replaceAll('%%', '%')) ?? assigned.map((path) => path.replaceAll(`'"'"'`, "'"));
}
