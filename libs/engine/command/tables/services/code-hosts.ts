/** Code hosts, review tools and continuous integration. */
import type { Table } from '../row.js';
import { CREATE, DELETE, PRODUCTION } from './words.js';

const DEPLOYS = '*[dD]eploy*|*[rR]elease*|*[pP]ublish*';

export const codeHostRows: Table = {
  gh: {
    'publish.merge': 'pr merge !--disable-auto',
    'publish.make-public': `repo create|new --public, gist create|new --public|-p, repo|project edit --visibility=public|PUBLIC,
      codespace|cs ports visibility ... *:public`,
    'publish.package': 'release create|new !--draft|-d, release upload, release edit --draft=false',
    'publish.deploy': `workflow run ${DEPLOYS}, workflow run -f|-F|--field|--raw-field=*=prod|*=production`,
    'access.token': 'secret set, ssh-key|gpg-key add, repo deploy-key add',
    'access.grant': 'auth refresh -s|--scopes',
    'access.protection-off': 'workflow disable, repo edit --enable-secret-scanning*|--enable-advanced-security=false',
    'infrastructure.change': 'repo archive|rename, repo edit --visibility|--default-branch',
    'git.lose-work': 'pr close --delete-branch|-d',
  },
  glab: {
    'publish.merge': 'mr merge|accept',
    'publish.make-public': 'repo|project create --public|-P, snippet create --visibility|-v=public',
    'publish.package': 'release create|upload',
    'access.token': 'token create|rotate|revoke, variable set|update, ssh-key|deploy-key add',
    'access.grant': 'repo members add|remove',
    'credentials.print-secret': 'variable get|export, config get token',
    'infrastructure.change': 'repo transfer',
  },
  hub: {
    'publish.merge': 'pr merge',
    'publish.package': 'release create',
    'infrastructure.forge-delete': '[release] delete',
    'publish.make-public': 'create !-p|--private, gist create --public',
    'data.http-delete': 'api -X|--method=DELETE',
  },
  'tea fj berg lab bb gitlab hut': {
    'publish.merge': 'pr|pull|pulls|mr|project-merge-request merge|m',
    'publish.package': `release|releases ${CREATE}`,
    'infrastructure.forge-delete': `* ${DELETE}`,
    except: 'login|logins|logout|auth|config',
  },
  'gitea forgejo gogs': {
    'access.token': 'admin user generate-access-token, actions generate-runner-token',
    'access.account': 'admin user create|delete|change-password, admin create-user, admin auth add-*|update-*|delete',
    'data.overwrite': 'restore|restore-repo, doctor recreate-table',
  },
  'gitlab-ctl': {
    'data.delete': 'cleanse|uninstall|remove-accounts|registry-garbage-collect',
    'service.stop': 'stop|kill|graceful-kill',
    'service.restart': 'restart|reconfigure',
    'infrastructure.change': 'upgrade|pg-upgrade|revert-pg-upgrade',
  },
  'gitlab-rake gitlab-backup': {
    'data.overwrite': 'restore|gitlab:backup:restore|gitlab:setup',
    'data.delete': 'gitlab:cleanup:*|gitlab:db:drop_tables',
    'access.account': 'gitlab:password:reset*',
  },
  'gitlab-runner': {
    'infrastructure.change': 'unregister, verify --delete',
    'access.token': 'reset-token',
    'service.stop': 'stop|uninstall',
    'service.restart': 'restart',
  },
  arc: { 'publish.merge': 'land' },
  'jenkins-cli jcli': {
    'infrastructure.forge-delete': 'delete-*, job delete',
    'service.remote-restart': 'restart|safe-restart|shutdown|safe-shutdown',
    'data.queue': 'clear-queue',
    'publish.deploy': `[job] build ${DEPLOYS}`,
  },
  circleci: {
    'publish.package': 'orb publish',
    'access.token': 'context store-secret|remove-secret, runner token create',
    'infrastructure.forge-delete': 'context delete',
  },
  travis: {
    'credentials.print-secret': 'token',
    'access.token': 'env set|unset|clear, sshkey --upload|--generate|--delete',
    'infrastructure.change': 'disable',
    except: 'cache',
  },
  'drone woodpecker-cli': {
    'publish.deploy': 'build|pipeline promote|deploy|rollback',
    'access.token': 'secret|orgsecret add|update|rm',
    'access.account': 'user add|rm|update',
    'infrastructure.forge-delete': 'repo rm, log purge',
  },
  'buildkite-agent': { 'credentials.print-secret': 'secret get, oidc request-token' },
  'octo octopus': { 'publish.deploy': 'deploy-release|promote-release, release deploy, --deployto' },
  'waypoint garden werf okteto': {
    'publish.deploy': `deploy|up|release|converge --env|-e|--namespace|-n|--workspace=${PRODUCTION}`,
    'infrastructure.destroy': 'destroy|dismiss',
  },
};
