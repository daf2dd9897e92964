/** Programs that read, filter and search files, and those that only look at the system. */
import { literal, withText, type Invocation } from '../../invocation.js';
import { optionReader, type Options } from '../../options.js';
import type { Program, Report } from '../../program.js';
import { always, harmless, inside } from '../common.js';

interface Reading {
  readonly options?: string;
  /** Its first operand is a pattern or a filter, unless `regexp` or `file` gives one. */
  readonly pattern?: boolean;
  /** The operand at this place is a file that it writes. */
  readonly outputAt?: number;
  readonly recursive?: boolean;
}

/**
 * In `options`, the long names `output`, `file`, `helper`, `in-place` and `include` mean a file written, a file read,
 * a program run, the operands rewritten, and the names searched.
 */
function reader(names: string, { options = '', pattern, outputAt, recursive }: Reading = {}): Program {
  const read = optionReader(options, { abbreviations: true });
  const canAct = /output|helper/.test(options);
  const filesOf = (given: Options) =>
    pattern && !given.has('regexp', 'file') ? given.operands.slice(1) : given.operands;
  return {
    names,
    inspect({ args }, report) {
      const given = read(args);
      const pathOptions = { recursive: recursive || given.has('recursive') };
      const files = given.has('files') ? [] : filesOf(given);
      files.forEach((file, at) => {
        if (at !== outputAt) report.reads(file, pathOptions);
        if (at === outputAt || given.has('in-place')) report.writes(file);
      });
      for (const { name, value, word } of given.all) {
        if (!value) continue;
        if (name === 'output') report.writes(value);
        else if (name === 'file') report.reads(value);
        else if (name === 'helper') report.runsHelper(value, [word]);
        else if (name === 'include' && !/^!|\*\.[^*]*$/.test(value.text)) {
          report.reads(inside(files[0] ?? literal('.'), { ...value, text: `**/${value.text}`, glob: true }));
        }
      }
    },
    readOnly({ args }) {
      const given = read(args);
      // An unknown word may be any option, and `less +…` runs the pager's own commands.
      const unsure = given.operands.slice(0, given.separator).some((word) => word.indirect || word.text[0] === '+');
      if (canAct && unsure) return false;
      return !given.has('output', 'helper', 'in-place') && filesOf(given).length <= (outputAt ?? Infinity);
    },
  };
}

const JQ_PAIRS = /^--(?:arg|argjson|slurpfile|rawfile)$/;
const jqOptions = optionReader('f|from-file= L= indent= args jsonargs');

