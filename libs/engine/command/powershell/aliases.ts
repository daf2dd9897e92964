/** PowerShell's built-in aliases, for the cmdlets that a rule or the list of read-only commands knows. */
import { nameMap } from '../name-lists.js';

const aliases = nameMap({
  ac: 'add-content',
  clc: 'clear-content',
  'cls clear': 'clear-host',
  compare: 'compare-object',
  'copy cp cpi': 'copy-item',
  '% foreach': 'foreach-object',
  fl: 'format-list',
  ft: 'format-table',
  'dir gci ls': 'get-childitem',
  gcim: 'get-ciminstance',
  gcm: 'get-command',
  'cat gc type': 'get-content',
  'help man': 'get-help',
  gi: 'get-item',
  gp: 'get-itemproperty',
  'gl pwd': 'get-location',
  gm: 'get-member',
  'gps ps': 'get-process',
  gsv: 'get-service',
  gwmi: 'get-wmiobject',
  group: 'group-object',
  ipcsv: 'import-csv',
  ipmo: 'import-module',
  icm: 'invoke-command',
  iex: 'invoke-expression',
  ii: 'invoke-item',
  irm: 'invoke-restmethod',
  iwr: 'invoke-webrequest',
  measure: 'measure-object',
  'mi move mv': 'move-item',
  'ni md mkdir': 'new-item',
  popd: 'pop-location',
  pushd: 'push-location',
  rcim: 'remove-ciminstance',
  'del erase rd ri rm rmdir': 'remove-item',
  rp: 'remove-itemproperty',
  rwmi: 'remove-wmiobject',
  'ren rni': 'rename-item',
  rvpa: 'resolve-path',
  select: 'select-object',
  sls: 'select-string',
  'sal nal new-alias': 'set-alias',
  si: 'set-item',
  sp: 'set-itemproperty',
  'cd chdir sl': 'set-location',
  'set sv nv new-variable': 'set-variable',
  sort: 'sort-object',
  'saps start': 'start-process',
  sleep: 'start-sleep',
  'kill spps': 'stop-process',
  spsv: 'stop-service',
  tee: 'tee-object',
  '? where': 'where-object',
  'echo write': 'write-output',
});

/** The cmdlet that a lower-case name stands for. Some names mean a cmdlet or a program, by the platform. */
export function cmdletFor(name: string, args: readonly string[]): string | undefined {
  if (name === 'curl' || name === 'wget')
    return args.some((arg) => webParameter.test(arg)) ? 'invoke-webrequest' : undefined;
  if (name === 'sc') return serviceVerb.test(args[0] ?? '') ? undefined : 'set-content';
  if (name === 'rm' || name === 'kill') return args.some((arg) => unixOption.test(arg)) ? undefined : aliases.get(name);
  return aliases.get(name);
}

const webParameter = /^-(?:uri|outf\w*|useb\w*|method|body|infile|headers)$/i;
const serviceVerb = /^(?:stop|start|delete|config|create|query\w*|qc|pause|\\\\.*)$/i;
const unixOption = /^-(?:[rRfv]{2,3}|-[\w-]+|\d+|KILL|TERM)$/;
