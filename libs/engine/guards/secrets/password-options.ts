/** Where programs take a password without naming it as one. */

const sameCommand = String.raw`\b[^\n|;&]{0,300}?[ \t]`;
const storesSecret = String.raw`\bsecrets? (?:set|put|create|versions add)`;
/** Commands that read a secret from standard input. */
const readsSecret = String.raw`(?:\bsudo -S|\bchpasswd|--password-stdin|--with-token|${storesSecret})`;
/** Each ends where a password begins. */
export const passwordLeads = new RegExp(
  [
    String.raw`\b(?:mysql[a-z]*|mariadb[a-z-]*|7za?)${sameCommand}-p(?=[^\s-])(?!rint|rune|ath\b|erm\b)`,
    String.raw`\bsshpass[ \t]+-p[ \t]*`,
    String.raw`\b(?:(?:docker|podman|nerdctl|buildah|skopeo|oras|registry|az|oc|cf) login|mongo(?:sh|dump|restore|export|import)?)${sameCommand}-p[ \t=]*`,
    String.raw`\b(?:redis|valkey)-cli${sameCommand}(?:-a|--pass)[ \t]+`,
    String.raw`\b(?:sqlcmd|bcp|zip|unzip|mosquitto_[ps]ub|ipmitool)${sameCommand}-P[ \t]*`,
    String.raw`\bhtpasswd[ \t]+-[a-zA-Z]{0,4}b[a-zA-Z]{0,4}[ \t]+(?:\S{1,256}[ \t]+){1,2}(?=[^\s;&|>])`,
    String.raw`\bldap[a-z]+${sameCommand}-w[ \t]+`,
    String.raw`\b(?:curl|https?)${sameCommand}(?:-[a-zA-Z]{0,6}[uU]|-a|--user|--proxy-user)[ \t=]*["']?[^\s:"']{0,128}:(?!//)`,
    String.raw`-pass(?:in|out|word)?[ \t]+["']?pass:`,
    String.raw`\b(?:IDENTIFIED (?:WITH \w+ )?BY|identified by|PASSWORD|(?:with|encrypted|login) password)[ \t]+(?=\\?["'])`,
    String.raw`\b(?:ENV|setx|setenv)[ \t]+\w{0,64}(?:TOKEN|PASSWORD|SECRET|API_KEY)[ \t]+`,
    String.raw`\bConvertTo-SecureString[ \t]+(?:-String[ \t]+)?(?=["'])`,
    String.raw`\blogin[ \t]+\S{1,128}\s{1,16}password[ \t]+`,
    String.raw`\b(?:config|configure) set[ \t]+\S{0,128}(?:[tT]oken|password|secret|secret_access_key|api[_-]key)[ \t]+`,
    String.raw`${storesSecret}${sameCommand}(?:-b[ \t=]*|--(?:body|value)[ \t=]+)`,
    String.raw`\b(?:echo(?:[ \t]+-[ne]{1,2})?|printf(?:[ \t]+["']?%[sb](?:\\n)?["']?)?)[ \t]+(?=[^\n|]{1,200}\|[^\n|;&]{0,200}${readsSecret})`,
    String.raw`${readsSecret}\b[^\n|;&<]{0,300}<<<[ \t]*`,
  ].join('|'),
  'g',
);

/** A text that holds none of these holds no lead, and this is much quicker to rule out. */
export const leadHint =
  /mysql|maria|7z|login|mongo|-cli|sqlcmd|bcp|zip|mosquitto|ipmi|ldap|curl|http|identified|convertto|pass|token|secret|(?:api|access)[_-]key|sudo -S/i;
