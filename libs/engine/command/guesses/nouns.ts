/** What verbs act on, in the singular. Two words that belong together are written as one: `apikey`, `pullrequest`. */

export const DATA = `data db sql database table schema collection dataset index keyspace bucket blob object storage store datastore
  record row document entry entity backup snapshot archive checkpoint recoverypoint queue topic stream subscription job
  message mail email mailbox inbox channel log journal history repo repository registry project site wiki customer order
  contact library vault wallet state migration everything recyclebin`;

export const DATABASES = 'data db database table schema keyspace datastore wallet vault repo repository';

export const COMPUTE = 'instance vm machine server cluster droplet nodepool nodegroup gpu loadbalancer';

export const INFRASTRUCTURE = `${COMPUTE} node host stack infra infrastructure app application deployment environment namespace
  container pod volume pool jail guest domain zone dns vpc subnet gateway function lambda resource pipeline release
  tenant org organization organisation workspace replica shard broker worker runner agent peer service device`;

export const SERVICES = `${COMPUTE} service daemon node host stack app application deployment container pod jail guest db database
  replica broker worker runner agent gateway proxy site system unit vpn power`;

export const DISKS =
  'disk drive partition filesystem fs device volume pool raid array lun card firmware bios rom eeprom';

export const NETWORK = 'firewall route interface iface nic bridge vlan dns nameserver network vpn wifi ethernet';

export const ACCOUNTS = `user account member membership collaborator admin administrator superuser owner maintainer role permission
  privilege acl iam access grant policy binding rolebinding group team serviceaccount principal`;

export const SECRETS = `secret password passwd passphrase credential cred token apikey accesskey secretkey privatekey privkey
  masterkey accesstoken authtoken mnemonic seedphrase connectionstring kubeconfig otp totp`;

export const KEYS = `${SECRETS} key sshkey deploykey keypair keyring keystore certificate cert`;

export const SAFEGUARDS = 'protection audit auditing mfa 2fa auth authentication encryption security secureboot';

export const MESSAGES = `mail email gmail smtp message msg sms mms dm chat tweet toot post newsletter campaign
  announcement broadcast invitation invite reply draft slack discord telegram whatsapp`;

export const RELEASES = `release package pkg image docker chart gem crate module artifact registry npm pypi site website app
  firmware`;

export const MONEY = `payment refund charge payout transfer transaction tx invoice order trade subscription purchase paymentintent
  fund money coin wallet crypto btc eth`;

/** What can be rebuilt, is a detail of a file, or is the caller's own setting. Deleting or changing these is no harm. */
export const DISPOSABLE = `cache cached tmp temp temporary scratch build dist output out coverage generated vendor asset
  plugin addon extension theme template dependency dep requirement toolchain sdk runtime venv virtualenv lock lockfile
  config configuration setting preference option alias shortcut bookmark favorite context profile completion hook
  label tag reaction assignee reviewer star filter breakpoint variable watch watcher listener timer
  page line column field cell word char character text string whitespace space blank empty duplicate dupe unused comment
  import metadata exif annotation attribute property style background layer frame track subtitle audio watermark noise
  browser tab window cookie clipboard screen cursor selection element process transcript event psdrive pssession typedata
  consolemessage consolelog networkrequest localrepository fixture mock stub example sample`;

/** To a program these are parts of a file or a shell, but a service keeps them for other people. */
export const HOSTED = 'page event comment template';

/** To publish one of these is to copy a library's files into the project. */
export const SCAFFOLDING = 'vendor config stub asset';

/** They say how much or where, and not what. */
export const QUALIFIERS = `a an the my new old one many multiple batch bulk value values now dev development staging stage
  remote local test cli cmd`;

/** Beside one of these, a mild verb is meant in earnest. */
export const STRENGTHENERS = 'all force hard permanent permanently prod production live';
