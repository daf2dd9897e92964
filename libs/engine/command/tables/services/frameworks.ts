/** Frameworks, content managers and migration programs. Their resets are judged in programs/databases/migrations.ts. */
import type { Table } from '../row.js';
import { PRODUCTION } from './words.js';

const EMPTIES_TABLE = '*::truncate(*|*>truncate(*|*Schema::drop*|*::query()->delete(*|*::all()->each->delete(*';

export const frameworks: Table = {
  prisma: {
    // The shadow database is emptied, so it must not be the real one.
    'data.overwrite':
      'db push, migrate diff --shadow-database-url=$DATABASE_URL|${DATABASE_URL}|$DIRECT_URL|*PROD*|*prod*',
  },
  'drizzle-kit': { 'data.overwrite': 'push|push:*' },
  'typeorm typeorm-ts-node-commonjs typeorm-ts-node-esm mikro-orm': {
    'data.overwrite': 'schema:sync, schema:update --run|-r',
  },
  'db-migrate': { 'data.delete': 'reset|db:drop' },
  'graphile-migrate': { 'data.delete': 'reset' },
  sqitch: { 'data.overwrite': 'revert|rebase', complete: true },
  'phinx cake': { 'data.delete': '[migrations] rollback -t|--target=0' },
  'yii spark': { 'data.delete': 'migrate/fresh|migrate:refresh, migrate/down all' },
  'soda buffalo': { 'data.delete': '[pop|db] drop|reset' },
  liquibase: { 'data.overwrite': 'rollback|rollback-count|rollbackCount|rollback-to-date|rollbackToDate' },
  flyway: { 'data.overwrite': 'undo' },
  'edgedb gel': { 'data.delete': 'database|branch wipe|drop, instance destroy', 'data.overwrite': 'restore' },
  hasura: { 'data.delete': 'metadata clear, migrate delete, migrate apply --down=all' },
  dbt: { 'data.overwrite': `run|build|seed --full-refresh|-f --target|-t=${PRODUCTION}`, complete: true },
  'rails rake': {
    'credentials.print-secret': 'credentials:show|credentials:fetch|secrets:show|encrypted:show',
    'publish.package': 'release',
    'data.queue': 'jobs:clear',
    // This undoes a generator.
    except: `destroy|d model|controller|scaffold*|migration|resource|mailer|job|channel|helper|task|generator|
      *_test|serializer|component|stimulus|*:*`,
  },
  'manage.py django-admin django-admin.py': {
    'access.account': 'changepassword',
    'data.delete': 'delete_*|purge_*|clear_data|remove_stale_contenttypes',
  },
  'artisan sail': {
    'data.queue': '[artisan] queue:clear|queue:flush|horizon:clear',
    'data.delete': `[artisan] model:prune !--pretend, [artisan] scout:flush|scout:delete-*,
      [artisan] tinker --execute=${EMPTIES_TABLE}`,
    'data.backup': 'backup:clean',
    'access.token': 'key:generate|passport:keys --force',
    'credentials.print-secret':
      'env:decrypt, [artisan] config:show database|services|mail|filesystems|*.password|*.secret|*.key',
    'service.stop': 'down',
  },
  'console symfony': {
    'credentials.print-secret': '[console] secrets:list --reveal|-r, [console] secrets:reveal|secrets:decrypt-to-local',
    'data.overwrite': '[console] doctrine:schema:update --force',
    'publish.deploy': 'deploy|cloud:push',
  },
  mix: {
    'publish.package': 'hex.publish|hex.retire',
    'access.grant': 'hex.owner add|remove|transfer',
    'access.token': 'hex.user|hex.organization key ... generate|revoke',
  },
  'wp wp-cli.phar': {
    'data.delete': 'post|comment|term|site|option|menu|media delete',
    'data.overwrite': 'db import, search-replace !--export',
    'access.grant':
      'user add-role|set-role|remove-role|add-cap, super-admin add|remove, cap add|remove, role delete|reset',
    'access.account': 'user create|delete|reset-password, user update --user_pass|--role|--user_email',
    'access.token': 'config shuffle-salts, user application-password create',
    'credentials.print-secret': 'config list, config get *PASSWORD|*_KEY|*_SALT',
    'service.stop': 'maintenance-mode activate',
  },
  drush: {
    'data.overwrite': 'sql[:-]sync|sql[:-]create|sql[:-]sanitize|site[:-]install|si|archive[:-]restore',
    'data.delete': 'entity:delete|edel|field:delete',
    'data.queue': 'queue:delete',
    'data.logs': 'watchdog[:-]delete|wd-del',
    'access.account': 'user[:-]create|ucrt|user[:-]cancel|ucan|user[:-]password|upwd|user[:-]block|ublk',
    'access.grant': 'user:role:add|urol|user-add-role|role:perm:add',
    'access.token': 'user[:-]login|uli',
  },
  'occ nextcloud.occ nextcloud-occ': {
    'access.account': 'user:add|user:delete|user:disable|user:resetpassword',
    'access.grant': 'group:adduser|group:removeuser|group:delete|files:transfer-ownership',
    'access.protection-off': 'twofactorauth:disable|encryption:disable|encryption:decrypt-all',
    'data.delete': 'trashbin:cleanup|trashbin:expire|versions:cleanup|versions:expire|files:delete|dav:delete-*',
    'service.stop': 'maintenance:mode --on',
    'credentials.print-secret': 'config:list --private',
    complete: true,
  },
  'magento n98-magerun n98-magerun2': {
    'data.delete':
      'setup:uninstall|db:drop|customer:delete, setup:install --cleanup-database, module:uninstall -r|--remove-data',
    'data.overwrite': 'setup:rollback|db:import',
    'access.account': 'admin:user:create|admin:user:delete|admin:user:change-password',
    'service.stop': 'maintenance:enable',
    complete: true,
  },
  bench: {
    'data.delete': 'drop-site|reinstall|uninstall-app|trim-database',
    'data.overwrite': 'restore',
    'access.account': 'set-admin-password|set-password|add-system-manager',
  },
  payload: { 'data.delete': 'migrate:fresh|migrate:reset|migrate:refresh' },
  ghost: { 'data.delete': 'uninstall' },
  strapi: {
    'data.overwrite': 'import|transfer',
    'access.account': 'admin:create*|admin:reset-*',
    'publish.deploy': 'deploy',
  },
  directus: { 'data.overwrite': 'schema apply', 'access.account': 'users create|passwd' },
  sanity: {
    'data.delete': 'dataset|documents delete',
    'data.overwrite': 'dataset import --replace',
    'publish.deploy': '[graphql] deploy|undeploy',
    'publish.make-public': 'dataset visibility set * public',
    'credentials.print-secret': 'debug --secrets',
  },
  contentful: { 'data.delete': 'space [environment] delete', 'data.overwrite': 'space import|migration' },
  tootctl: {
    'data.delete': 'self-destruct, domains|emoji purge, statuses|media remove*, accounts cull|prune',
    'access.account': 'accounts create|delete|modify',
  },
  mmctl: {
    'access.account': 'user create|delete|deleteall|deactivate|change-password|invite',
    'data.delete': 'team|channel|post delete',
    'access.token': 'token generate|revoke',
    'access.grant': 'roles *, permissions add|remove|reset',
    'publish.message': 'post create',
  },
  'ejabberdctl prosodyctl': {
    'access.account': 'register|unregister|adduser|deluser|passwd|change_password|ban_account',
    'data.delete': 'delete_old_*',
    'data.overwrite': 'restore|load',
  },
  register_new_matrix_user: { 'access.account': '...' },
  n8n: {
    'data.overwrite': 'import:*',
    'credentials.print-secret': 'export:credentials --decrypted',
    'access.account': 'user-management:reset',
  },
  'plesk virtualmin whmapi1': {
    'data.delete': 'delete-*|removeacct, bin * --remove|-r',
    'access.account': 'create-user|createacct|suspendacct|passwd',
  },
  'ddev lando': {
    'data.delete': 'delete|destroy, stop --remove-data|-R',
    'data.overwrite': 'push',
    except: 'delete images',
  },
  'immich immich-go immich-admin photoprism': {
    'data.delete': '... delete|reset|purge, upload --delete',
    'access.account': 'reset-admin-password|passwd, users add|rm|mod',
  },
};
