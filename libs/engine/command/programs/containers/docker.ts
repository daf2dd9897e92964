/** Docker, Compose, and the engines that copy their command line. */
import type { Program, Report } from '../../program.js';
import type { Call } from '../call.js';
import { always, isUrl, splitSetting } from '../common.js';
import { danger, dangerWith, defineProgram, type Commands, type Subcommand } from '../define.js';
import { copiesWithContainer, mountsHost, runsInContainer } from './run.js';

const COMPOSE_OPTIONS =
  'f|file= p|project-name= profile= env-file= project-directory= ansi= progress= parallel= context= H|host=';
const STOP_OPTIONS = 't|time|timeout= s|signal=';

const stops = (otherwise: string): Subcommand => ({
  options: STOP_OPTIONS,
  inspect: danger('service.container-stop', `Stops {${otherwise}}; whatever depends on it is interrupted.`),
});
const restarts = (otherwise: string): Subcommand => ({
  options: STOP_OPTIONS,
  inspect: danger('service.container-restart', `Restarts {${otherwise}}, which interrupts it for a moment.`),
});

function scalesToZero(call: Call, report: Report): void {
  const zero = [...call.operands, ...call.values('scale', 'replicas')].find(({ text }) => /(?:^|=)0+$/.test(text));
  if (zero)
    call.danger(report, 'service.container-stop', `Scales a service to zero (${zero.text}), which stops it.`, zero);
}

function removes(call: Call, report: Report): void {
  const [force, volumes] = [call.flag('force', 'stop'), call.flag('volumes')];
  const what = call.targets('the containers');
  if (force) {
    const reason = `Removes ${what} even if running; data outside volumes is lost.`;
    call.danger(report, 'infrastructure.container-remove', reason, force);
  }
  if (volumes) {
    const reason = `Removes ${what} with the anonymous volumes and their data.`;
    call.danger(report, 'infrastructure.volume-remove', reason, volumes);
  }
}

function down(call: Call, report: Report): void {
  const volumes = call.flag('volumes');
  if (!volumes)
    return call.danger(report, 'service.container-stop', "Stops and removes the project's containers and networks.");
  const reason = "Removes the project's containers and volumes; the data in them is lost.";
  call.danger(report, 'infrastructure.volume-remove', reason, volumes);
}

const composeCommands: Commands = {
  down: { options: 'v|volume|volumes t|timeout= rmi=', inspect: down },
  'stop, kill, pause': stops('every service of the project'),
  restart: restarts('every service of the project'),
  rm: { options: 'f|force s|stop v|volumes', inspect: removes },
  'run, exec': runsInContainer,
  'up, scale': { options: 'd|detach scale= t|timeout=', inspect: scalesToZero },
  cp: copiesWithContainer,
  'ps, ls, logs, images, top, port, events, stats, version': { readOnly: always },
};

const underCompose = Object.entries(composeCommands).map(([key, command]): [string, typeof command] => {
  return [key.replace(/\w+/g, 'compose $&'), command];
});

export const dockerPrograms: readonly Program[] = [
  defineProgram({
    names: 'docker podman podman-remote nerdctl finch',
    needTargets: 'stop, kill, restart, rm, rmi, volume rm',
    globals: `config= c|context= H|host= l|log-level= tlscacert= tlscert= tlskey= v|version connection= url= root=
    runroot= n|namespace= a|address=`,
    readOnly: `ps, images, info, inspect, logs, top, stats, port, diff, history, events, search, system df, system info,
    container ls|list|ps, container inspect, container logs, image ls|list, image inspect, image history,
    volume ls|list, volume inspect, network ls|list, network inspect, context ls|list, context show, service ls|list,
    service ps, service logs, stack ls|list, stack ps, node ls|list, buildx ls, manifest inspect, pod ps|ls`,
    commands: {
      ...Object.fromEntries(underCompose),
      compose: { options: COMPOSE_OPTIONS },
      '[container] run, [container] create, [container] exec, service create': runsInContainer,
      '[container] stop, [container] kill, [container] pause, pod stop, pod kill, machine stop, desktop stop':
        stops('containers'),
      '[container] restart, pod restart, desktop restart': restarts('containers'),
      '[container] rm|remove, pod rm': { options: 'f|force v|volumes t|time=', inspect: removes },
      '[container] cp': copiesWithContainer,
      'rmi, image rm|remove': {
        options: 'f|force a|all',
        inspect: dangerWith(
          'force all',
          'infrastructure.container-remove',
          'Removes the image {store} even if containers use it.',
        ),
      },
      'system prune, container prune, image prune, volume prune, network prune, builder prune, buildx prune, pod prune':
        {
          options: 'a|all f|force filter=',
          inspect(call, report) {
            const kind = call.path[0]?.text ?? '';
            const volumes = call.flag('volumes');
            const what =
              kind === 'system'
                ? `container, image, network${volumes ? ', volume' : ''} and build cache`
                : kind.replace(/^build.*/, 'build cache');
            const reason = `Deletes every unused ${what}, other projects' too; this cannot be undone.`;
            call.danger(report, 'infrastructure.container-prune', reason, volumes);
          },
        },
      'system reset, machine rm, machine reset': danger(
        'infrastructure.container-prune',
        'Deletes every container, image and volume of the engine.',
      ),
      'volume rm|remove': {
        options: 'f|force',
        inspect: danger(
          'infrastructure.volume-remove',
          'Deletes the volume {that it is given} and the data in it; this cannot be undone.',
        ),
      },
      'service rm|remove, stack rm|remove|down, node rm|remove, secret rm|remove, config rm|remove, kube down': danger(
        'infrastructure.container-remove',
        'Removes {what it is given} from the cluster.',
      ),
      'swarm leave': danger(
        'infrastructure.container-remove',
        'Takes this node out of the swarm, which stops its tasks.',
      ),
      'volume create': {
        options: 'o|opt= d|driver= label=',
        inspect(call, report) {
          for (const option of call.every('opt')) {
            const [name, device] = option.value ? splitSetting(option.value) : [];
            if (name === 'device' && device?.text.startsWith('/')) mountsHost(call, report, device, option);
          }
        },
      },
      'secret create, config create': ({ operands }, report) => operands.slice(1).forEach((file) => report.sends(file)),
      'service scale': scalesToZero,
      'service update': {
        options: 'replicas=',
        inspect(call, report) {
          scalesToZero(call, report);
          dangerWith('force', 'service.remote-restart', 'Restarts every task of {what it is given}.')(call, report);
        },
      },
      'node update': {
        options: 'availability=',
        inspect(call, report) {
          const availability = call.matching('availability', /^drain$/);
          if (availability)
            call.danger(report, 'service.drain', `Evicts every task from ${call.targets('the node')}.`, availability);
        },
      },
      '[image] save, [container] export': {
        options: 'o|output=',
        inspect: (call, report) => call.values('output').forEach((file) => report.writes(file)),
      },
      '[image] build, buildx build, [image] import': {
        options: 't|tag= f|file= build-arg= label= target= platform= cache-from= cache-to= o|output= secret=',
        inspect: ({ operands }, report) => operands.filter(isUrl).forEach((url) => report.fetches(url)),
      },
    },
  }),
  defineProgram({
    names: 'docker-compose podman-compose',
    globals: `${COMPOSE_OPTIONS} v|version`,
    commands: composeCommands,
  }),
];
