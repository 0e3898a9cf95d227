import { INJECTIONS, LEAKS } from './kinds.ts';
import { argument, everything, SQL_WORDS, statementOf } from './picks.ts';
import type { Table } from './table.ts';

/** Calls whose meaning the engine models itself. */
export const OPERATIONS = {
  imports: 'require import __import__ *.import_module',
  wraps: '*.{promisify,promisifyAll,bind,freeze,__importDefault,__importStar,_interopRequireDefault}',
  formats: '*.{format,formatted,format_map}',
  prints: '*.{sprintf,vsprintf}',
  reduces: '*.{reduce,inject}',
  joins: '*.{join,implode}',
  joinsPaths: `*.{path,posix,win32,filepath,posixpath}.{join,resolve} pathlib.Path Path Paths.get Path.{of,Combine}
    File.join File *.joinpath *.root.join`,
  /** These can bring ".." back into a normalised path. */
  decodes: '*.*{decode,unquote,unescape,expand}*',
  concatenates: 'string.concat',
  appends: '*.{push,unshift,append,appendLine,add,addAll,extend,insert,writeString}',
  /** These encode what they add. */
  encodes: '*.{searchParams,URLSearchParams,headers,formData}.{append,add}',
  collects: 'append list tuple set frozenset array Arrays.asList {List,Set,Map}.of *.concat Array.from array_merge',
  gets: '*.{get,getlist,getAll,fetch,dig,pop,getOrDefault,permit,require,getString}',
  replaces: '*.{replace,replaceAll,replaceAllString,sub,gsub,tr,str_replace,preg_replace}',
  /** These keep a credential whole. */
  renders: `str string repr dict *.{toString,string,to_s,to_json,to_h,to_hash,to_dict,dict,stringify,dumps,inspect,json_encode,print_r,var_export,environ.copy}
    {zap,slog}.any ResponseEntity.*.{ok,body} `,
  merges:
    'Object.{assign,entries,values} {_,lodash,util,utils,$}.{assign,extend,_extend,defaults,merge,clone*} extend merge structuredClone *.deepcopy',
  iterates: '*.{each,forEach,map}* array_map',
  maps: '*.{map,flatMap,then,collect,select}',
  filters: '*.{filter,find}',
  /** Unlike parseInt, this gives a number only for text that is one. */
  converts: 'Number',
  testsEach: '*.{some,every,any?,all?,none?,anyMatch,allMatch,any,all}',
  setsType: '*.{type,contentType,setContentType,setHeader,set,header}',
  contains:
    '*.{includes,include?,has,has_key,key?,hasOwn,hasOwnProperty,contains,containsKey,containsAny,indexOf,member?,strpos,str_contains}',
  isAmong: 'in_array array_key_exists *.in?',
  equals: '*.{equals,equalsIgnoreCase,equalFold}',
  startsWith: '*.{startsWith,start_with?,hasPrefix,str_starts_with,is_relative_to}',
  matches: '*.{test,match,match?,exec,search,matchString,isMatch,preg_match}',
  matchesWhole: '*.{fullmatch,matches}',
  passesTests: 'isset all',
  checksType: 'typeof isinstance is_string',
  checks: `*.*{valid,safe,allow,permitted,trusted,whitelist,legal,forbidden,blocked,blacklist,traversal}*
    *.{is,is_}{*date,digit,decimal,numeric,alnum,alpha*,identifier,int*,number,finite,nan,uuid,ip*,local*,private*,public*,internal*,inside*,within*,sub*,path*,child*}
    ctype_* filter_var *.{tryParse,commonpath,commonprefix}`,
};

