/** The Windows commands that change nothing. */
import type { Program } from '../../program.js';
import { harmless } from '../common.js';

/** Script blocks given to these are judged where they stand. */
const harmlessCmdlets = `clear-host compare-object convert-path convertfrom-csv convertfrom-json convertto-csv convertto-json
  format-list format-table format-wide get-acl get-alias get-ciminstance get-command get-computerinfo get-date get-disk
  get-eventlog get-executionpolicy get-filehash get-help get-host get-itemproperty get-itempropertyvalue get-localgroup
  get-localuser get-location get-member get-module get-netadapter get-netfirewallprofile get-netfirewallrule
  get-netipaddress get-nettcpconnection get-partition get-process get-psdrive get-random get-scheduledtask get-service
  get-unique get-variable get-volume get-winevent get-wmiobject group-object join-path measure-command measure-object
  out-host out-null out-string pop-location push-location resolve-path select-object set-location set-strictmode
  sort-object split-path start-sleep test-path where-object write-debug write-error write-host write-verbose
  write-warning tasklist systeminfo`;

const harmlessInCmd =
  'cd chdir cls dir endlocal exit goto pause popd pushd setlocal shift timeout title tree ver vol where';

export const harmlessPrograms: readonly Program[] = [
  harmless(harmlessCmdlets),
  harmless(harmlessInCmd, ['cmd']),
  harmless('whoami hostname', ['cmd', 'powershell']),
  // Without a block it calls the method that it names, as in `ForEach-Object Delete`.
  { names: 'foreach-object', readOnly: ({ args }) => args.every(({ text }) => /^[{-]/.test(text)) },
];
