/** Programs that send mail, chat messages and posts. */
import type { Table } from '../row.js';

export const messages: Table = {
  'mail mailx s-nail mutt neomutt': { 'publish.message': '... *@* !-f !-F, * -s|--subject' },
  'sendmail msmtp ssmtp nullmailer-inject': {
    'publish.message': '*, -t|--read-recipients',
    except: '-bp|-bv|-bi|--serverinfo|--pretend|--configure',
  },
  'swaks sendemail mailsend mailsend-go blat mpack': {
    'publish.message': '... !-q|--quit-after !--dump-mail !--server|-s=localhost*|127.0.0.1*',
  },
  himalaya: {
    'publish.message': '[message|template] send|reply|forward|write',
    'data.queue': '[message|folder] delete|purge|expunge',
  },
  'gog gws gmailctl': {
    'publish.message': 'gmail ... send|+send',
    'data.delete': 'gmail|drive|calendar ... delete|batchDelete|trash|emptyTrash',
    'access.grant': 'drive share',
  },
  'slackcat slacktee slack-cli discord.sh telegram-send sendxmpp go-sendxmpp apprise gammu-smsd-inject': {
    'publish.message': '... !--configure* !--setup !--details !--clean !--noop !-d',
  },
  slack: { 'publish.message': 'chat send|update|delete, file upload', 'publish.deploy': 'deploy' },
  'ntfy gotify shoutrrr': {
    'publish.message': 'publish|pub|send|push|trigger',
    'access.account': 'user add|remove|del|change-*',
    'access.token': 'token add|remove',
  },
  'signal-cli': {
    'publish.message': 'send|sendReaction',
    'access.account': 'unregister|deleteLocalAccountData|removeDevice|addDevice',
  },
  'matrix-commander': { 'publish.message': '-m|--message|-f|--file|-i|--image' },
  'imsg wacli tdl zulip-send keybase': { 'publish.message': '[chat] send, -m|--message --stream' },
  'gammu gnokii': { 'publish.message': 'sendsms, --sendsms', 'data.delete': 'deleteall*|deletesms' },
  'termux-sms-send termux-telephony-call': { 'publish.message': '*' },
  'kdeconnect-cli': { 'publish.message': '--send-sms' },
  twilio: {
    'publish.message': 'api:core:messages:create|api:core:calls:create|email:send',
    'publish.payment': 'phone-numbers:buy:*|api:core:incoming-phone-numbers:create',
    'data.delete': 'api:*:remove',
    'publish.deploy': 'serverless:deploy',
  },
  'toot madonctl bsky twtxt bird tweet': {
    'publish.message': 'post|toot|tweet|reply|reblog|repost',
    'data.delete': 'delete',
  },
  't twidge': { 'publish.message': 'update|dm|dmsend|reply|retweet' },
  'twurl xurl': { 'publish.message': '-d|--data, post|reply|dm', 'data.http-delete': '-X=DELETE' },
  'pastebinit wgetpaste gist gist-paste': { 'publish.make-public': '... !-l|--list* !--login !-r|--read' },
  'nc ncat netcat': { 'publish.make-public': 'termbin.com' },
  'ffsend asciinema': { 'publish.make-public': 'upload|u', complete: true },
  'youtube-upload youtubeuploader': { 'publish.make-public': '...' },
  'resend postmark sendgrid mailgun': {
    'publish.message': '[email|emails|broadcasts|messages] send|batch|raw|template',
    'access.token': 'api-keys create|delete',
    'data.delete': '* delete|rm',
  },
  'openclaw clawdbot': { 'publish.message': 'message send|broadcast|poll, agent --deliver' },
  'yowsup-cli tg telegram-cli': { 'publish.message': '-s|--send, -e=msg*' },
  vhs: { 'publish.make-public': 'publish, --publish' },
};