/** Names of credentials. Many flags and labels end in "password" too, so its possible starts are listed. */
export const SECRET_NAMES = {
  stored:
    /(?:(?:hashed|encrypted)_?password|password_?(?:hash|digest)|pw_?hash|private_?key|secret_?key|(?:jwt|session|signing|webhook)_?secret)$/i,
  password: /^(?:(?:user|db|admin|new|old|current|plain|plaintext|raw|smtp|root|database)_?)?pass(?:word|wd|phrase)$/i,
  token:
    /(?:(?:access|refresh|auth|bearer|api|session|id|reset|jwt)_?token|api_?key|(?:client|api|app)_?secret|^authorization)$/i,
  /** Parsers have tokens too, so these count only in code that deals with signing in. */
  anyToken: /(?:token|^secret)$/i,
  /** Objects whose `password` is a text about one. */
  wording: /(?:errors?|messages|labels|fields|rules|types?|kinds?)$|^keys\./i,
  harmless:
    /^(?:has|is|use|no|with|err|msg|max|needs?|requires?|show|hide)(?:_|[A-Z])|^(?:Has|Is|Err|HAS_|ERR_|MSG_)|[iI]nvalid|INVALID|[mM]issing|MISSING|[mM]asked|csrf|[cC]ancel|[pP]age|^next/,
};

/** A whole form, which holds the password when the function speaks of one. */
export const WHOLE_FORM = /(?:\.(?:body|form|json|get_json|data)|POST)$/;

export const SIGNING_IN = /auth(?!or\b)|jwt|bearer|log_?in|sign_?in|credential|password/i;

export const SELF_NAMES = new Set(['this', 'self', 'cls', '$this', 'static', 'exports']);

