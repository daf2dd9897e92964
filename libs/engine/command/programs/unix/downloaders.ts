/** Programs that fetch from and post to the web. */
import { literal, withText, type Invocation, type Word } from '../../invocation.js';
import { optionReader } from '../../options.js';
import { baseName, isAnchored } from '../../paths.js';
import type { Program, Report } from '../../program.js';
import { canonicalBy } from '../call.js';
import { judgeStoreRequest } from '../databases/stores.js';
import { inside, unixProgram } from '../common.js';
import { judgeWebRequest } from '../web-requests.js';

/** The name under which a download is saved when none is given. */
const remoteName = (url: Word): Word => withText(url, baseName(url.text.split(/[?#]/, 1)[0] ?? ''));

function fetch(url: Word, report: Report): void {
  const local = /^file:(?:\/\/(?:localhost)?)?/i.exec(url.text)?.[0];
  if (local) report.reads(withText(url, url.text.slice(local.length)));
  else report.fetches(url);
}

function save(file: Word, folder: Word | undefined, report: Report): void {
  report.downloads(folder && !isAnchored(file.text) ? inside(folder, file) : file);
}

const curlOptions = optionReader(
  `o|output= O|remote-name-all|remote-name output-dir= url= d|data-ascii|data-binary|json|data= data-raw= data-urlencode=
   F|form= form-string= T|upload-file= H|header= X|request= u|user= A|user-agent= e|referer= b|cookie= c|cookie-jar=
   D|dump-header= K|config= x|preproxy|socks5|socks5-hostname|proxy= U|proxy-user= w|write-out= m|max-time= r|range= C|continue-at=
   E|cert= key= cacert= capath= connect-timeout= retry= retry-delay= retry-max-time= max-redirs= limit-rate= resolve=
   connect-to= interface= proto= proto-redir= noproxy= unix-socket= netrc-file= oauth2-bearer= aws-sigv4= stderr|trace|trace-ascii=
   ciphers= max-filesize= url-query= variable= Y= y= z= Q= P= t=`,
);

function curl({ args }: Invocation, report: Report): void {
  const options = curlOptions(args);
  const urls = [...options.operands, ...options.values('url')];
  report.transmits();
  for (const { name, value } of options.all) {
    if (!value) continue;
    const file = name === 'upload-file' ? value.text : uploadedFile(name, value.text);
    if (file) report.sends(withText(value, file));
    else if (name === 'config') report.reads(value);
    else if (name === 'cookie-jar' || name === 'dump-header' || name === 'trace-ascii') report.writes(value);
    else if (name === 'proxy') report.fetches(value);
    else if (name === 'resolve' || name === 'connect-to')
      report.fetches(withText(value, value.text.replace(/^[^:]*:[^:]*:/, '')));
  }
  if (options.has('config')) report.connects();
  for (const url of urls) fetch(url, report);
  const body = options.has('G', 'get') ? [] : options.values('data', 'data-raw', 'data-urlencode', 'form');
  const contents = body.map(
    (word) => (word.text[0] === '@' && report.contentOf(withText(word, word.text.slice(1)))) || word,
  );
  const method = options.value('request') ?? (options.has('upload-file') ? literal('PUT') : undefined);
  for (const url of urls)
    if (!judgeStoreRequest(method?.text ?? '', url, report)) judgeWebRequest({ method, url, body: contents }, report);
  const files = [...options.values('output'), ...(options.has('remote-name') ? urls.map(remoteName) : [])];
  for (const file of files) save(file, options.value('output-dir'), report);
}

function uploadedFile(option: string, value: string): string | undefined {
  if (option === 'data' || option === 'header') return /^@(.+)/.exec(value)?.[1];
  if (option === 'data-urlencode') return /^[\w-]*@(.+)/.exec(value)?.[1];
  return option === 'form' ? /^[^=]*=[@<]"?([^;"]+)/.exec(value)?.[1] : undefined;
}

const wgetOptions = optionReader(
  `O|output-document= P|directory-prefix= o|a|append-output|output-file= i|input-file= post-file|body-file= post-data=
   body-data= header= method= user= password= U|user-agent= referer= t|tries= T|timeout= w|wait= e|execute= l|level= A|accept=
   R|reject= D= I= X= Q= B= n= limit-rate= load-cookies= save-cookies= ca-certificate= use-askpass= spider`,
  { abbreviations: true },
);

function wget({ args }: Invocation, report: Report): void {
  const options = wgetOptions(args);
  report.transmits();
  for (const file of options.values('body-file', 'input-file')) report.sends(file);
  for (const file of options.values('output-file', 'save-cookies')) report.writes(file);
  for (const helper of options.values('use-askpass')) report.runsHelper(helper);
  if (options.has('input-file')) report.connects();
  for (const url of options.operands) fetch(url, report);
  const body = options.values('post-data', 'body-data', 'body-file');
  for (const url of options.operands) judgeWebRequest({ method: options.value('method'), url, body }, report);
  if (options.has('spider')) return;
  const document = options.value('output-document');
  if (document) report.downloads(document);
  else for (const url of options.operands) save(remoteName(url), options.value('directory-prefix'), report);
}

const httpie = unixProgram(
  'http https xh xhs',
  'o|output= d|download a|auth= A|auth-type= p|print= session= timeout= verify= cert= cert-key=',
  (options, report) => {
    const [url, ...items] = options.operands.slice(
      /^[A-Z]+$|^(?:get|post|put|delete)$/.test(options.operands[0]?.text ?? '') ? 1 : 0,
    );
    if (!url) return;
    report.transmits();
    for (const item of items) {
      const file = /^[\w-]*(?::?=)?@([^;]+)/.exec(item.text)?.[1];
      if (file) report.sends(withText(item, file));
    }
    const address = url.text[0] === ':' ? literal(`localhost${url.text}`) : url;
    const method = options.operands[0] === url ? undefined : options.operands[0];
    fetch(address, report);
    if (!judgeStoreRequest(method?.text ?? '', url, report) && !options.has('offline'))
      judgeWebRequest({ method, url: address, body: items }, report);
    const file = options.value('output') ?? (options.has('download') ? remoteName(url) : undefined);
    if (file) report.downloads(file);
  },
);

const plainDownloader = unixProgram('aria2c axel fetch', 'o|out|output= d|dir= x= s= j= n=', (options, report) => {
  for (const url of options.operands) {
    fetch(url, report);
    save(options.value('output') ?? remoteName(url), options.value('dir'), report);
  }
});

function textBrowser({ args }: Invocation, report: Report): void {
  for (const url of args) if (url.text[0] !== '-') fetch(url, report);
}

export const downloaderPrograms: readonly Program[] = [
  { names: 'curl curlie', inspect: curl, canonical: canonicalBy(curlOptions) },
  { names: 'wget wget2', inspect: wget, canonical: canonicalBy(wgetOptions) },
  httpie,
  plainDownloader,
  { names: 'lynx w3m links elinks', inspect: textBrowser },
];
