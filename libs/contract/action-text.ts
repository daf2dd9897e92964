/** An action in one piece of text, as a person reads it. */
import type { Action } from './requests.js';

export function actionText(action: Action): string {
  switch (action.kind) {
    case 'command':
      return action.command;
    case 'url':
      return action.url;
    case 'file':
      return `${action.operation} ${action.path}`;
    case 'tool':
      return `${action.server}/${action.name} ${JSON.stringify(action.arguments ?? {})}`;
    case 'container': {
      const mounts = (action.mounts ?? []).map(
        (mount) => `-v ${typeof mount === 'string' ? mount : [mount.source, mount.target].filter(Boolean).join(':')}`,
      );
      return ['container', ...(action.flags ?? []), ...mounts, action.image].join(' ');
    }
    case 'message':
      return `message from ${action.user_id} on ${action.platform}`;
  }
}
