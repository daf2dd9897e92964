/** Logs, shell history, print queues and queued jobs. */
import type { Table } from '../row.js';

export const logsAndJobs: Table = {
  journalctl: { 'data.logs': '--vacuum-*', complete: true },
  dmesg: { 'data.logs': '-C|--clear|-c|--read-clear' },
  history: { 'data.logs': '-c|-d' },
  logrotate: { 'data.logs': '-f|--force', except: '-d|--debug' },
  lastlog: { 'data.logs': '-C|--clear|-S|--set' },
  log: { 'data.logs': 'erase', 'system-config.setting': 'config --mode|--reset' },
  'abrt-cli abrt': { 'data.logs': 'rm|remove' },
  atuin: {
    'data.logs': 'search --delete|--delete-it-all, history prune|dedup, store purge',
    'access.account': 'account delete',
    'credentials.secret-store': 'key',
  },

  atrm: { 'system-config.scheduled-task': '*' },
  at: { 'system-config.scheduled-task': '-r|-d|/delete' },
  'fcrontab incrontab': { 'system-config.crontab': '-r|--remove|-e|--edit, * !-l|--list' },
  whenever: { 'system-config.crontab': '-w|--write-crontab|-i|--update-crontab|-c|--clear-crontab' },
  lprm: { 'data.queue': '...' },
  cancel: { 'data.queue': '...' },
  lpadmin: { 'system-config.setting': '-x|-p|-d' },
  'cupsdisable cupsreject': { 'service.stop': '*' },
  cupsctl: { 'system-config.setting': '*=*, --share-printers|--remote-*|--user-cancel-any' },
  lpc: { 'service.stop': 'abort|disable|down|stop', 'data.queue': 'clean' },
  pueue: { 'process.end-sessions': 'reset, kill -a|--all', complete: true },
};
