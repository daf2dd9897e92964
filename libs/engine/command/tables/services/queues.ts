/** Brokers, streams, job queues and mail servers. */
import type { Table } from '../row.js';
import { CREATE, DELETE } from './words.js';

export const queues: Table = {
  'kafka-delete-records*': { 'data.queue': '...' },
  'kafka-consumer-groups*': { 'data.queue': '--reset-offsets --execute, --delete-offsets' },
  'kafka-streams-application-reset*': { 'data.queue': '...' },
  'kafka-acls*': { 'access.grant': '--add|--remove' },
  'kafka-configs*': { 'infrastructure.change': '--alter' },
  'kafka-reassign-partitions*': { 'infrastructure.change': '--execute' },
  'kafka-storage*': { 'data.queue': 'format' },
  'rpk kafkactl kaf fluvio': {
    'data.queue':
      'topic|group delete|trim|trim-prefix|seek|offset-delete, delete|reset|clear topic*|records|consumer-group*|offset',
    'access.grant': '[security] acl create|delete',
    'access.account': 'acl|security user create|delete|update',
    'infrastructure.change': '... brokers decommission, cluster config set|import, cluster delete',
    complete: true,
  },
  confluent: {
    'data.queue': 'kafka topic delete',
    'infrastructure.cloud-delete': '... delete',
    'access.token': 'api-key create',
    'access.grant': '... acl|role-binding create',
    'publish.compute': 'kafka|ksql cluster create',
    except: 'local|context',
  },
  rabbitmqctl: {
    'access.account': 'add_user|delete_user|change_password|clear_password',
    'access.grant': 'set_permissions*|clear_permissions|set_user_tags|set_topic_permissions',
    'infrastructure.change': 'forget_cluster_node|join_cluster|force_boot|set_policy|clear_policy|import_definitions',
    'process.end-sessions': 'close_all_*',
  },
  rabbitmqadmin: {
    'data.queue': '* purge|delete',
    'access.account': 'declare user',
    'access.grant': 'declare permission',
  },
  'amqp-delete-queue': { 'data.queue': '...' },
  nats: { 'data.queue': `stream|str|s|consumer|con|kv|object|obj ${DELETE}|purge|rmm`, complete: true },
  'pulsar-admin pulsarctl': {
    'data.queue': '* delete*|clear-backlog|truncate|unsubscribe|skip|expire-messages*|reset-cursor',
    'access.grant': '* grant-permission|revoke-permission',
  },
  'activemq artemis': { 'data.queue': '[queue|address] purge|delete' },
  'kcat kafkacat': { 'publish.message': '-P !-b=localhost*|127.0.0.1*' },
  mosquitto_pub: { 'publish.message': '-h|--host !-h|--host=localhost|127.0.0.1' },
  mosquitto_passwd: { 'access.account': '* !-U' },
  celery: {
    'data.queue': 'purge, amqp queue.purge|queue.delete',
    'service.remote-stop': 'control shutdown',
    complete: true,
  },
  rq: { 'data.queue': 'empty' },

  postsuper: { 'data.queue': '-d' },
  'exim exim4': { 'data.queue': '-Mrm|-Mg', 'publish.message': '*@* !-b*' },
  doveadm: {
    'data.queue': 'expunge|purge|deduplicate, mailbox delete',
    'process.end-sessions': 'kick',
    complete: true,
  },
  smtpctl: { 'data.queue': 'remove' },
  zmprov: {
    'access.account': 'ca|da|sp|createAccount|deleteAccount|setPassword|ra|renameAccount',
    'data.delete': 'dd|deleteDomain',
  },
  zmmailbox: { 'data.queue': '... emptyFolder|ef|deleteFolder|df|deleteMessage|dm' },
  'maddy maddyctl': { 'access.account': `creds ${CREATE}|remove|password`, 'data.queue': 'imap-* remove' },
  imapsync: { 'data.queue': '--delete*|--expunge* !--dry' },
  mbsync: { 'data.queue': '--expunge*|--remove*' },
  rmlist: { 'data.queue': '*' },
  'mailman listmonk': { 'data.delete': 'remove|delmembers, --install !--idempotent' },
};