/** Types whose values cannot carry text. */
const PLAIN_TYPE =
  /^\W*(?:(?:Optional|Annotated|List|list|Nullable|Array)[[<])?(?:u?int\d*|conint\(.*|\w+(?:tive|Strict)(?:Int|Float)|integer|long|short|float\d*|double|decimal|bool|boolean|number|bigint|uuid(?:\.UUID)?|guid|date|datetime|time\.\w+|Local(?:Date|Time)\w*|Literal\[.*|'[^']*'(?:\s*\|\s*'[^']*')*)(?:[\]>,;?[\s].*)?$/i;

/** A union is plain when each of its members is plain or empty. */
export function isPlainType(type: string): boolean {
  const members = type.replace(/[;=(][^]*/, '').split('|');
  const holdsText = (member: string) => !PLAIN_TYPE.test(member) && !/^\W*(?:$|(?:null|undefined|None)\b)/.test(member);
  return PLAIN_TYPE.test(type) && (members.length === 1 || !members.some(holdsText));
}

/** A route's own type for the body, unlike a framework's request object. */
export const BODY_TYPE = /^(?!\w*(?:Http|Server|Web|SGI|Fast|Next|Starlette|Auth))\w+Request$/;

export const CLIENT_TYPE = /PreparedRequest|httpx\.|requests\.|urllib|Axios|ClientRequest|RequestOptions|RequestInit/;

export const TEXT_TYPE = /str|any|object|byte|unknown|path|char|text/i;

/** A flag's default, or a framework's conversion. */
export const PLAIN_DECLARATION = /=\s*(?:true|false)$|Parse(?:Int|UUID|Float|Bool|Enum)Pipe/i;

/** A route's constraints that leave no free text. Others, such as `str` and `maxlength(9)`, do. */
export const PLAIN_CONSTRAINT =
  /(?:^|:)(?:int|long|float|double|decimal|bool|guid|uuid|date|datetime|alpha|slug|any|min|max|range)(?![a-z])/i;

/** A condition that makes a weaker setting the user's own choice. The word is a name, a key or what is compared. */
export const DELIBERATE =
  /(?:(?:[[(]|==|\bin) ?['"][\w.:-]{0,60})?(?:secure|ignor|skip|verif|unsafe|self.?signed|tls|ssl|cert|trust|dev|debug|test|local|allow|disable|unauthorized)|!==? ?['"]prod/gi;

/** Where a statement takes a value or a sort order. Elsewhere, callers usually hand in names or SQL of their own. */
export const SQL_VALUE =
  /(?:[=<>]|\b(?:like|limit|offset|between|by|in|values(?:\s*\([^]*)?))[\s(]*[\\"'%]*$|'[^'\s]*(?<![\w)]')$/i;

/** Statements that take no bound values. Programs fill them from their own schema and settings. */
export const UNBINDABLE = /^\s*(?:pragma|create|alter|drop|set|if)\s/i;

export const OPEN_QUOTE = /(?:[\s=(,]|-\w)\\?['"]%?$/;

/** A request's own address leads back to the same server. */
export const OWN_ADDRESS =
  /^(?:(?:\w+\.)?\$?\w*(?:req|request|ctx)|r)\.(?:url|originalUrl|nextUrl|path|path_info|full_path|RequestURI|RawUrl|getPathInfo)(?:\.(?:path|pathname|search|RawQuery|href|origin))?$/i;

/** Of the fields that end up in a command, these name someone else. Most others hold the program's own paths. */
export const OTHERS_ADDRESS = /^this\..*(?:(?:\b|_|remote)ip|host|hostname|domain|url|address)$|session\./i;

/** Fields that hold an object's own settings, folders and tables. */
export const OWN_SETTING =
  /\.@?_?(?:config\w*|settings)\.|(?:dir|directory|folder|root|bin|binary|table|schema|prefix)$/i;

/** Text after which a value still decides the host of a URL. */
export const OPEN_HOST = /^(?:[a-z\0]+:\/\/[^/?#]*)?$/i;

/** A word that does not start a statement of SQL, and more after it. */
export const ANY_COMMAND =
  /^(?!(?:select|insert|update|delete|create|drop|alter|pragma|attach|use|set|with)\s)[a-z][\w./-]*\s/;

/** A well-known program, or any with an option. */
const SHELL_COMMAND =
  /^[\0\s]*(?:(?:sudo|git|npm|yarn|pip|docker|kubectl|curl|wget|ssh|scp|rsync|tar|unzip|ffmpeg|convert|openssl|java|python3?|node|ping|kill|rm|cp|mv|mkdir|chmod|ls|cat|grep|echo|cd|npx|hg|svn|rclone|helm|adb|zip|7z|gzip|gs|ffprobe|magick|nmap|nslookup|traceroute|lsof|ps|du|chown|mount|systemctl|iptables|ifconfig|apt-get|bash|sh)\s|[a-z][\w./-]*(?: [\w./-]+)* --?[a-z])/;

export const common: Table = {
  sinks: [
    {
      kind: 'sql',
      names: '*.{query,queryRow,execute,executemany,executescript,exec,prepare,raw,executeQuery,executeUpdate}',
      pick: argument(0, 'text', 'sql'),
      after: SQL_WORDS,
    },
    // A project's own wrappers, known by their names and by the whole statement that they get.
    {
      kind: 'sql',
      names: `*.*{query,exec,sql,fetch,select,insert,update,run,row,data,db}* *.{*db,*database*,*sql*,*conn*,*pool,tx}.*`,
      pick: statementOf,
      after:
        /^[\s(]*(?:select\s[^]*\bfrom\s[^]*\b(?:where|limit|order by)\s|(?:insert|replace)\s+(?:\w+\s+){0,2}into\s[^]*\bvalues|update\s+\S+\s+set\s|delete\s+from\s[^]*\bwhere\s)/i,
    },
    {
      kind: 'command',
      names: '*.{execute,_execute,_exec,shell,sh,system,sudo,cmd,popen,getoutput}',
      after: SHELL_COMMAND,
    },
    {
      kind: 'command',
      names: '*.*{run,exec}*{ssh,shell,cmd,command}* *.*{ssh,shell,cli}{,_}{run,exec}*',
      after: ANY_COMMAND,
    },
    {
      kind: 'logged',
      names: `*.{*logger,log,_log,logging,console,slog,logrus,winston}.*.{log,trace,debug,info,warn,warning,error,exception,critical,fatal,print}{,f,ln,w}
        *.*logger.log{Trace,Debug,Information,Warning,Error,Critical} error_log`,
      pick: everything,
    },
  ],
  sanitizers: [
    {
      names: `{int,float,bool,boolean,number,bigint,long,integer,decimal,len,count,abs,round,ord,intval,floatval,absint,number_format,date,md5,sha1,hash}
        Math.* *.{parseInt,parseFloat,parseLong,parseDouble,parseBool,parseUint,atoi,to_i,to_f,toFixed,toInt*,size,length,hexdigest,digest,isoformat,strftime,toISOString,UUID,ObjectId}
        {int,long,integer,guid,uuid,double,decimal}.{parse,valueOf,fromString} *.*{hash,encrypt,mask,redact,slugify}*`,
      safeFor: [...INJECTIONS, ...LEAKS],
    },
    { names: '*.{basename,base,getFileName,secure_filename,safe_join,secureJoin,extname,ext}', safeFor: ['path'] },
    {
      names: `*.{htmlspecialchars,htmlentities,strip_tags,esc_html,esc_attr,escapeHtml*,escape_html,escapeXml,sanitizeHtml,sanitize_html,html_escape,htmlEscape*,htmlEncode,encodeForHtml,forHtml,conditional_escape,format_html}
        {html,markupsafe,cgi,he,_,lodash,validator,flask}.{escape,escapeString,encode} escape-html h DOMPurify.sanitize bleach.clean`,
      safeFor: ['xss'],
    },
    {
      names:
        '*.{encodeURIComponent,urlencode,rawurlencode,queryEscape,pathEscape,quote_plus,escapeDataString} urllib.*.quote URLEncoder.encode',
      safeFor: ['xss', 'path', 'ssrf', 'template', 'pollution'],
    },
    {
      names: '*.{escapeshellarg,shellescape,shellquote} {shlex,pipes,shellwords}.{quote,join,escape}',
      safeFor: ['command'],
    },
    // A shell still runs "$(…)" between the double quotes that this adds.
    { names: 'strconv.Quote', safeFor: ['code', 'sql'] },
    {
      names: '*.{escapeRegExp,escapeRegex,quoteMeta} *.*un{escap,quot}* {path,filepath}.clean',
      safeFor: [],
    },
    {
      names: '*.*{escap,sanitiz,sanitis,quote,clean,secure,purif}* *.{safe,make_safe,toSafe}* esc esc_* addslashes',
      safeFor: [...INJECTIONS, ...LEAKS],
    },
  ],
  passes: `*.{trim*,strip,lstrip,rstrip,ltrim,rtrim,chomp,lower,upper,toLower*,toUpper*,downcase,upcase,strtolower,strtoupper,title,capitalize}
    *.{slice,substr,substring,split*,rsplit,explode,partition,removeprefix,removesuffix,padStart,padEnd,shift,first,last,at,filter,sort,sorted,reverse,items,keys,values,entries,enumerate,copy}
    *.{encode,decode,decodeURI*,urldecode,*b64decode,base64_decode,decode64,decodeString,atob,fromBase64String,getBytes,bytes,unicode,dedent} String.valueOf
    *.{to_text,to_bytes,to_native,force_text,force_str,smart_str,ensure_str,ensure_text,fspath,fsdecode,as_posix,absolute,expandvars,toNamespacedPath,evalSymlinks,flat,flatten,compact,uniq,castArray}
    *.{normalize,normpath,abspath,realpath,resolve,expanduser,dirname,abs,fromSlash,toSlash,getFullPath,expand_path,relpath,relative,rel}
    {JSON,url,querystring,qs,uri}.parse json.loads json_decode URL URI URLSearchParams *.{urlparse,urlsplit,urljoin,parse_qs,readAll} Buffer.from *.slice.call`,
  normalisers:
    '*.{normalize,normpath,abspath,realpath,relpath,getFullPath,expand_path,cleanpath,getCanonicalPath,getCanonicalFile,toRealPath}',
  validators: `*.{validate,verify}* *.{assert,ensure}*{safe,valid,allow,within,inside,under,relative,local,public,path,url,name,match,traversal}*
    *.check*traversal* *.check{,_}{path,url,name,input,id,param,safe,valid,host,file,arg,access}* *.require{,_}{valid,safe}*
    int float *.{atoi,parseLong,UUID,ip_address,relative_to} strconv.parse* Integer.parseInt {int,guid,uuid}.{parse,fromString} *.*schema.parse`,
  contexts: `$req $request req request res resp response reply ctx context next db conn connection cursor cur session tx
    *Request *Response *Context *.{Request,ResponseWriter,Context,Ctx}`,
  exits: '*.{abort,abort!,exit,die,wp_die,panic,fatal,fatalf,halt,raise,fail} ctx.throw',
};
