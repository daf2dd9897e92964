/** Firewalls and intrusion blockers: any change to their rules. */
import type { Table } from '../row.js';

export const firewalls: Table = {
  [`iptables ip6tables ebtables arptables iptables-legacy ip6tables-legacy ebtables-legacy arptables-legacy
  iptables-nft ip6tables-nft ebtables-nft arptables-nft`]: {
    'network.firewall-change':
      '-A|--append|-I|--insert|-D|--delete|-R|--replace|-P|--policy|-N|--new-chain|-E|--rename-chain',
  },
  'iptables-restore ip6tables-restore ebtables-restore arptables-restore iptables-apply ip6tables-apply': {
    'network.firewall-change': '!-t|--test',
  },
  nft: {
    'network.firewall-change': 'add*|insert*|replace*|delete*|destroy*|create*|flush*|rename*, -f|--file',
    except: '-c|--check',
  },
  ufw: {
    'network.firewall-change':
      'enable|allow|deny|reject|limit|delete|insert|prepend|route|rule|default, app update|default',
    'access.protection-off': 'logging off',
  },
  'firewall-cmd firewall-offline-cmd': {
    'network.firewall-change': `--add-*|--remove-*|--set-*|--change-*|--new-*|--delete-*|--load-*,
      --panic-off|--lockdown-on|--lockdown-off|--complete-reload|--runtime-to-permanent|--passthrough`,
  },
  pfctl: { 'network.firewall-change': '-f|-e|-E|-k|-K|-X, -T=add|delete|flush|replace|kill|expire|load', except: '-n' },
  ipfw: {
    'network.firewall-change':
      'add|delete|enable, table|nat|pipe|queue * add|delete|flush|destroy|create|config, set enable|disable|move|swap',
  },
  ipf: { 'network.firewall-change': '-f|-F|-D|-E|-s', except: '-n' },
  ipnat: { 'network.firewall-change': '-f|-F|-C', except: '-n' },
  npfctl: {
    'network.firewall-off': 'stop',
    'network.firewall-flush': 'flush',
    'network.firewall-change': 'start|reload|load, rule|table * add|rem|del|flush',
  },
  ipset: { 'network.firewall-change': 'add|del|create|restore|swap|rename, -A|-D|-N|-X|-F|-R' },
  'shorewall shorewall6': {
    'network.firewall-change':
      'start|restart|reload|restore|allow|drop|reject|blacklist|add|delete|open|close|try|safe-*',
  },
  'netfilter-persistent': { 'network.firewall-change': 'save|reload|restart|start' },
  'csf apf': {
    'network.firewall-change': '-a|-d|-r|-s|-e|-f|-u|--add|--deny|--allow|--addrm|--denyrm|--restart|--remove|--temp*',
  },
  socketfilterfw: { 'network.firewall-change': '--set*|--add|--remove|--blockapp|--unblockapp' },
  'firehol fw3 fw4 awall rcsusefirewall2': {
    'network.firewall-off': 'stop|flush',
    'network.firewall-change': 'start|restart|reload|try|panic|activate|enable|disable',
  },
  ferm: { 'network.firewall-change': '* !-n|--noexec' },
  lokkit: { 'network.firewall-change': '!--list-*' },
  'ufw-docker': { 'network.firewall-change': 'allow|delete|install, service allow|delete' },
  'fail2ban-client': { 'network.firewall-change': 'set|unban|add' },
  'pve-firewall': { 'network.firewall-off': 'stop', 'network.firewall-change': 'start|restart' },
  conntrack: { 'network.firewall-change': '-D|--delete|-F|--flush|-U|--update|-I|--create' },
  ipvsadm: { 'network.firewall-change': '-A|-E|-D|-C|-R|-a|-e|-d|--add-*|--edit-*|--delete-*|--clear|--restore' },
  upnpc: { 'network.tunnel': '-a|-r|-n', 'network.firewall-change': '-d|-N' },
  natpmpc: { 'network.tunnel': '-a' },
};
