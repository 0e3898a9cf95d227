import { ANY_COMMAND } from '../flow/common.ts';
import * as pick from '../flow/picks.ts';
import type { Call, Table } from '../flow/table.ts';

const REQUEST =
  '{req,request,*.req,{ctx,context,event}.request,this.request,express.Request,{Fastify,Next,NextApi,}Request,IncomingMessage}';
const RESPONSE = '{res,resp,response,reply,*.res}';

// Some libraries verify in `decode`, when they are given a key.
const hasNoKey = ({ args: [, second] }: Call) => !second || second.fields !== undefined;

// Express sends an object as JSON, and a string as HTML.
function stringBody({ args: [body] }: Call) {
  const isWholePart =
    body?.text === undefined && body?.taints.some(({ label }) => /\.(?:body|query|params|headers)$/.test(label));
  return body?.fields || body?.items || isWholePart ? [] : [body];
}

const node: Table = {
  firstArguments: {
    command: `*.{child*,cp,proc,process,sh,shell,shelljs}.{exec,promises.exec,default.exec} exec
      *.{exec{P,Promise*,Promisified},{p,async,promise,promisified}Exec} {execa.,}execaCommand{,Sync} execa.{command,shell}{,Sync}
      *.{execSync,execAsync} {sudo-prompt,sudo,shelljs.*}.exec shell-exec exec-sh node-cmd.{run,runSync,get}`,
    code: `child_process.fork vm.{runIn*,Script,createScript,compileFunction} $where= safe-eval {Async,Generator}Function`,
    path: `{fs,fs-extra,fse,fsp,fsPromises,graceful-fs}.*.{readFile,writeFile,appendFile,createReadStream,createWriteStream,unlink,rm,rmdir,readdir,mkdir,open,remove,outputFile,readJson,writeJson,outputJson,emptyDir,ensureDir,mkdirp,truncate,chmod,chown,opendir,readlink}{,Sync}
      {readFile,writeFile}{,Sync} createReadStream createWriteStream Bun.{file,write} Deno.{readFile,readTextFile,writeTextFile}
      {rimraf,mkdirp}{,.sync} *.mv`,
    pollution: '__proto__=',
    deserialization: '*.unserialize {funcster,cryo}.{deepDeserialize,parse}',
    template: `{ejs,pug,jade}.{render,compile} {handlebars,dot,_,lodash}.{compile,template} {nunjucks,*.env}.renderString`,
  },
  sinks: [
    {
      kind: 'command',
      names: '*.{spawn,execFile}{,Sync} cross-spawn execa execa.sync execaSync Bun.spawn',
      pick: pick.commandWords(),
    },
    {
      kind: 'command',
      names: '*.exec',
      after: ANY_COMMAND,
      pick: (call) => (call.receiver.text ? [] : [call.args[0]]),
    },
    { kind: 'code', names: '{window.,global.,globalThis.,}eval', misuses: pick.isPart },
    { kind: 'code', names: 'Function', pick: pick.argument(-1) },
    { kind: 'code', names: '{window.,}{setTimeout,setInterval}', after: /\(/ },
    {
      kind: 'path',
      names: '{fs,fs-extra,fse}.*.{rename,copyFile,copy,cp,move,symlink,link}{,Sync}',
      pick: pick.firstTwo,
    },
    {
      kind: 'ssrf',
      names:
        '{fetch,node-fetch,axios,got,needle,superagent,undici,ky,request}{,.get,.post,.put,.patch,.delete,.head,.request,.fetch,.stream} {http,https}.{get,request} page.goto',
      pick: pick.argument(0, 'url', 'uri', 'host', 'hostname'),
    },
    { kind: 'pollution', names: '__proto__.deep=', misuses: () => true },
  ],
  settings: [
    {
      kind: 'certificate',
      names: '*.{rejectUnauthorized,strictSSL,NODE_TLS_REJECT_UNAUTHORIZED}=',
      when: pick.switchedOff,
    },
    {
      kind: 'signature',
      names: '{jwt,jsonwebtoken,jwtService,*.jwtService}.decode {jose.,}decodeJwt',
      when: (call) => hasNoKey(call) && pick.neverVerified(call),
    },
    { kind: 'certificate', names: 'checkServerIdentity=', when: pick.doesNothing },
    { kind: 'signature', names: 'algorithms=', when: pick.mentions(/^none$/i) },
  ],
  sources: {
    password: 'process.env',
    archive: `{entry,zipEntry}.fileName *.entryName {ArchiveEntry,zipEntry,tarEntry}.{path,name,fileName,linkname,linkpath}
      {unzipper,jszip,JSZip}.*.files.{path,name,?.name}`,
  },
  callbacks: [{ names: '*.on:entry', parameters: ['ArchiveEntry'] }],
  normalisers: '*.{path,posix,win32}.{join,resolve,relative} URL',
  fixes: {
    command: "Use execFile or spawn with a list of arguments and no shell: execFile('program', ['--', value]).",
    signature: "Call jwt.verify(token, key, { algorithms: ['HS256'] }), with your own algorithm, and use its result.",
  },
};

// Express, Fastify, Koa, Hono, NestJS, Next.js, AWS Lambda and node:http
const servers: Table = {
  sources: {
    request: `${REQUEST}.{query,body,payload,json,cookies,signedCookies} ctx.query {h3.,}{getQuery,readBody,getRouterParam}`,
  },
  requestText: `${REQUEST}.{params,param,queries,headers,header,get,text,formData,parseBody,nextUrl,files.*.{name,originalname,originalFilename},file.originalname}
    ctx.{params,header,headers,querystring,cookies.get,request.querystring} ${REQUEST}.raw.headers
    {event,APIGatewayProxyEvent*}.{queryStringParameters,multiValueQueryStringParameters,pathParameters,rawQueryString}
    ${REQUEST}.{url,originalUrl,path} ctx.{url,path,originalUrl} parse{u,U}rl.{path,pathname}`,
  annotations: 'Query Param Body Headers QueryParam',
  routes: 'Get Post Put Patch Delete',
  callbacks: [
    {
      names: '*.{app,*router,server,fastify,express}.*.{get,post,put,patch,delete,all,use}{,:*} *.createServer',
      parameters: ['req', 'res'],
    },
    { names: `${REQUEST}.on:data {ws,socket}.on:message`, parameters: ['req.body'] },
  ],
  sinks: [
    {
      kind: 'xss',
      names: `{res,resp,response,*.res}.*.send {c,ctx}.html`,
      pick: stringBody,
    },
    { kind: 'xss', names: `${RESPONSE}.*.{send,write,end} ctx.body= Response`, after: pick.MARKUP },
    { kind: 'xss', names: `${RESPONSE}.*.{send,write,end} Response`, pick: pick.declaredHtml },
    {
      kind: 'path',
      names: `${RESPONSE}.*.{sendFile,download}`,
      pick: (call) => (pick.option(call, 'root') ? [] : [call.args[0]]),
    },
    {
      kind: 'returned',
      names: `${RESPONSE}.*.{json,send,end} {c,NextResponse}.json ctx.body= return`,
      pick: ({ args }) => [args[0]],
    },
  ],
};

// SQL drivers, Knex, Prisma, Sequelize, TypeORM and MongoDB
const databases: Table = {
  sinks: [
    {
      kind: 'sql',
      names: `*.{db,pool,conn,connection,knex,sequelize,database,trx,tx}.{query,execute,exec,prepare,raw} {pg,mysql,mysql2}.*.{query,execute}
        *.{$queryRawUnsafe,$executeRawUnsafe,whereRaw,orWhereRaw,andWhereRaw,orderByRaw,groupByRaw,havingRaw,joinRaw} {sql,Prisma}.{raw,unsafe} *.sequelize.literal`,
      pick: pick.argument(0, 'text', 'sql'),
    },
    {
      kind: 'sql',
      names: '*.{all,get,run,each,any,one,many,none,oneOrNone}',
      after: /^\s*(?:select|insert|update|delete)\s[^]*\b(?:from|into|set)\s/i,
    },
    { kind: 'sql', names: '*.{where,andWhere,orWhere,having}', after: /[=<>]|\b(?:like|in)\s/i },
    {
      kind: 'nosql',
      names:
        '*.{findOne,findOneAnd*,updateOne,updateMany,deleteOne,deleteMany,countDocuments} *.collection.find db.*.find {User,*Model}.find',
      pick: pick.mongoFilter,
    },
  ],
};

// Browsers, jQuery, React and Angular
const browser: Table = {
  sources: {
    browser: `{window.,document.,}location.{hash,search,href} document.{URL,documentURI,referrer} window.name MessageEvent.{data,origin} *.useSearchParams`,
  },
  callbacks: [{ names: '{window.,}addEventListener:message', parameters: ['MessageEvent'] }],
  sinks: [
    {
      kind: 'xss',
      names:
        '*.{innerHTML,outerHTML,srcdoc,__html}= document.{write,writeln} *.{bypassSecurityTrustHtml,createContextualFragment,setHTMLUnsafe} {$,jQuery}.*.html',
    },
    { kind: 'xss', names: '*.insertAdjacentHTML', pick: pick.argument(1) },
    { kind: 'xss', names: '{$,jQuery} {$,jQuery}.*.{append,prepend,after,before}', after: pick.MARKUP },
  ],
};

export const javascript = [node, servers, databases, browser];
