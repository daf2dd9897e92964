/** Windows' ways to download and to upload. */
import { withText } from '../../invocation.js';
import type { Program } from '../../program.js';
import { judgeStoreRequest } from '../databases/stores.js';
import { judgeWebRequest } from '../web-requests.js';
import { cmdlet } from './cmdlet.js';
import { itemsOf } from './listings.js';
import { windowsProgram } from './switches.js';

const isUrl = ({ text }: { text: string }) => /^(?:https?|ftp):\/\//i.test(text);

export const webPrograms: readonly Program[] = [
  cmdlet(
    'invoke-webrequest invoke-restmethod',
    'uri@ outfile= infile= method= body= form= headers= contenttype= usebasicparsing useragent= credential= timeoutsec= proxy= websession=',
    (parameters, report, invocation) => {
      const uri = parameters.value('uri');
      if (uri) report.fetches(uri);
      const method = parameters.value('method');
      if (uri && !judgeStoreRequest(method?.text ?? 'GET', uri, report))
        judgeWebRequest({ method, url: uri, body: parameters.values('body') }, report);
      for (const path of parameters.values('outfile')) report.downloads(path);
      for (const path of parameters.values('infile')) report.sends(path);
      const attached = parameters
        .values('form')
        .filter(({ from }) => from?.some(({ program }) => program === 'get-item'));
      for (const word of attached)
        for (const { path } of itemsOf([withText(word, '$(…)')], invocation)) report.sends(path);
      report.transmits();
    },
  ),
  cmdlet('start-bitstransfer', 'source@ destination@ transfertype=', (parameters, report) => {
    const [source, destination] = [parameters.value('source'), parameters.value('destination')];
    if (!source) return;
    if (destination && isUrl(destination)) return report.sends(source);
    report.fetches(source);
    if (destination) report.downloads(destination);
  }),
  cmdlet('send-mailmessage', 'attachments= body=', (parameters, report) => {
    for (const path of parameters.values('attachments')) report.sends(path);
    report.transmits();
  }),
  windowsProgram('certutil bitsadmin', (switches, report) => {
    const url = switches.operands.find(isUrl);
    const target = switches.operands.at(-1);
    if (url) report.fetches(url);
    if (target && target !== url && (url || switches.has('decode', 'decodehex'))) report.downloads(target);
    if (switches.has('encode') && switches.operands[0]) report.reads(switches.operands[0]);
  }),
  windowsProgram('mshta msiexec regsvr32 rundll32 wscript cscript', (switches, report, { args }) => {
    const url = args.map((word) => withText(word, word.text.replace(/^[/-]i:/i, ''))).find(isUrl);
    if (url) report.fetches(url);
    const code = url ?? args.find(({ text }) => /^(?:javascript|vbscript):/i.test(text));
    if (code)
      report.danger('remote-code.download', `Runs ${url ? url.text : 'script text'} without anybody having seen it.`, [
        code,
      ]);
    else if (switches.operands[0]) report.evaluatesFile('cmd', switches.operands[0]);
  }),
];