function jq({ args }: Invocation, report: Report): void {
  const isPairAt = (at: number) => JQ_PAIRS.test(args[at]?.text ?? '');
  args.forEach((word, at) => isPairAt(at - 2) && args[at - 2]?.text.endsWith('file') && report.reads(word));
  const options = jqOptions(args.filter((_, at) => !isPairAt(at) && !isPairAt(at - 1) && !isPairAt(at - 2)));
  const filter = options.has('from-file') ? undefined : options.operands.shift();
  if (filter && /(?:^|[\s(:|])(?:env|\$ENV)(?![.\w[])/.test(filter.text)) report.printsEnvironment();
  if (!options.has('args', 'jsonargs')) for (const file of options.operands) report.reads(file);
}

const yqOptions = optionReader('i|inplace|in-place o= p= I=');

/** Its expression is optional and may look like a path, so files are told by their extension or folder. */
const yq: Program = {
  names: 'yq',
  inspect({ args }, report) {
    const options = yqOptions(args);
    for (const file of options.operands.filter(
      ({ text }) => !/[\s=|]/.test(text) && /\/|\.(?:ya?ml|json|toml)$/.test(text),
    )) {
      report.reads(file);
      if (options.has('in-place')) report.writes(file);
    }
  },
  readOnly: ({ args }) => !yqOptions(args).has('in-place', 's', 'split-exp'),
};

const getent: Program = {
  ...harmless('getent'),
  inspect({ args }, report) {
    if (args.some(({ text }) => /^g?shadow$/.test(text))) report.reads(literal('/etc/shadow'));
  },
};

function dd({ args }: Invocation, report: Report): void {
  if (args.some(({ text }) => text === '--help' || text === '--version')) return;
  const operand = (name: string) => {
    const word = args.findLast(({ text }) => text.startsWith(name));
    return word && withText(word, word.text.slice(name.length));
  };
  const [source, target] = [operand('if='), operand('of=')];
  if (source) report.reads(source);
  if (!target) return;
  report.saves(target, { text: source && report.contentOf(source) });
  if (!target.known && /^\$\{?\w*(?:disk|dev|drive|part)\w*\}?\w*$/i.test(target.text.slice(0, 64))) {
    report.danger('disk.raw-copy', `Overwrites ${target.text}, which may be a disk.`);
  }
}

/** Read-only as long as no argument sets something. */
const showsUnless = (names: string, changing: RegExp): Program => ({
  ...harmless(names),
  readOnly: ({ args }) => args.every(({ text, known }) => known && !changing.test(text)),
});

const manOptions = optionReader('P|pager= H|html?');
const CONTEXT = 'A|after-context= B|before-context= C|context= m|max-count= e|regexp= f|file=';

export const fileReaders: readonly Program[] = [
  reader(`tac rev wc more zcat bzcat xzcat zstdcat zless gzcat cksum sum md5 md5sum sha1sum sha224sum sha256sum sha384sum
    sha512sum shasum b2sum comm cmp expand unexpand tsort col colrm`),
  reader('head tail ghead gtail', { options: 'n|lines= c|bytes= s= pid=' }),
  reader('less', { options: 'o|O|log-file|output= p= P= x=' }),
  reader('bat batcat', { options: 'l|language= r|line-range= H= style= theme= pager|helper=' }),
  reader('nl', { options: 'b= d= f= h= i= l= n= s= v= w=' }),
  reader('cut paste', { options: 'd|delimiter|delimiters= f|fields= b= c=' }),
  reader('column fold fmt pr join', { options: 'w|width= c= s? o= t? N=' }),
  reader('od hexdump hd strings', { options: 'A= j= N= t= n= s= e=' }),
  reader('sort gsort', { options: 'o|output= k|key= t|field-separator= S= T= compress-program|helper=' }),
  reader('shuf iconv', { options: 'o|output= n= i= f= t=' }),
  reader('ddrescue', { options: 'b= c= i= o= r= s=', outputAt: 1 }),
  reader('pv', { options: 'o|output= s= L= N= B= i=' }),
  reader('uniq', { options: 'f= s= w=', outputAt: 1 }),
  reader('diff colordiff sdiff diff3', { options: 'r|recursive x|exclude= I= U= C= L|label= W= o|output=' }),
  reader('grep egrep fgrep ggrep zgrep zegrep bzgrep xzgrep', {
    options: `${CONTEXT} r|R|dereference-recursive|recursive d= D= include= exclude= exclude-dir= exclude-from= label=`,
    pattern: true,
  }),
  reader('rg', {
    options: `${CONTEXT} g|glob|iglob|include= t|type= T|type-not= r|replace= j|threads= M|max-columns= d|max-depth= E=
      color= colors= sort= type-add= ignore-file= pre-glob= pre|hostname-bin|helper= files`,
    pattern: true,
    recursive: true,
  }),
  reader('ag ack', {
    options: 'A= B= C= m= G= g|regexp= ignore= ignore-dir= pager|helper=',
    pattern: true,
    recursive: true,
  }),
  yq,
  getent,
  reader('xmllint', { options: 'o|output= xpath=' }),
  { names: 'jq gojq jaq', inspect: jq, readOnly: always },
  { names: 'dd gdd dcfldd dc3dd', inspect: dd },
  harmless(`true false test [ sleep seq yes expr factor cal tr dir vdir exa eza lsd stat du df namei whereis whatis
    apropos whoami id groups who w users last uname nproc uptime free vmstat iostat mpstat ps pgrep pidof pstree top htop
    lsof netstat lsblk blkid findmnt lscpu lsusb lspci lsmod lsattr getfacl getcap getconf locale tty tput clear
    lsb_release sw_vers locate mdfind numfmt`),
  showsUnless('date', /^(?:-[a-zA-Z]*s|--set|\d{8,})/),
  showsUnless('hostname', /^(?:[^-]|-[Fb]|--file)/),
  showsUnless('tree', /^-[a-zA-Z]*o/),
  showsUnless('file', /^(?:-C|--compile)/),
  showsUnless('history', /^-/),
  showsUnless('ss', /^(?:-[a-zA-Z]*[KD]|--kill|--diag)/),
  showsUnless('dmesg', /^(?:-[a-zA-Z]*[cCDEn]|--(?:clear|read-clear|console))/),
  {
    names: 'man info',
    inspect({ args }, report) {
      for (const pager of manOptions(args).values('pager', 'html')) report.runsHelper(pager);
    },
    readOnly: ({ args }) => !manOptions(args).has('html'),
  },
];
