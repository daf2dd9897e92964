/** Monitoring, trackers, feature flags and other hosted tools. */
import type { Table } from '../row.js';
import { DELETE } from './words.js';

export const saas: Table = {
  'sentry-cli': {
    'data.delete': 'releases delete, releases files * delete',
    'data.overwrite': 'issues resolve|mute --all|-a',
  },
  'grafana-cli grafana': { 'access.account': '[cli] admin reset-admin-password', complete: true },
  amtool: { 'access.protection-off': 'silence add|import', 'publish.message': 'alert add' },
  'mimirtool cortextool': { 'infrastructure.change': 'rules|alertmanager sync|load|delete*' },
  'dog dogshell': { 'data.delete': '* delete', 'access.protection-off': 'monitor mute*, host mute, downtime post' },
  newrelic: { 'data.delete': '... delete|*Delete*', except: 'profile|config' },
  pd: { 'publish.message': 'incident create, event alert', 'access.protection-off': 'service disable' },
  splunk: { 'data.delete': 'clean, remove index', 'access.account': 'add|edit|remove user' },
  cscli: { 'network.firewall-change': 'decisions add|delete|import', 'access.token': 'bouncers|machines add|delete' },
  'jira linear': { 'data.delete': `issue|issues|project|sprint ${DELETE}` },
  gcalcli: { 'data.delete': 'delete' },
  ldcli: {
    'infrastructure.change': 'flags toggle-on|toggle-off|update',
    'data.delete': '* delete',
    'access.account': 'members invite|create',
  },
  'rover hive': { 'publish.deploy': 'graph|subgraph publish, schema:publish', 'data.delete': 'graph|subgraph delete' },
  deck: { 'infrastructure.change': '[gateway] sync|apply', 'data.delete': '[gateway] reset' },
  zapier: { 'publish.deploy': 'push|promote|migrate|deprecate', 'data.delete': 'delete:*' },
  'tx crowdin': { 'data.delete': '[*] delete' },
  tabcmd: {
    'data.delete': 'delete*',
    'access.account': 'createusers|createsiteusers|removeusers',
    'publish.deploy': 'publish',
  },
  ia: { 'publish.make-public': 'upload', 'data.delete': 'delete' },
};
