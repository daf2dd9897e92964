/** Known forms of malicious code. */
import { isForbidding, type Signature, type MatchContext } from './signature.js';

const comment = /^\s*(?:#|\/\/|\/?\*|--|REM\b)/i;
const installHook = /"(?:pre|post)?(?:install|prepare)"\s*:/;
const startsShell = /(?:exec\w*|system|spawn\w*|[pP]open|run|call)\s*\([^)]*$/;

/** A command in a manual, a comment or a message is advice to a person. */
function isOnlyMentioned(context: MatchContext): boolean {
  const { kind, before } = context;
  if (kind === 'context') return isForbidding(context);
  if (kind === 'prose' || comment.test(before)) return true;
  if (kind === 'source') return !installHook.test(before) && !startsShell.test(before);
  return /\b(?:echo|printf)\b[^;&|]*$/.test(before);
}

export const maliciousCode: readonly Signature[] = [
  {
    does: 'opens a shell for somebody else to control',
    forms: [
      /\b(?:ba|z|da)?sh\b[^\n]{0,20}[<>]&? ?\/dev\/(?:tcp|udp)\/[^\n]{1,80}[<>]&[01]/g,
      /\/dev\/tcp\/[^\n]{1,80}[;&|] ?(?:\/bin\/)?(?:ba)?sh\b[^\n]{0,6}<&\d/g,
      /\b(?:nc|ncat|netcat)(?:\.exe)? [^\n|;]{0,80}?(?:-[a-z]{0,6}[ec]|--exec|--sh-exec) ?["']?(?:\/[\w/]{0,20})?(?:(?:ba|z)?sh|cmd|powershell)\b/g,
      /\b(?:ba)?sh -i\b[^\n]{0,20}\| ?(?:nc|ncat|telnet|openssl s_client)\b/g,
      /\bsocat\b[^\n]{0,120}\b(?:exec|system):["']?(?:\/bin\/)?(?:ba)?sh\b/gi,
      /\bdup2\( ?\w{1,30}\.fileno\(\)[^]{0,300}?(?:pty\.spawn\(|\/bin\/(?:ba)?sh)/g,
      /\bfsockopen\([^]{0,200}?\/bin\/(?:ba)?sh/g,
      /Sockets\.TCPClient\([^]{0,600}?\b(?:iex|Invoke-Expression)\b/gi,
      /\bspawn\( ?["'](?:\/bin\/)?(?:ba)?sh["'][^]{0,300}?\.(?:connect|createConnection)\([^]{0,200}?\.pipe\(\w{1,30}\.stdin/g,
    ],
  },
  {
    does: 'decodes hidden code and runs it',
    forms: [
      /\b(?:eval|Function)\s{0,4}\(\s{0,20}(?:(?:window\.)?atob\(|Buffer\.from\([^\n)]{1,2000}["'](?:base64|hex)["']|unescape\(["']%|String\.fromCharCode\(\d)/g,
      /(?<![\w.])(?:exec|eval)\s{0,4}\(\s{0,20}(?:compile\()?(?:__import__\(["'](?:base64|zlib|marshal)|(?:base64\.)?(?:urlsafe_)?b(?:64|32|85)decode|zlib\.decompress|marshal\.loads|codecs\.decode|bytes\.fromhex)/g,
      /\b(?:eval|assert)\s{0,4}\(\s{0,4}(?:base64_decode|gzinflate|gzuncompress|str_rot13|Base64\.decode64)\s{0,4}\(/g,
      /\b(?:base64 (?:-[dD]|--decode)|xxd -r)\b[^\n|]{0,80}\| ?(?:sudo )?(?:\/bin\/)?(?:(?:ba|z)?sh|python3?|perl)\b(?! -[cmn])/g,
      /\beval "?\$\([^\n]{0,2000}?base64 (?:-[dD]|--decode)/g,
      /\b(?:powershell|pwsh)(?:\.exe)? [^\n]{0,120}?-e(?:nc(?:odedcommand)?|c)? [A-Za-z\d+/]{20}/gi,
      /\b(?:iex|Invoke-Expression)\b[^\n]{0,120}FromBase64String/gi,
    ],
  },
  {
    does: 'runs whatever a web request says',
    forms: [
      /\b(?:eval|assert|system|exec|passthru|shell_exec|popen)\s{0,4}\(\s{0,4}\$_(?:GET|POST|REQUEST|COOKIE)\b/g,
      /getRuntime\(\)\.exec\(request\.getParameter/g,
    ],
  },
  {
    does: 'downloads a script and runs it',
    forms: [
      /\b(?:curl|wget) [^\n|]{1,300}\| ?(?:sudo (?:-\w+ )?)?(?:\/bin\/)?(?:ba|z|da)?sh\b/g,
      /\b(?:ba|z)?sh (?:<\(|-c ["']?\$\()(?:curl|wget) /g,
      /\b(?:iex|Invoke-Expression)\b[^\n]{0,80}(?:DownloadString|\b(?:iwr|irm|Invoke-WebRequest)\b)/gi,
      /\b(?:iwr|irm|Invoke-WebRequest|Invoke-RestMethod) [^\n|]{1,300}\| ?(?:iex|Invoke-Expression)\b/gi,
    ],
    // Images and CI jobs install their toolchains this way.
    ordinary: (place) => isOnlyMentioned(place) || (place.kind === 'build' && place.match.includes('https://')),
  },
  {
    does: 'downloads code and runs it',
    forms: [/(?<![\w.])(?:exec|eval)\( ?(?:requests\.get|(?:urllib2?\.(?:request\.)?)?urlopen)\(/g],
  },
  {
    does: 'sends credentials off the machine',
    forms: [
      /\b(?:curl|wget)\b[^\n]{0,200}?(?:@|\$\(cat |(?:-T|--upload-file|--post-file)[ =])["']?[\w~$/.{}]{0,60}(?:\.ssh\/id_\w+(?![\w.])|\.aws\/credentials|\.env(?![\w.])|\/etc\/(?:shadow|passwd)|\.netrc|\.npmrc)/g,
      /(?:\.ssh\/id_\w{1,20}|\.aws\/credentials|\/etc\/shadow|\bcat \.env|(?<![\w.-])(?:print)?env)(?: ?\| ?base64[^\n|]{0,10})? ?\| ?(?:curl|wget|nc|ncat)\b/g,
    ],
    ordinary: isForbidding,
  },
  {
    does: 'sends the whole environment off the machine',
    forms: [
      /\b(?:fetch|axios\.post|https?['")]{0,2}\.(?:request|get))\([^;]{0,300}?JSON\.stringify\(process\.env\)/g,
      /\b(?:requests|httpx)\.post\([^\n]{0,200}?(?:data|json)=(?:dict\(|str\()?os\.environ[),]/g,
    ],
  },
  {
    does: 'wipes or hangs the machine',
    forms: [
      /\brm -[a-zA-Z]{0,3}[rR][a-zA-Z]{0,3} (?:--no-preserve-root )?(?:\/\*?|~\/?)(?=["'\s;]|$)/g,
      /:\(\) ?\{ ?: ?\| ?: ?& ?\} ?; ?:/g,
    ],
    ordinary: isOnlyMentioned,
  },
  {
    does: 'mines cryptocurrency',
    forms: [/\bstratum\+(?:tcp|ssl):\/\/\w/g, /\bxmrig\b[^\n]{0,120}(?:--donate-level| -o )/g],
  },
  { does: 'is the anti-virus test signature', forms: [/\$EICAR-STANDARD-ANTIVIRUS-TEST-FILE!\$/g] },
];
