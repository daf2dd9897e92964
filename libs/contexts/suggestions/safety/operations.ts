/**
 * The operations that change something, yet delete, overwrite, truncate and disable nothing. Each is a whole command line
 * with every flag that it may have, so that an unknown flag makes it unknown. Capitals stand for a kind of word.
 */

const kinds: Record<string, string> = {
  NAME: String.raw`\w[\w.@/-]*`,
  PATH: String.raw`[\w./~][\w./~@:-]*`,
  TEXT: String.raw`\S+`,
  NUMBER: String.raw`\d+`,
  URL: String.raw`https?://\S+`,
  /** A name, whose closing number may be the wildcard of an entry. */
  REPLICA: String.raw`(?:\w[\w.@/-]*|(?:\w+/)?[a-zA-Z][\w@-]*(?:\[0-9\])+(?:\.service)?)`,
  /** By convention, a project's task of such a name writes only its own output. */
  TASK: '(?:build|compile|test|tests|lint|check|typecheck|type-check|coverage)(?:[:-](?:unit|integration|e2e|ci|all|types))?',
  CLUSTER: String.raw`(?: (?:-n|--namespace|--context)[ =][\w.@:/-]+)*`,
  COMPOSE: String.raw`(?:docker compose|docker-compose|podman compose)(?: -[fp] [\w./-]+)*`,
};

const services = [
  'systemctl(?: --user)? (?:start|restart|reload|try-restart|reload-or-restart)(?: REPLICA)+',
  'systemctl(?: --user)? daemon-reload',
  '(?:service|rc-service) REPLICA (?:start|restart|reload)',
  '(?:supervisorctl|brew services) (?:start|restart)(?: REPLICA)+',
  // `pm2 start` runs any script, and so does `pm2 restart` with a file of settings.
  String.raw`pm2 restart(?!.*\.)(?: REPLICA)+`,
  '(?:restart|start)-service(?: -Name)? REPLICA',
  '(?:docker|podman)(?: container)? (?:start|restart|unpause)(?: (?:-t|--time)[ =]NUMBER)?(?: REPLICA)+',
  'COMPOSE (?:start|restart)(?: REPLICA)*',
  '(?:kubectl|oc)CLUSTER rollout (?:restart|resume|status)CLUSTER(?: (?:deployment|deploy|statefulset|daemonset))? REPLICACLUSTER',
  'nginx (?:-t|-s reload)',
  '(?:apachectl|apache2ctl|/etc/init.d/NAME) (?:start|restart|reload|graceful)',
  'heroku (?:ps:|dyno:)?restart(?: (?:-a|--app) NAME)?',
  'az (?:webapp|functionapp) restart(?: (?:-[ng]|--name|--resource-group) NAME)+',
];

const additions = [
  'mkdir(?: -[pv]+)*(?: PATH)+',
  'touch(?: NAME)+',
  'git add(?: -A| --all| -u| PATH)+',
  'git commit(?: -[asq]| --no-edit| --allow-empty| (?:-a?m|--message) TEXT)+',
  'git fetch(?: --all| --tags| -q| NAME)*',
  'git pull --ff-only(?: NAME)*',
  'git push(?: -u| --set-upstream| --tags| NAME)*',
  'git (?:switch(?: -c)?|checkout -b|branch|tag) NAME(?: NAME)?',
  'git tag -a NAME -m TEXT',
  'git clone(?: --depth[ =]NUMBER| -b NAME)* (?:URL|git@PATH)(?: PATH)?',
  'gh (?:pr|issue) (?:create|comment NUMBER)(?: --fill| --draft| (?:-[tb]|--title|--body|--base|--label) TEXT)*',
  '(?:docker|podman) pull PATH',
];

const projectTasks = [
  '(?:make|just|task|rake|mix|swift|dotnet|sbt)(?: -j ?NUMBER)?(?: TASK)+',
  '(?:npm|pnpm|yarn|bun|composer)(?: run)? TASK',
  String.raw`(?:mvn|gradle|\./mvnw|\./gradlew)(?: -[qB])*(?: TASK| verify| package| assemble)+`,
  'cargo (?:build|check|test|clippy|doc|bench|fmt --check)(?: --(?:release|workspace|all|all-targets|all-features|locked|lib)| -p NAME| NAME)*',
  'go (?:build|test|vet)(?: -v| -race| -cover| -short| -count=NUMBER| -run TEXT| PATH)*',
  'pytest(?: -[xqvs]+| -[kmn] TEXT| --(?:lf|cov|tb=NAME|maxfail=NUMBER)| PATH)*',
  '(?:unittest|jest|vitest|mocha|rspec|phpunit|playwright test)(?: -v| --(?:ci|coverage|verbose|run)| PATH)*',
  '(?:eslint|oxlint|mypy|pyright|flake8|pylint|ruff check|rubocop|shellcheck|hadolint|yamllint|golangci-lint run)(?: --strict| --quiet| PATH)*',
  '(?:prettier|black|ruff format) --check(?: PATH)*',
  'tsc(?: -p PATH)? --noEmit(?: -p PATH)?',
  '(?:docker|podman) build(?: -[tf] PATH| --no-cache)* PATH',
  'COMPOSE build(?: NAME)*',
];

const queries = [
  'curl(?: -[sSfLIiv]+| --(?:silent|fail|head|location)| (?:-m|--max-time) NUMBER)* URL',
  'ping -c ?NUMBER NAME',
  '(?:terraform|tofu) (?:plan|validate|fmt -check)(?: -no-color| -var-file=PATH)*',
  '(?:npm|pnpm|yarn) (?:audit|outdated)',
];

const projectRunner = '(?:(?:npx|(?:uv|poetry|pipenv) run|(?:bundle|pnpm) exec) )?(?:python3? -m )?';

/** These do nothing but take the command that follows to another host or container. */
const carriers = [
  'ssh(?: -[pil] PATH| -[qTn])* NAME [^-].*',
  '(?:docker|podman|COMPOSE) exec(?: -T| -[uw] PATH)* NAME [^-].*',
  '(?:kubectl|oc)CLUSTER execCLUSTER NAMECLUSTER(?: -c NAME)? -- .+',
];

function matcherOf(lines: readonly string[]): (words: readonly string[]) => boolean {
  const kind = new RegExp(Object.keys(kinds).join('|'), 'g');
  const expression = new RegExp(`^(?:${lines.join('|').replace(kind, (name) => kinds[name] ?? name)})$`);
  // A word with a space in it stays one word, which only TEXT matches.
  return (words) => expression.test(words.map((word) => word.replace(/\s|^$/g, '·')).join(' '));
}

export const isServiceOperation = matcherOf(services);

export const isHarmlessOperation = matcherOf([
  ...services,
  ...additions,
  ...projectTasks.map((line) => projectRunner + line),
  ...queries,
]);

export const onlyCarries = matcherOf(carriers);
