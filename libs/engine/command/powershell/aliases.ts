/** PowerShell's built-in aliases, for the cmdlets that a rule or the list of read-only commands knows. */

const cmdlets: Readonly<Record<string, string>> = {
  'add-content': 'ac',
  'clear-content': 'clc',
  'clear-host': 'cls clear',
  'compare-object': 'compare',
  'copy-item': 'copy cp cpi',
  'foreach-object': '% foreach',
  'format-list': 'fl',
  'format-table': 'ft',
  'get-childitem': 'dir gci ls',
  'get-ciminstance': 'gcim',
  'get-command': 'gcm',
  'get-content': 'cat gc type',
  'get-help': 'help man',
  'get-item': 'gi',
  'get-itemproperty': 'gp',
  'get-location': 'gl pwd',
  'get-member': 'gm',
  'get-process': 'gps ps',
  'get-service': 'gsv',
  'get-wmiobject': 'gwmi',
  'group-object': 'group',
  'import-csv': 'ipcsv',
  'import-module': 'ipmo',
  'invoke-command': 'icm',
  'invoke-expression': 'iex',
  'invoke-item': 'ii',
  'invoke-restmethod': 'irm',
  'invoke-webrequest': 'iwr',
  'measure-object': 'measure',
  'move-item': 'mi move mv',
  'new-item': 'ni md mkdir',
  'pop-location': 'popd',
  'push-location': 'pushd',
  'remove-ciminstance': 'rcim',
  'remove-item': 'del erase rd ri rm rmdir',
  'remove-itemproperty': 'rp',
  'remove-wmiobject': 'rwmi',
  'rename-item': 'ren rni',
  'resolve-path': 'rvpa',
  'select-object': 'select',
  'select-string': 'sls',
  'set-alias': 'sal nal new-alias',
  'set-item': 'si',
  'set-itemproperty': 'sp',
  'set-location': 'cd chdir sl',
  'set-variable': 'set sv nv new-variable',
  'sort-object': 'sort',
  'start-process': 'saps start',
  'start-sleep': 'sleep',
  'stop-process': 'kill spps',
  'stop-service': 'spsv',
  'tee-object': 'tee',
  'where-object': '? where',
  'write-output': 'echo write',
};

let aliases: Map<string, string> | undefined;

/** The cmdlet that a lower-case name stands for. Some names mean a cmdlet or a program, by the platform. */
export function cmdletFor(name: string, args: readonly string[]): string | undefined {
  aliases ??= new Map(
    Object.entries(cmdlets).flatMap(([cmdlet, names]) => names.split(' ').map((alias) => [alias, cmdlet] as const)),
  );
  if (name === 'curl' || name === 'wget')
    return args.some((arg) => webParameter.test(arg)) ? 'invoke-webrequest' : undefined;
  if (name === 'sc') return serviceVerb.test(args[0] ?? '') ? undefined : 'set-content';
  if (name === 'rm' || name === 'kill') return args.some((arg) => unixOption.test(arg)) ? undefined : aliases.get(name);
  return aliases.get(name);
}

const webParameter = /^-(?:uri|outf\w*|useb\w*|method|body|infile|headers)$/i;
const serviceVerb = /^(?:stop|start|delete|config|create|query\w*|qc|pause|\\\\.*)$/i;
const unixOption = /^-(?:[rRfv]{2,3}|-[\w-]+|\d+|KILL|TERM)$/;
