/** Settings of the whole machine: power, processors, time, language and name. */
import type { Table } from '../row.js';

export const settings: Table = {
  [`pm-suspend pm-hibernate pm-suspend-hybrid zzz s2ram s2disk s2both hibernate acpiconf cpufreq-set`]: {
    'system-config.power': '...',
  },
  rtcwake: { 'system-config.power': '!-m|--mode=show|no|disable|on !-n|--list-modes' },
  cpupower: { 'system-config.power': 'frequency-set|idle-set|set' },
  'auto-cpufreq': { 'system-config.power': '--install|--remove|--force|--turbo' },
  tlp: { 'system-config.power': 'start|ac|bat|setcharge|fullcharge|discharge|recalibrate' },
  'tuned-adm': { 'system-config.power': 'profile *, off|auto_profile' },
  powertop: { 'system-config.power': '--auto-tune|-c|--calibrate' },
  'x86_energy_perf_policy undervolt ryzenadj': { 'system-config.power': '* !-r|--read|-i|--info' },
  chcpu: { 'system-config.setting': '-d|--disable|-e|--enable|-g|--deconfigure|-c|--configure|-p|--dispatch' },
  chmem: { 'system-config.setting': '-d|--disable|-e|--enable' },
  'nvidia-smi': {
    'system-config.power':
      '-pl|--power-limit|-pm|--persistence-mode|-lgc|--lock-gpu-clocks|-lmc|-ac|--applications-clocks',
    'system-config.setting': '-[r]|--gpu-reset|-mig|-[e]|--ecc-config|--compute-mode',
  },
  'rocm-smi': { 'system-config.power': '--set*|--gpureset' },
  'upsmon upsdrvctl': { 'system-config.power': '-c=fsd, shutdown' },
  uhubctl: { 'system-config.power': '-a|--action' },
  ctrlaltdel: { 'system-config.setting': 'hard|soft' },

  date: { 'system-config.setting': '-[s]|--set' },
  hwclock: { 'system-config.setting': '--set|-w|--systohc|-s|--hctosys|--adjust|-a|--systz' },
  ntpdate: { 'system-config.setting': '* !-q|-d' },
  'rdate sntp': { 'system-config.setting': '-s|-S' },
  chronyc: { 'system-config.setting': 'makestep|settime|add|delete|offline|allow|deny', 'service.stop': 'shutdown' },
  timedatectl: { 'system-config.setting': 'ntp-servers * *, revert' },
  'hostname domainname nisdomainname ypdomainname': { 'system-config.setting': '* !-*, -F|--file|-b|--boot' },
  hostnamectl: { 'system-config.setting': 'hostname|icon-name|chassis|deployment|location *' },
  'update-locale tzsetup setup-timezone setup-hostname': { 'system-config.setting': '...' },
  alternatives: { 'system-config.setting': '--install|--set|--config|--remove|--remove-all|--auto' },
  'update-alternatives': { 'system-config.setting': '--config|--auto|--all|--set-selections' },
  'update-java-alternatives': { 'system-config.setting': '-s|--set|-a|--auto' },
  'update-binfmts': { 'system-config.setting': '--install|--remove|--enable|--disable' },
  'cgdelete cgclear cgset': { 'system-config.setting': '...' },
  'cloud-init': { 'system-config.setting': 'clean' },
  dconf: { 'data.delete': 'reset -f', complete: true },

  i3exit: { 'system-config.power': 'shutdown|reboot|suspend|hibernate', 'process.end-sessions': 'logout' },
  'kodi-send': { 'system-config.power': '-a|--action=Reboot|Restart|Shut[dD]own|Powerdown|Suspend|Hibernate' },
  'dbus-send busctl gdbus qdbus': { 'system-config.power': '... Suspend|Hibernate|*.Suspend|*.Hibernate' },
  'system76-power': { 'system-config.setting': 'graphics integrated|hybrid|nvidia|compute' },
  nvpmodel: { 'system-config.power': '-m|--mode' },
  'adjtimex tickadj': { 'system-config.setting': '-t|--tick|-f|--frequency|-o|--offset|-s|--singleshot|-a|--adjust' },
  'yast yast2': { 'system-config.setting': '* add|delete|edit|set|enable|disable' },
  ujust: { 'system-config.setting': 'toggle-*|setup-luks-*|enroll-*|rebase-helper|powerwash' },
};
